// What a solver takes and promises. The harness acts on it, so it must be true.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/float_mode.hpp"
#include "core/known_fault.hpp"
#include "core/solver.hpp"

namespace solverbench {

/// The arrays that a solver is given. The diagonals have cuSPARSE's names, from the lowest up.
/// x is an input only to a product.
enum class Input { ds, dl, d, du, dw, row_start, row, column, values, b, x };
constexpr auto names(Input) {
  return std::array{"ds", "dl", "d", "du", "dw", "row_start", "row", "column", "values", "b", "x"};
}

/// The diagonal that lies `offset` places above the main one.
constexpr Input diagonal_input(Index offset) {
  return static_cast<Input>(static_cast<Index>(Input::d) + offset);
}

enum class Factorization { cholesky, lu, qr };
/// `by_columns` is minimum degree on A + Aᵀ or on AᵀA, whichever fills less.
enum class Ordering { natural, band_reducing, minimum_degree, by_columns };

/// Keeps a direct solver from a matrix on which it would run for minutes.
struct FillLimit {
  Factorization factorization;
  Ordering ordering;
  Index operations;

  auto operator<=>(const FillLimit&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Limits {
  static constexpr Index int_max = std::numeric_limits<int>::max();
  std::set<ValueType> types{all_types.begin(), all_types.end()};
  std::set<Operation> operations{Operation::n, Operation::t, Operation::c};
  Index min_n = 1, max_n = int_max;
  Index max_columns = int_max;
  Index max_unknowns = std::numeric_limits<Index>::max();
  std::optional<FillLimit> fill;
};

/// A dense baseline on more would take longer than all the sparse solvers together.
inline constexpr Index most_dense_rows = 4097;

inline const std::set<Phase> three_phases{Phase::analyze, Phase::factor, Phase::solve};

struct Description {
  using Factory = std::function<std::unique_ptr<Solver>(const Operands&)>;

  std::string name;
  std::string routine;  ///< As its library spells it, with <t> for the letter of the type.
  std::string plugin;   ///< The path of the plug-in that it came from, if it did.
  Family family = Family::gtsv;
  Processor device = Processor::gpu;
  bool needs_driver = false;  ///< It runs on the CPU, but its library starts only beside a GPU.
  Format format = Format::band;
  Block block;
  /// How it takes a batch; none where it takes one matrix a call.
  std::optional<Layout> layout;
  /// Whether a matrix may have several right-hand sides. A batched routine that takes only one
  /// is given a copy of the matrix for each.
  bool many_rhs = false;
  bool packed = false;     ///< It takes no stride, so its columns never have gaps.
  bool pivots = false;     ///< Stable without dominance.
  bool iterative = false;  ///< Held to the tolerance, not to the residual limit.
  /// Without dominance it still runs, but promises nothing. Without another, it is not run.
  Traits needs;
  bool reports_zero_column = false;
  Limits limits;
  std::set<Phase> phases = {Phase::solve};
  /// The phases that wait for the device or ignore the stream, and so need the wall clock.
  std::set<Phase> blocking;
  std::set<Input> overwrites;
  std::vector<KnownFault> faults;
  std::optional<FloatMode> float_mode;  ///< Of a plug-in, as loading it left the thread.
  /// Empty where this build lacks the solver's library.
  Factory make;

  bool repeats_matrix(const Shape& shape) const { return layout && !many_rhs && shape.rhs > 1; }
};

using Catalog = std::vector<Description>;

/// Makes `Adapter<T>` for the operands' type. An adapter that is declared but not defined, for
/// want of its library, gives an empty factory: its cases stay in the plan and are skipped.
template <template <class> class Adapter>
Description::Factory factory(auto... settings) {
  if constexpr (requires { sizeof(Adapter<double>); }) {
    return [settings...](const Operands& operands) {
      return with_type(operands.type, [&]<class T>(T) -> std::unique_ptr<Solver> {
        return std::make_unique<Adapter<T>>(operands, settings...);
      });
    };
  } else {
    ((void)settings, ...);
    return {};
  }
}

}  // namespace solverbench
