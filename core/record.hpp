// What is known about a case once it has run.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/problem.hpp"
#include "core/verdict.hpp"

namespace solverbench {

enum class Phase { analyze, factor, solve, upload, download };
constexpr auto names(Phase) {
  return std::array{"analyze", "factor", "solve", "upload", "download"};
}

enum class Clock { events, wall };
constexpr auto names(Clock) { return std::array{"events", "wall"}; }

enum class Cache { cold, warm };
constexpr auto names(Cache) { return std::array{"cold", "warm"}; }

enum class Processor { cpu, gpu };
constexpr auto names(Processor) { return std::array{"cpu", "gpu"}; }

using Nanoseconds = std::int64_t;

struct Timing {
  std::vector<Nanoseconds> samples_ns;
  Clock clock = Clock::wall;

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

  /// The sum of the medians of those among `wanted` that were timed.
  Nanoseconds time_of(std::initializer_list<Phase> wanted) const;
};

/// One entry of a report's `cases`. It stands alone: reading it needs no list of solvers.
struct Record {
  std::string name, problem;
  Family family{};          ///< The solver's.
  Family problem_family{};  ///< Narrower, where a band is given to a general solver.
  std::string solver;
  ValueType type = ValueType::f64;
  std::string matrix;
  Shape shape;
  ChosenOptions options;  ///< Those that the name shows.
  std::optional<Layout> layout;
  Processor device = Processor::cpu;
  bool pivots = false;
  bool matrix_repeated = false;
  std::optional<double> tolerance;  ///< Of an iterative solver.
  std::string reproduce;
  Result result;
  std::string reason;  ///< The verdict in words; empty for a pass.
  std::vector<std::string> notes;

  /// The solver's name, after its family where that is not the problem's.
  std::string solver_label() const;
  Status status() const { return result.verdict.status; }
  bool ran() const { return has_run(status()); }
};

}  // namespace solverbench
