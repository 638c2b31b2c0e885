// A problem laid out in a device's memory the way that a solver wants it.
#pragma once

#include <map>
#include <set>

#include "bench/measure/arrangement.hpp"
#include "bench/measure/guarded_array.hpp"
#include "bench/measure/placement.hpp"
#include "bench/measure/variation.hpp"

namespace solverbench {

class Stage {
 public:
  Stage(Device& device, const Problem& problem, const Arrangement& arrangement);

  const Problem& problem() const { return problem_; }
  const Arrangement& arrangement() const { return arrangement_; }
  /// With x in b's buffer, unless the problem is a product.
  const Operands& operands() const { return operands_; }
  /// For x, and full of poison.
  GuardedArray make_vector() const;
  /// The bytes from the start of that array to x, which is what the calls below take.
  Index origin_of_x() const { return operands_.layout.origin * size_of(operands_.type); }

  /// Makes it the system that the calls below load and expect.
  void begin(const Variation& variation) { variation_ = variation; }
  const Variation& variation() const { return variation_; }
  /// Likewise gives a few unknowns the other sign, and the earlier such ones their own again. That
  /// changes their entries of b, and the rest of their rows and columns.
  void negate_unknowns(std::vector<Spot> spots);
  /// Changes b alone, so that there is no reference until a second call changes it back.
  void negate_in_b(const std::vector<Spot>& spots);
  void load_matrix();
  /// Puts back those of `inputs` that are part of the matrix.
  void restore_matrix(const std::set<Input>& inputs);
  void load_vectors();
  void poison_b();
  /// From now on the matrix is that of `other`, which has the same pattern.
  void replace_values(const Problem& other);

  /// Keeps the first round's answer on the device, so that later ones can be compared there.
  void keep_answer(const void* x);
  MemoryCheck same_answer(const void* x) const;
  /// Copies x to `answer()`, in the problem's layout and with all changes undone. Returns
  /// whether its halo, or the gaps between its columns, are intact.
  bool fetch(const void* x);
  const Values& answer() const { return answer_; }

  /// Each input must keep its margins, and its contents unless it is in `overwrites`.
  void guard_inputs(Guards& guards, const std::set<Input>& overwrites) const;
  /// The first diagonal among `inputs` whose halo has been written.
  std::optional<Input> find_written_halo(const std::set<Input>& inputs);

  std::vector<Index> array_bytes() const;
  /// Moves as many bytes from or to the host as a user would, in pieces through `pinned` or else
  /// from ordinary memory. `upload` spoils the inputs.
  void upload(std::span<std::byte> pinned);
  void download(std::span<std::byte> pinned);

 private:
  struct Array {
    GuardedArray live;
    Buffer original;
    Factors factors;  ///< With no masks for an array of indices.
    Index origin;     ///< In elements.
    Index element_bytes;
  };
  using Masks = std::vector<std::uint8_t>;

  template <class T>
  void stage_vectors();
  /// From `value(system, row, offset of the diagonal)`.
  template <class Entry>
  void stage_diagonals(const auto& value);
  template <class T>
  void stage_band(const Problem& problem);
  template <class T>
  void stage_values(const Problem& problem);
  /// Stages `value(column, row)` for each element of an array of that many columns.
  template <class T>
  void stage_columns(Input input, const ArrayLayout& layout, Index columns, const Factors& factors,
                     const auto& value);
  template <class Element>
  void add(Input input, const Element* data, Index count, const Factors& factors = {},
           Index origin = 0);
  /// `period` and `step` count values of type T.
  template <class T>
  Factors upload_masks(const Masks& masks, Index period, Index step);
  /// For an array of columns whose row i has the mask `mask(i)`.
  template <class T>
  Factors masks_by_row(const ArrayLayout& layout, const auto& mask);
  /// What the variation multiplies an input by.
  Factors factors_now(Input input, Factors factors) const;
  /// Negates the given elements of an array that is never handed to a solver.
  void negate(const Buffer& array, Index origin, Index element_bytes,
              const std::vector<Index>& elements);
  void negate(Input input, const std::vector<Index>& elements);
  std::vector<Index> elements_at(const std::vector<Spot>& spots, const ArrayLayout& layout) const;
  void negate_rows_and_columns(const std::vector<Spot>& spots);
  void load(Input input, const Array& array);
  /// Calls `copy(on the device, on the host, bytes)` for each piece of a transfer.
  void transfer(const GuardedArray& array, std::span<std::byte> pinned, const auto& copy);
  /// The whole array of which `first` is the first row, copied to the host's scratch space.
  template <class T>
  std::span<T> read_columns(const void* first, const ArrayLayout& layout, Index columns);
  Index bytes_of_x() const;
  /// On the host, with room for at least that many.
  template <class T>
  T* scratch(Index count);

  Device& device_;
  const Problem& problem_;
  Arrangement arrangement_;
  Operands operands_;
  Csr pattern_;
  Placement placement_;
  std::map<Input, Array> arrays_;
  Variation variation_;
  std::vector<Spot> negated_;
  std::vector<Complex> scratch_;
  std::vector<Buffer> tables_;
  Factors x_factors_;
  Buffer first_x_{nullptr, nullptr};
  Values answer_;
};

}  // namespace solverbench
