// Our own tridiagonal and pentadiagonal solvers for the CPU: vectorised across systems, on all
// cores, and with a shared matrix factored once. They show what a GPU really has to beat.
#include <fmt/format.h>
#include <omp.h>

#include <optional>
#include <vector>

#include "core/description.hpp"
#include "core/parallel.hpp"
#include "solvers/cpu/simd/segments.hpp"

namespace solverbench {
namespace {

Index divide_up(Index count, Index size) { return (count + size - 1) / size; }

template <class T, int K>
class SimdBanded final : public Solver {
 public:
  explicit SimdBanded(const Operands& operands) : Solver(operands) {
    const Index elements = (in.n + 2 * K) * (shares_ ? 1 : K + 1) * lanes_;
    if (groups_ > 0) {
      const Index rows = segments_.emplace(in.n, groups_).rows_in_each();
      segment_workspace_ = make_workspace(groups_, (rows + 2 * K) * (K + 1) * line);
    }
    workspace_ = make_workspace(jobs_, elements);
    if (shares_) factors_ = allocate<simd::FactoredRow<T, K>>(in.batch * in.n);
  }

  void solve() override {
    if (segments_) {
      std::vector<char> is_solved(in.batch);
      for (Index system = 0; system < in.batch; ++system) {
        is_solved[system] =
            segments_->solve(diagonals(system), arrays_.b() + in.layout.offset(system, 0),
                             [&](const auto& body) { share_out(segment_workspace_, body); });
      }
      share_out(workspace_, [&](Index system, T* workspace) {
        if (!is_solved[system]) sweep<false>(system, workspace);
      });
    } else if (shares_) {
      parallel_for(in.batch, in.n, [&](Index system) {
        simd::factor_matrix<K>(diagonals(system), in.n, in.diagonal_layout.row_stride,
                               factors_ + system * in.n);
      });
      share_out(workspace_, [&](Index job, T* workspace) { sweep<true>(job, workspace); });
    } else {
      share_out(workspace_, [&](Index job, T* workspace) { sweep<false>(job, workspace); });
    }
  }

 private:
  static constexpr Index line = simd::line<T>;

  /// For some jobs, with a part for each thread that takes any.
  struct Workspace {
    Index jobs = 0, workers = 0, each = 0;
    T* first = nullptr;
  };

  Workspace make_workspace(Index jobs, Index elements) const {
    const Index workers = std::min(threads_, jobs);
    const Index each = divide_up(elements, line) * line;  // No two threads write to one line.
    return {jobs, workers, each, allocate<T>(workers * each)};
  }

  /// An interleaved row is read in runs that repay the jump to it, but each thread gets some.
  Index choose_lanes() const {
    if (groups_ > 0 || side_by_side_ == 1) return 1;  // Also for a long one that cannot be cut.
    if (!is_interleaved_) return line;
    constexpr Index longest_run = simd::Sweep<T, K, Index, false>::most_lanes;
    const Index each = divide_up(divide_up(in.batch * in.rhs, threads_), line) * line;
    return std::min({longest_run, each, side_by_side_});
  }

  /// Zero unless the systems are long, and too few to fill every thread's lanes.
  Index groups_of_segments() const {
    constexpr Index shortest = 4 * simd::Group<T>::block_rows;
    constexpr Index longest = 4096;
    const bool are_few = 2 * in.batch <= threads_ * line;
    if (is_interleaved_ || shares_ || !are_few || in.n < 2 * shortest * line) return 0;
    return std::min(in.n / (shortest * line),
                    threads_ * divide_up(in.n, threads_ * longest * line));
  }

  simd::Diagonals<T, K> diagonals(Index system) const {
    simd::Diagonals<T, K> all{};
    for (int k = -K; k <= K; ++k) all[K + k] = arrays_.diagonal(k);
    return simd::advanced(all, in.diagonal_layout.offset(system, 0));
  }

  /// Calls `body(job, its part of the workspace)`.
  void share_out(const Workspace& shared, const auto& body) const {
    const Index jobs = shared.jobs;
    const Index workers = shared.workers;
    parallel_for(workers, in.n * in.batch * in.rhs / workers, [&](Index worker) {
      for (Index job = jobs * worker / workers; job < jobs * (worker + 1) / workers; ++job)
        body(job, shared.first + worker * shared.each);
    });
  }

  template <bool share>
  void sweep(Index job, T* workspace) const {
    const Index jobs_a_set = divide_up(side_by_side_, lanes_);
    const Index set = job / jobs_a_set;
    const Index first = job % jobs_a_set * lanes_;
    const Index count = std::min(lanes_, side_by_side_ - first);
    const auto matrices = diagonals(share ? set : first);
    const auto* factors = share ? factors_ + set * in.n : nullptr;
    T* b = arrays_.b() + in.layout.offset(set * side_by_side_ + first, 0);
    if (is_interleaved_ || lanes_ == 1) {
      simd::solve_interleaved<T, K, share>({workspace, in.n, count, factors}, in.layout.row_stride,
                                           matrices, b);
    } else {
      simd::solve_contiguous<T, K, share>({workspace, in.n, {}, factors},
                                          {count, in.layout.column_stride}, matrices, b);
    }
  }

  Arrays<T> arrays_{in};
  bool shares_ = in.rhs > 1;
  bool is_interleaved_ = in.layout.row_stride > 1;
  Index threads_ = omp_get_max_threads();
  /// The columns that can be lanes of one sweep: those of one shared matrix, or else all.
  Index side_by_side_ = shares_ ? in.rhs : in.batch;
  Index groups_ = groups_of_segments();
  Index lanes_ = choose_lanes();
  Index jobs_ = (shares_ ? in.batch : 1) * divide_up(side_by_side_, lanes_);
  std::optional<simd::Segments<T, K>> segments_;
  Workspace workspace_, segment_workspace_;
  simd::FactoredRow<T, K>* factors_ = nullptr;
};

template <class T>
using SimdTridiagonal = SimdBanded<simd::Number<T>, 1>;
template <class T>
using SimdPentadiagonal = SimdBanded<simd::Number<T>, 2>;

}  // namespace

Catalog cpu_banded() {
  constexpr Index any = std::numeric_limits<Index>::max();
  Catalog variants;
  for (const auto& [family, make] : {std::pair(Family::gtsv, factory<SimdTridiagonal>()),
                                     std::pair(Family::gpsv, factory<SimdPentadiagonal>())}) {
    for (const Layout layout : {Layout::interleaved, Layout::strided}) {
      variants.push_back({.name = fmt::format("cpu_{}_{}", name_of(family), name_of(layout)),
                          .routine = "vectorised elimination",
                          .library = Library::cpu,
                          .family = family,
                          .device = Processor::cpu,
                          .takes = {.layout = layout, .many_rhs = true},
                          .needs = {.dominant = true},
                          .limits = Limits{.max_n = any, .max_columns = any},
                          .overwrites = {Input::b},
                          .make = make});
    }
  }
  return variants;
}

}  // namespace solverbench
