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
#include "core/input.hpp"
#include "core/known_fault.hpp"
#include "core/record.hpp"
#include "core/solver.hpp"

namespace solverbench {

enum class Factorization { cholesky, ldlt, lu, qr };
enum class Iteration { cg, bicgstab, gmres };
/// `by_columns` is minimum degree on A + Aᵀ or on AᵀA, whichever gives less fill-in.
enum class Ordering { natural, band_reducing, minimum_degree, nested_dissection, by_columns };

/// How a sparse solver works. Suites go by this to leave out what would take too long.
struct Algorithm {
  std::optional<Factorization> factorization;
  std::optional<Ordering> ordering;
  std::optional<Iteration> iteration;
  bool schedules_levels = false;
};

/// Whether a banded solver takes periodic systems, and whether it takes any others.
enum class Corners { never, too, always };

/// Whether it takes one matrix with a shift for each line, and whether it takes any others.
enum class Shifts { never, too, always };

enum class NarrowType { f16, bf16, f32 };
constexpr auto names(NarrowType) { return std::array{"f16", "bf16", "f32"}; }
constexpr Index size_of(NarrowType storage) { return storage == NarrowType::f32 ? 4 : 2; }

/// A real product that keeps its matrix in a narrower type. It is judged on the rounded values.
struct Narrowing {
  NarrowType storage;
  bool of_b_too = false;
};

/// How a solver takes its arrays.
struct Interface {
  Format format = Format::band;
  Block block;
  std::optional<Layout> layout;  ///< Of a batch; none where it takes one matrix a call.
  /// Whether a matrix may have several right-hand sides. A batched routine that takes only one
  /// is given a copy of the matrix for each.
  bool many_rhs = false;
  bool packed = false;  ///< It takes no stride, so its columns never have gaps.
  /// The diagonals lie like the first columns of b, even where that leaves most of them unused.
  bool one_stride = false;
  Corners corners = Corners::never;
  Shifts shifts = Shifts::never;
  /// It takes a row stride and two strides between systems, so it runs on a grid's own array. It is
  /// given only the axis of its `layout`.
  bool any_strides = false;
  /// It takes b's strides apart from x's. Unless it overwrites b, a gap makes them differ.
  bool b_strides = false;
  std::optional<Narrowing> narrowing;

  /// Whether it takes the lines of a grid where they lie.
  bool fits(const ArrayLayout& lines) const;
};

/// What it needs of a matrix. Without dominance, by rows or columns, it still runs, but promises
/// nothing unless the matrix is positive definite. Without one of the others, it is not run.
struct Needs {
  bool dominant = false, full_diagonal = false, hermitian = false, positive_definite = false;
  bool by_rows = false;  ///< It is no plain elimination, so only dominance by rows will do.
};

/// Keeps a direct solver from a matrix on which it would run for minutes.
struct FillInLimit {
  Factorization factorization;
  Ordering ordering;
  Index operations;

  auto operator<=>(const FillInLimit&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Limits {
  static constexpr Index int_max = std::numeric_limits<int>::max();
  std::set<ValueType> types{all_types.begin(), all_types.end()};
  std::set<Operation> operations{Operation::n, Operation::t, Operation::c};
  Index min_n = 1, max_n = int_max;
  Index max_columns = int_max;
  Index max_unknowns = std::numeric_limits<Index>::max();
  std::optional<FillInLimit> fill_in;
  bool takes_batch = true;  ///< If not, its layout is only that of one matrix's right-hand sides.
};

/// A dense baseline on more would take longer than all the sparse solvers together.
inline constexpr Index most_dense_rows = 4097;

/// So many right-hand sides repay a CPU thread's factorisation, and stay in its cache.
inline constexpr Index columns_per_thread = 8;

inline const std::set<Phase> three_phases{Phase::analyze, Phase::factor, Phase::solve};

struct Description {
  using Factory = std::function<std::unique_ptr<Solver>(const Operands&)>;

  std::string name;
  std::string routine;  ///< As its library spells it, with <t> for the letter of the type.
  /// The file that shows how to call it. A solver with none exists only inside the harness.
  std::string example;
  Library library = Library::plugin;
  std::string plugin;         ///< The --plugin that it came from, if it did.
  std::string plugin_file;    ///< The file that holds that plug-in.
  std::string options;        ///< PETSc's, but for those that say when to stop.
  std::string users_options;  ///< The --petsc that it came from, if it did.
  Family family{};
  Processor device = Processor::gpu;
  bool is_serial = false;     ///< It uses one core, whatever the problem.
  bool needs_driver = false;  ///< It runs on the CPU, but its library starts only beside a GPU.
  Interface takes;
  bool pivots = false;     ///< Stable without dominance.
  bool iterative = false;  ///< Held to the tolerance, not to the residual limit.
  Needs needs;
  bool asks_if_definite = false;
  bool reports_zero_column = false;
  Algorithm algorithm;
  Limits limits;
  std::set<Phase> phases = {Phase::solve};
  /// The phases that wait for the device or ignore the stream, and so need the wall clock.
  std::set<Phase> blocking;
  std::set<Input> overwrites;
  std::vector<KnownFault> faults;
  std::optional<FloatMode> float_mode;  ///< Of a plug-in, as loading it left the thread.
  /// Empty where this build lacks the solver's library.
  Factory make;

  /// Whether the user brought it, so that it runs on every problem and is always shown.
  bool is_users() const { return library == Library::plugin || !users_options.empty(); }
  /// A general solver is given a periodic band as it is any other sparse matrix.
  bool suits_corners(bool periodic) const {
    return !is_banded(family) || takes.corners != (periodic ? Corners::never : Corners::always);
  }
  bool suits_grid(const Options& problem) const {
    if (takes.shifts == Shifts::always && !is_shifted(problem)) return false;
    return !problem.grid || !takes.any_strides || takes.layout == layout_along(problem.axis);
  }
  /// LAPACK and Eigen share out only systems, and groups of right-hand sides.
  bool uses_one_core(const Shape& shape) const {
    return is_serial || ((library == Library::lapack || library == Library::eigen) &&
                         shape.batch == 1 && shape.rhs <= columns_per_thread);
  }
  /// Whether a grid must be copied into its layout and back.
  bool transposes(const Options& options) const;
  /// Whether it is given a whole matrix for each column, where the problem has fewer.
  bool repeats_matrix(const ProblemKey& key) const;
};

using Catalog = std::vector<Description>;
using SolverTest = std::function<bool(const Description&)>;

/// Each adapter's file is compiled into the program for its descriptions, and into a module for
/// its code; see solvers/module.hpp.
#ifdef SOLVERBENCH_ONLY_DESCRIBES
constexpr bool only_describes = true;
#else
constexpr bool only_describes = false;
#endif

/// Makes `Adapter<T>` for the operands' type. Where its library is not `available`, the adapter is
/// only declared and the factory is empty: its cases stay in the plan, and are skipped.
template <template <class> class Adapter, bool available = true>
Description::Factory factory(auto... settings) {
  static_assert(
      available == requires { sizeof(Adapter<double>); },
      "the adapter's class must be inside an #if with the same condition");
  if constexpr (available && only_describes) {
    ((void)settings, ...);
    return [](const Operands&) { return nullptr; };  // The catalog points it at the module.
  } else if constexpr (available) {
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
