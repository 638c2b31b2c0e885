// Cuts a batch into runs of systems that are solved side by side, and shares them among the cores.
// A run is tried without pivoting, and solved again with it if that fails.
#pragma once

#include "kernels/host/pivoted.hpp"
#include "kernels/host/segments.hpp"
#include "kernels/host/wide_sweep.hpp"

namespace solverbench::kernels::host {

/// K is the diagonals on each side of a narrow band without corners, and 0 for any other band.
template <class T, int K>
class Batch {
 public:
  explicit Batch(const solverbench_systems& given) : in_(given) {
    const auto is_worth_sharing = [&](Index stride, Index count) {
      return stride == 0 && count >= 3 && !is_shifted();
    };
    // The shifts go by the systems' numbers, which an exchange of the axes would change.
    if (in_.outer > 1 && !is_shifted() && !is_worth_sharing(in_.matrix.inner, in_.inner) &&
        (is_worth_sharing(in_.matrix.outer, in_.outer) ||
         std::abs(in_.vectors.outer) < std::abs(in_.vectors.inner))) {
      std::swap(in_.inner, in_.outer);
      for (auto* strides : {&in_.matrix, &in_.vectors, &findings_})
        std::swap(strides->inner, strides->outer);
    }
    shares_ = is_worth_sharing(in_.matrix.inner, in_.inner);
    is_interleaved_ = K > 0 && in_.vectors.inner == 1 && in_.inner >= line<T> &&
                      (shares_ || in_.matrix.inner == 1) && !is_shifted();
    side_by_side_ = is_interleaved_ || (shares_ && in_.matrix.outer != 0) ? in_.inner : count();
    // An interleaved row is read in runs that repay the jump to it, but each thread gets some.
    if (is_interleaved_)
      lanes_ = std::min(most_lanes, divide_up(count(), threads_ * line<T>) * line<T>);
  }

  void solve() {
    if constexpr (K > 0) {
      if (const Index groups = groups_of_segments(); groups > 0) return solve_long_systems(groups);
    }
    const Index runs_in_set = divide_up(side_by_side_, lanes_);
    const Index rows_each = in_.n * std::min(lanes_, side_by_side_) * std::max(1, in_.lower);
    share_out(count() / side_by_side_ * runs_in_set, rows_each, [&](Index first_run, Index end) {
      Worker worker{PivotedLu<T>(in_), WideSweep<T>(in_)};
      for (Index run = first_run; run < end; ++run) {
        const Index first = run % runs_in_set * lanes_;
        solve_run(worker, run / runs_in_set * side_by_side_ + first,
                  std::min(lanes_, side_by_side_ - first));
      }
    });
  }

 private:
  static constexpr Index most_lanes = Watch<T, 1>::most_lanes;

  struct Worker {
    PivotedLu<T> pivoted;
    WideSweep<T> wide;
    Scratch<T> workspace;
    Scratch<FactoredRow<T, K>> factors;
    std::optional<Index> factored_start;
    bool has_factors = false;
  };

  Index count() const { return in_.inner * in_.outer; }
  bool is_shifted() const { return in_.shift != nullptr; }
  bool must_pivot() const { return (in_.options & SOLVERBENCH_WITH_PIVOTING) != 0; }
  Index matrix_start(Index system) const { return start_of(system, in_.inner, in_.matrix); }
  Index vector_start(Index system) const { return start_of(system, in_.inner, in_.vectors); }
  const T* b() const { return static_cast<const T*>(in_.b); }
  T* x() const { return static_cast<T*>(in_.x); }

  Diagonals<T, K> diagonals(Index start) const {
    Diagonals<T, K> all{};
    for (int k = 0; k <= 2 * K; ++k) all[k] = static_cast<const T*>(in_.diagonals[k]) + start;
    return all;
  }

  Group<T> group(Index first, Index systems, const solverbench_strides& strides) const {
    return {systems, strides.row,
            [&](Index lane) { return start_of(first + lane, in_.inner, strides); }};
  }

  Lanes<T> shifts(Index first, Index systems) const {
    Lanes<T> all{};
    for (Index lane = 0; lane < line<T>; ++lane)
      all[lane] = diagonal_shift<T>(in_, first + std::min(lane, systems - 1));
    return all;
  }

  void report(Index system, int finding) const {
    if (in_.zero_pivot != nullptr) in_.zero_pivot[start_of(system, in_.inner, findings_)] = finding;
  }

  void solve_run(Worker& worker, Index first, Index systems) const {
    if (!must_pivot() && attempt(worker, first, systems)) {
      for (Index system = first; system < first + systems && in_.zero_pivot != nullptr; ++system)
        report(system, SOLVERBENCH_SOUND);
      return;
    }
    const auto found = [&](Index system, int finding) { report(system, finding); };
    for (Index done = 0; done < systems; done += shares_ ? line<T> : 1) {
      worker.pivoted.factor(first + done);
      if (shares_) {
        worker.pivoted.template solve<line<T>>(first + done, std::min(line<T>, systems - done),
                                               found);
      } else {
        worker.pivoted.template solve<1>(first + done, 1, found);
      }
    }
  }

  /// A test of the first rows alone, in a loop without branches. It spares short systems the cost
  /// of `may_be_singular`.
  bool any_begins_with_zero_sums(Index systems, const auto& start_of_lane) const {
    const Diagonals<T, K> all = diagonals(0);
    const Index row_stride = in_.matrix.row;
    int found = 0;
    for (Index lane = 0; lane < systems; ++lane) {
      const auto entry = [&, start = start_of_lane(lane)](Index row, int offset) {
        return all[K + offset][start + row * row_stride];
      };
      const ZeroSums first = band_view<K>({K + 1, K, K, false}, entry).zero_sums_at(0);
      found += int{first.rows} + int{first.columns};
    }
    return found > 0;
  }

  bool may_be_singular(Index first, Index systems) const {
    if (shares_) systems = 1;
    if (K > 0 && in_.n > K && !is_shifted()) {
      const auto neighbour = [start = matrix_start(first)](Index lane) { return start + lane; };
      const auto any_lane = [&](Index lane) { return matrix_start(first + lane); };
      if (!(is_interleaved_ ? any_begins_with_zero_sums(systems, neighbour)
                            : any_begins_with_zero_sums(systems, any_lane)))
        return false;
    }
    for (Index system = first; system < first + systems; ++system) {
      if (matrix_of<T, K>(in_, system).zero_sums_at_ends().any()) return true;
    }
    return false;
  }

  bool attempt(Worker& worker, Index first, Index systems) const {
    if (may_be_singular(first, systems)) return false;
    if constexpr (K == 0) {
      return !shares_ && 2 * systems > line<T> &&
             worker.wide.solve(group(first, systems, in_.matrix), shifts(first, systems),
                               group(first, systems, in_.vectors));
    } else {
      if (!shares_) return sweep<false>(worker, first, systems);
      if (const Index start = matrix_start(first);
          std::exchange(worker.factored_start, start) != start) {
        worker.has_factors = factor_matrix<K>(diagonals(start), in_.n, in_.matrix.row,
                                              worker.factors.with_room_for(in_.n));
      }
      return worker.has_factors && sweep<true>(worker, first, systems);
    }
  }

  template <bool share>
  bool sweep(Worker& worker, Index first, Index systems) const {
    const bool are_neighbours = is_interleaved_ || (systems == 1 && !is_shifted());
    const Index lanes = are_neighbours ? systems : line<T>;
    T* const workspace =
        worker.workspace.with_room_for((in_.n + 2 * K) * (share ? 1 : K + 1) * lanes);
    const auto* const factors = share ? worker.factors.with_room_for(in_.n) : nullptr;
    Watch<T, K> watch(lanes);
    if (are_neighbours) {
      return solve_interleaved<T, K, share>({workspace, in_.n, lanes, factors, &watch},
                                            in_.matrix.row, diagonals(matrix_start(first)),
                                            in_.vectors.row, b() + vector_start(first),
                                            x() + vector_start(first));
    }
    const Lanes<T> added = shifts(first, systems);
    return solve_group<T, K, share>(
        {workspace, in_.n, {}, factors, &watch}, group(first, systems, in_.matrix), diagonals(0),
        group(first, systems, in_.vectors), b(), x(), is_shifted() ? &added : nullptr);
  }

  /// Zero unless the systems are long, contiguous, and too few to fill every thread's lanes.
  Index groups_of_segments() const {
    constexpr Index shortest = 4 * Group<T>::block_rows * line<T>;
    constexpr Index longest = 4096 * line<T>;
    if (in_.matrix.row != 1 || in_.vectors.row != 1 || must_pivot() || is_shifted() ||
        in_.n < 2 * shortest || 2 * count() > threads_ * line<T>)
      return 0;
    return std::min(in_.n / shortest, threads_ * divide_up(in_.n, threads_ * longest));
  }

  void solve_long_systems(Index groups) {
    Segments<T, K> segments(in_.n, groups);
    Scratch<T> copy;
    std::vector<Index> left;
    for (Index system = 0; system < count(); ++system) {
      // A system that turns out to need pivoting needs its b again.
      T* const answer = b() == x() ? copy.with_room_for(in_.n) : x() + vector_start(system);
      if (!segments.solve(diagonals(matrix_start(system)), b() + vector_start(system), answer)) {
        left.push_back(system);
        continue;
      }
      report(system, SOLVERBENCH_SOUND);
      if (b() != x()) continue;
      share_out(in_.n, 1, [&](Index first, Index end) {
        std::copy(answer + first, answer + end, x() + vector_start(system) + first);
      });
    }
    share_out(std::ssize(left), in_.n, [&](Index first, Index end) {
      Worker worker{PivotedLu<T>(in_), WideSweep<T>(in_)};
      for (Index k = first; k < end; ++k) solve_run(worker, left[k], 1);
    });
  }

  solverbench_systems in_;
  solverbench_strides findings_{0, 1, in_.inner};
  Index threads_ = threads_for(in_.n * count());
  bool shares_ = false, is_interleaved_ = false;
  /// The systems are cut into sets of this many, and each set into runs of `lanes_`.
  Index side_by_side_ = 1, lanes_ = line<T>;
};

}  // namespace solverbench::kernels::host
