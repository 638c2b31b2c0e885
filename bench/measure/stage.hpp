// A problem laid out in a device's memory the way that a solver wants it.
#pragma once

#include <map>
#include <set>

#include "bench/measure/guarded_array.hpp"
#include "bench/measure/placement.hpp"
#include "bench/measure/rounds.hpp"

namespace solverbench {

/// Solvers with the same arrangement share one stage.
struct Arrangement {
  Processor device;
  Family family;
  Format format;
  Block block;
  Layout layout;
  bool matrix_repeated;
  Index gap;

  bool operator==(const Arrangement&) const = default;
};

Arrangement arrangement_for(const Description& solver, const ProblemKey& key);

class Stage {
 public:
  Stage(Device& device, const Problem& problem, Arrangement arrangement);

  const Arrangement& arrangement() const { return arrangement_; }
  /// With x in b's buffer, unless the problem is a product.
  const Operands& operands() const { return operands_; }
  /// Like b, and full of poison.
  GuardedArray make_vector() const;

  /// Loads the round's matrix, and makes it the round that the calls below act on.
  void begin(Round round);
  /// Puts back those of `inputs` that are part of the matrix.
  void restore_matrix(const std::set<Input>& inputs);
  void load_vectors();
  void poison_b();

  /// The answer at `x` in the problem's layout, with the changes of `round` undone. It is valid
  /// until the next call, and the first round's answer until that round comes again.
  const Values& fetch(const void* x, Round round);
  bool gaps_intact(const void* x);

  /// Each input must keep its margins, and its contents unless it is in `overwrites`.
  void guard_inputs(Guards& guards, const std::set<Input>& overwrites) const;

  std::vector<Index> array_bytes() const;
  /// Moves as many bytes from or to the host as a user would. `upload` spoils the inputs.
  void upload();
  void download();

 private:
  struct Array {
    GuardedArray live;
    std::map<Round, Buffer> originals;  ///< The first stands for each that is absent.
  };

  template <class T>
  void stage_vectors(Round round);
  template <class T>
  void stage_band(Round round);
  template <class T>
  void stage_values(Round round);
  /// Stages `value(column, row)` for each element of an array of that many columns.
  template <class T>
  void stage_columns(Input input, Round round, Index columns, const auto& value);
  /// Calls `body(offset, column, row)` for each element of such an array.
  void for_each_element(Index columns, Index rows, const auto& body) const;
  Index elements_in(Index columns) const;
  template <class Element>
  void add(Input input, Round round, const Element* data, Index count);
  /// On the host, with room for at least that many.
  template <class T>
  T* scratch(Index count);
  const std::byte* original_of(const Array& array) const;

  Device& device_;
  const Problem& problem_;
  Arrangement arrangement_;
  Operands operands_;
  Index rows_;  ///< With those that pad a last block.
  Csr pattern_;
  Placement placement_;
  std::map<Input, Array> arrays_;
  Round round_ = Round::first;
  std::vector<Complex> scratch_;
  std::array<Values, 2> answers_;
};

}  // namespace solverbench
