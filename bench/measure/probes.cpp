#include "bench/measure/probes.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include "bench/measure/trial.hpp"
#include "generators/make_problem.hpp"
#include "generators/recipes.hpp"
#include "reference/rounding.hpp"

namespace solverbench {
namespace {

/// The problem with each row of its sparse matrices changed by `change(row, entries)`.
Problem with_rows(const Problem& problem, const std::function<void(Index, MatrixRow&)>& change) {
  Problem changed = problem;
  with_type(problem.key.type, [&]<class T>(T) {
    auto& values = changed.a.emplace<std::vector<T>>();
    for (Index matrix = 0; matrix < problem.matrices; ++matrix) {
      Csr& pattern = changed.pattern.emplace<Csr>();
      for (Index row = 0; row < problem.key.shape.n; ++row) {
        MatrixRow entries;
        for_each_entry<T>(problem, matrix, row, [&](Index column, T value) {
          entries.push_back({column, value});
        });
        change(row, entries);
        for (const auto& [column, value] : entries) {
          pattern.column.push_back(static_cast<CsrIndex>(column));
          values.push_back(round_to<T>(value));
        }
        pattern.row_start.push_back(static_cast<CsrIndex>(pattern.entries()));
      }
    }
  });
  return changed;
}

/// The same for `change(row, column, value)`, which in a band also meets the unused ends.
Problem with_values(const Problem& problem,
                    const std::function<Complex(Index, Index, Complex)>& change) {
  const auto* band = std::get_if<Band>(&problem.pattern);
  if (band == nullptr) {
    return with_rows(problem, [&](Index row, MatrixRow& entries) {
      for (Entry& entry : entries) entry.value = change(row, entry.column, entry.value);
    });
  }
  Problem changed = problem;
  const Index n = problem.key.shape.n;
  std::visit(
      [&]<class T>(std::vector<T>& values) {
        for (Index k = 0; k < std::ssize(values); ++k) {
          const Index offset = k / (n * problem.matrices) - band->lower;
          values[k] = round_to<T>(change(k % n, k % n + offset, values[k]));
        }
      },
      changed.a);
  return changed;
}

/// The same system, written down in a way that a careless solver misreads.
Problem rewritten(Caution caution, const Problem& problem) {
  const Index n = problem.key.shape.n;
  if (caution == Caution::unused_ends) {
    return with_values(problem, [&](Index, Index column, Complex value) {
      return column < 0 || column >= n ? 0.75 : value;
    });
  }
  const bool is_lower = acts_as_lower(problem.key.options);
  return with_rows(problem, [&](Index row, MatrixRow& entries) {
    if (caution == Caution::unsorted_columns) {
      std::reverse(entries.begin(), entries.end());
      std::rotate(entries.begin(), entries.begin() + std::ssize(entries) / 3, entries.end());
    } else if (caution == Caution::duplicate_columns) {
      for (const auto& [column, value] : std::exchange(entries, {})) {
        entries.insert(entries.end(), {{column, 0.25 * value}, {column, 0.75 * value}});
      }
    } else {
      for (const Index distance : {1, 7}) {
        if (is_lower && row + distance < n) entries.push_back({row + distance, 0.75});
        if (!is_lower && row >= distance) entries.insert(entries.begin(), {row - distance, 0.75});
      }
    }
  });
}

/// A solver, live on its own copy of a problem.
struct Live {
  Live(const Description& solver, Device& device, Problem handed)
      : problem(std::move(handed)),
        stage(device, problem, arrangement_for(solver, problem.key)),
        trial(solver, device, stage) {}

  void run(Round round) { trial.run(round, Pace::synchronised); }
  bool is_wrong_for(const Problem& truth) {
    return trial.judge_answer(truth, Reference(truth)).status != Status::pass;
  }

  Problem problem;
  Stage stage;
  Trial trial;
};

bool keeps_pivots(const Description& solver, Device& device, const Problem& problem) {
  const double dominant = 100 * problem.traits.largest_entry;
  Live live(solver, device, with_values(problem, [&](Index row, Index column, Complex value) {
              return row == column ? dominant : value;
            }));
  live.run(Round::first);
  live.stage.replace_values(problem);
  live.run(Round::renewed);
  return live.is_wrong_for(problem);
}

bool shares_state(const Description& solver, Device& device, const Problem& problem,
                  const ProblemKey& second_key) {
  Live first(solver, device, problem);
  first.run(Round::first);
  if (first.is_wrong_for(problem)) return false;
  {
    Live second(solver, device,
                with_values(make_problem(second_key),
                            [](Index, Index, Complex value) { return 2.0 * value; }));
    second.run(Round::first);
    first.run(Round::negated);
    if (first.is_wrong_for(problem)) return true;
  }
  first.run(Round::timed);
  return first.is_wrong_for(problem);
}

/// How long a gauge may take to reach a new height.
struct Patience {
  int least_cycles, cycles;
  Nanoseconds time;  ///< Slow cycles end the wait early, and quick ones lengthen it.
};

/// Caches and pools level off, so only a leak keeps reaching new heights.
bool keeps_growing(const Work& cycle, const std::function<Index()>& gauge, Patience patience) {
  constexpr int heights = 24;
  // Time is counted in the quickest cycle, so that a busy machine does not use up the patience.
  Nanoseconds quickest = wall_time(cycle);
  Index highest = gauge();
  for (int height = 0; height < heights; ++height) {
    for (int cycles = 0; gauge() <= highest; ++cycles) {
      const Nanoseconds limit = cycles < patience.cycles ? 5 * patience.time : patience.time;
      if (cycles >= patience.least_cycles && cycles * quickest >= limit) return false;
      quickest = std::min(quickest, wall_time(cycle));
    }
    highest = gauge();
  }
  return true;
}

Index mapped_pages() {
  Index pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages;
}

bool leaks(const Description& solver, Device& device, const Problem& problem,
           const std::function<Index()>& gauge, Patience patience) {
  Stage stage(device, problem, arrangement_for(solver, problem.key));
  const auto run = [](Trial&& trial) { trial.run(Round::first, Pace::synchronised); };
  if (keeps_growing([&] { run(Trial(solver, device, stage)); }, gauge, patience)) return true;
  Trial lasting(solver, device, stage);
  return keeps_growing([&] { lasting.run(Round::first, Pace::synchronised); }, gauge, patience);
}

}  // namespace

bool can_have(Caution caution, const Description& solver) {
  switch (caution) {
    case Caution::unused_ends:
      return solver.takes.format == Format::band;
    case Caution::duplicate_columns:
      if (solver.takes.narrowing) return false;  // The parts of an entry would be rounded again.
      [[fallthrough]];
    case Caution::unsorted_columns:
      return solver.takes.format == Format::csr || solver.takes.format == Format::coo ||
             solver.takes.format == Format::sliced_ell;
    case Caution::other_triangle:
      return is_triangular(solver.family);
    case Caution::kept_pivots:
      return solver.pivots && !solver.needs.positive_definite && eliminates(solver.family);
    case Caution::device_leak:
      return solver.device == Processor::gpu;
    case Caution::shared_state:
    case Caution::host_leak:
      break;
  }
  return true;
}

std::string recipe_for(Caution caution, const Description& solver) {
  if (caution == Caution::kept_pivots)
    return is_banded(solver.family) ? "needs_pivoting" : "zero_pivots";
  if (solver.needs.hermitian || solver.needs.positive_definite) {
    return is_banded(solver.family)
               ? (band_of(solver.family).lower == 1 ? "toeplitz_symmetric" : "hyperdiffusion")
               : "laplacian_2d";
  }
  return everyday_recipe(solver.family);
}

bool shows_weakness(const Probe& probe, const Description& solver, Device& device,
                    const ProblemKey& key) {
  if (probe.caution == Caution::unused_ends && key.options.periodic) return false;
  Problem problem = make_problem(key);
  if (solver.takes.narrowing) problem = as_stored(std::move(problem), *solver.takes.narrowing);
  if (probe.caution == Caution::kept_pivots) return keeps_pivots(solver, device, problem);
  if (probe.caution == Caution::shared_state)
    return shares_state(solver, device, problem, probe.second);
  if (probe.caution == Caution::device_leak) {
    // A GPU's memory is counted in pages of 2 MiB.
    constexpr Patience patience{3, 64, 30'000'000};
    return leaks(
        solver, device, problem, [&] { return device.bytes_in_use(); }, patience);
  }
  if (probe.caution == Caution::host_leak) {
    // The heap is counted in bytes, so a leak shows within a few cycles.
    constexpr Patience patience{10, 16, 2'000'000};
    const auto host = make_host_device();
    return leaks(
               solver, device, problem, [&] { return host->bytes_in_use(); }, patience) ||
           leaks(solver, device, problem, mapped_pages, patience);
  }
  Live live(solver, device, rewritten(probe.caution, problem));
  live.run(Round::first);
  return live.is_wrong_for(problem);
}

}  // namespace solverbench
