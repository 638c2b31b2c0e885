// The launches for a few long systems of a wide band, which a team each would leave most of the GPU
// idle for.
#include "kernels/parts/condense.cuh"
#include "kernels/parts/expand.cuh"

namespace solverbench::kernels {
namespace {

constexpr Index nodes_a_part = 3;

template <class T>
class Levels {
 public:
  Levels(const Job& job, const Pending& given)
      : job_(job),
        work_{given, job.pending},
        seam_(job.systems.lower + job.systems.upper),
        capacity_(capacity_for(condense_rows<T>)) {}

  Bytes run() {
    const Index n = job_.systems.n;
    Level<T> first{seam_, 1, n, 1, false};
    Grid grid = condensing(first, StagedRows<T>::size(seam_));
    if (std::max(grid.shared_bytes, Expansion<T>::shared_bytes({seam_, seam_})) >
        capacity_.shared_bytes)
      return {};
    const Index wanted = 2 * resident_blocks(condense_rows<T>, grid) / job_.count();
    first.parts = std::clamp<Index>(wanted, 2, n / (8 * seam_ + 32));
    grid.blocks *= first.parts;
    if (job_.launches) job_.pending.clear(job_.count(), job_.stream);
    make_room(first);
    if (job_.launches) launch(condense_rows<T>, grid, job_.stream, job_.systems, first, work_);
    finish(first);
    return used_ * Index{sizeof(T)} + Job::alignment;
  }

 private:
  /// In whole words, since a front is read 16 bytes at a time.
  T* take(Index values_each) {
    const Index first = std::exchange(used_, used_ + divide_up(values_each * job_.count(), 4) * 4);
    return job_.launches ? job_.aligned_workspace<T>() + first : nullptr;
  }

  Grid condensing(const Level<T>& level, Index other_values) const {
    return {level.parts * job_.count(),
            static_cast<int>(divide_up(Front<T>::columns(level), warp_size)) * warp_size,
            (Front<T>::size(level) + other_values) * Index{sizeof(T)}};
  }

  void condense(const Level<T>& level) {
    Grid grid = condensing(level, 0);
    grid.starts_early = true;
    T* fronts = nullptr;
    if (grid.shared_bytes > capacity_.shared_bytes) {
      fronts = take(level.parts * Front<T>::size(level));
      grid.shared_bytes = 0;
    }
    if (job_.launches) launch(condense_nodes<T>, grid, job_.stream, level, fronts, work_);
  }

  void make_room(Level<T>& level) {
    level.kept = take(level.rows * level.kept_width());
    level.nodes_above = take(level.parts * seam_ * level.node_width());
    level.unknowns_above = take((level.parts + 1) * seam_);
  }

  /// Solves the levels above one that is condensed, and then expands it.
  void finish(const Level<T>& level) {
    if (!level.closes) {
      Level<T> above{seam_,
                     seam_,
                     level.parts * seam_,
                     divide_up(level.parts, nodes_a_part),
                     level.parts == 1,
                     level.nodes_above,
                     level.unknowns_above};
      make_room(above);
      condense(above);
      finish(above);
    }
    if (!job_.launches) return;
    const Grid grid{level.parts * job_.count(), warp_size, Expansion<T>::shared_bytes(level), 1,
                    true};
    launch(expand_parts<T>, grid, job_.stream, job_.systems, level, work_);
  }

  Job job_;
  Worklist work_;
  int seam_;
  Capacity capacity_;
  Index used_ = 0;
};

/// A team takes a row in about the same time whatever the band, but a part's work grows with it.
bool are_few_and_long(const Job& job) {
  const Index seam = job.systems.lower + job.systems.upper;
  const Index processors = capacity_for(condense_rows<float>).processors;
  return seam > 0 && job.systems.n >= 400 + 24 * seam &&
         job.count() * (seam + 14) < 128 * processors;
}

}  // namespace

Bytes solve_in_parts(const Job& job) {
  if (!are_few_and_long(job)) return {};
  const Index flags = Pending::bytes_for(job.count());
  Job rest = job.after(flags);
  rest.pivoting = Pivoting::always;
  if (job.launches) rest.pending = Pending::in(job.workspace);
  Bytes bytes;
  with_type(job.systems.type,
            [&](auto value) { bytes = Levels<decltype(value)>(rest, job.pending).run(); });
  if (!bytes) return {};
  return flags + std::max(*bytes, solve_wide(rest));
}

}  // namespace solverbench::kernels
