// What is known about a case once it has run.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/operands.hpp"
#include "core/verdict.hpp"

namespace solverbench {

enum class Phase { analyze, factor, solve, upload, download, upload_pinned, download_pinned };
constexpr auto names(Phase) {
  return std::array{"analyze",  "factor",        "solve",          "upload",
                    "download", "upload_pinned", "download_pinned"};
}
/// The harness's own copy between the host and the GPU, and no work of the solver's.
constexpr bool is_transfer(Phase phase) { return phase > Phase::solve; }

enum class Clock { events, wall };
constexpr auto names(Clock) { return std::array{"events", "wall"}; }

enum class Cache { cold, warm };
constexpr auto names(Cache) { return std::array{"cold", "warm"}; }

enum class Processor { cpu, gpu };
constexpr auto names(Processor) { return std::array{"cpu", "gpu"}; }

/// `native` is our GPU code, `cpu` our CPU code, and `textbook` what people write themselves.
enum class Library {
  cusparse,
  cusolver,
  cublas,
  cudss,
  native,
  cpu,
  textbook,
  lapack,
  eigen,
  petsc,
  suitesparse,
  plugin
};
constexpr auto names(Library) {
  return std::array{"cusparse", "cusolver", "cublas", "cudss", "native",      "cpu",
                    "textbook", "lapack",   "eigen",  "petsc", "suitesparse", "plugin"};
}
constexpr bool is_vendor(Library library) { return library <= Library::cudss; }

using Nanoseconds = std::int64_t;

struct Timing {
  std::vector<Nanoseconds> samples_ns;
  Clock clock = Clock::wall;
  bool disturbed = false;  ///< Half of the samples lost their processor, though taken again.
  /// How much longer the later phases take the first time after this one. It counts as this one's.
  Nanoseconds deferred_ns = 0;

  Nanoseconds median_ns() const;
};

/// The size at which a solver begins to fail.
struct Boundary {
  Dimension dimension = Dimension::n;
  Index fails_from = 0;
  std::string reason, reproduce;  ///< Of the case at that size.
};

struct Result {
  Verdict verdict;
  std::optional<Traits> traits;    ///< Of the matrix, once it has been made.
  std::map<Phase, Timing> phases;  ///< Empty unless the case passed.
  /// Of a solver with narrow storage: how far the rounding moved A·b, over ‖A·b‖∞.
  std::optional<double> rounding_error;
  std::optional<double> floor_ns;
  std::optional<Index> least_bytes;  ///< What the floor is made from.
  std::optional<Index> workspace_bytes;
  std::optional<double> gpu_clock_mhz;  ///< Measured right after the last timed sample.
  /// The solver needs a dominant matrix and this is none, so a pass says nothing of other values.
  bool lacks_dominance = false;
  /// Whether the answers for b and −b were each other's negation, bit for bit.
  std::optional<bool> repeatable;
  /// Whether a failure came back in a fresh process, where that was tried.
  std::optional<bool> recurs;
  /// Whether the failure came and went as the case was repeated there.
  std::optional<bool> intermittent;
  std::optional<Boundary> boundary;
  std::vector<Caution> cautions;  ///< The solver's, on each case that it passed.

  /// The sum of the medians of those among `wanted` that were timed, with the work they defer.
  Nanoseconds time_of(std::initializer_list<Phase> wanted) const;
};

/// How a user's program would do what a built-in solver does.
struct Call {
  std::string routine;  ///< As its library spells it for the case's type.
  Format format = Format::band;
  std::optional<std::string> example;  ///< None if the solver exists only inside the harness.
  std::string options;                 ///< PETSc's, to paste.
};

/// One entry of a report's `cases`. It stands alone: reading it needs no list of solvers.
struct Record {
  std::string name, problem;
  Family family{};          ///< The solver's.
  Family problem_family{};  ///< Narrower, where a band is given to a general solver.
  std::string solver;
  Library library = Library::plugin;
  std::optional<Call> call;
  bool has_users_options = false;  ///< It came from --petsc.
  ValueType type = ValueType::f64;
  std::string matrix;
  bool from_file = false;  ///< The matrix is the user's own.
  /// It was not in the plan, but tried a plug-in on a hard matrix. Only a failure is recorded.
  bool unplanned = false;
  Shape shape;
  ChosenOptions options;  ///< Those that the problem's name shows.
  std::optional<Layout> layout;
  Processor device = Processor::cpu;
  bool one_core = false;  ///< It ran on one of the CPU's several cores.
  bool pivots = false;
  bool matrix_repeated = false;
  bool transposed = false;          ///< Its times include copying a grid into its layout and back.
  std::optional<double> tolerance;  ///< Of an iterative solver.
  std::string reproduce;
  Result result;
  std::string reason;  ///< The verdict in words; empty for a pass.
  std::vector<std::string> notes;
  /// A case of the same report that its solver got wrong. It is derived, and never stored.
  std::string solver_failed;

  /// The solver's name, after its family where that is not the problem's.
  std::string solver_label() const;
  bool is_users() const { return library == Library::plugin || has_users_options; }
  Status status() const { return result.verdict.status; }
  bool ran() const { return has_run(status()); }
};

}  // namespace solverbench
