// The launches that solve a batch.
#pragma once

#include "kernels/banded/job.hpp"
#include "kernels/banded/march.cuh"
#include "kernels/banded/node_leaves.cuh"
#include "kernels/banded/shared_leaves.cuh"
#include "kernels/banded/tiles.cuh"
#include "kernels/banded/tuning_tables.hpp"

namespace solverbench::kernels {

template <class M>
inline constexpr Kind kind_of{M::seam + 1, M::stable ? Pivots::yes : Pivots::no,
                              M::shared ? Matrix::shared : Matrix::own,
                              static_cast<Type>(type_code_of<typename M::Value>)};

/// The tuning program specialises it.
template <class M>
inline constexpr Sizes sizes_of = sizes_for(kind_of<M>);

template <class M, class Leaves>
Index shared_bytes_for(const Tiling& tiling) {
  Index trees =
      Leaves::tree_start(tiling) + Tree<M>(nullptr, tiling.parts, tiling.log_systems).size();
  if (tiling.cluster() > 1) trees += Tree<M>(nullptr, tiling.cluster(), tiling.log_systems).size();
  return std::max<Index>(trees, Leaves::staged_values(tiling)) * sizeof(typename M::Value);
}

/// With smaller blocks until they fit the device's shared memory. The largest nodes may need a
/// block that uses only part of a warp.
template <class M, class Leaves>
Tiling fit_tiling(const Leaves& leaves, const Tuning& tuning, const Capacity& capacity) {
  constexpr int least = 8;
  for (int most = sizes_of<M>.most_threads; most >= least; most = most / (2 * least) * least) {
    const Tiling tiling =
        choose_tiling(leaves.parts(), leaves.bundles(), leaves.interleaved(),
                      sizeof(typename M::Value), tuning, most, capacity.has_clusters && !M::shared);
    if (shared_bytes_for<M, Leaves>(tiling) <= capacity.shared_bytes) return tiling;
  }
  throw Failure{invalid_value};
}

template <class M>
Tuning tuning_of(const Capacity& capacity, bool interleaved, const Tuning* on_trial) {
  return on_trial != nullptr ? *on_trial
                             : tuning_for(capacity.architecture, kind_of<M>, interleaved);
}

/// `used` values of the workspace belong to the levels below, and `finished` is from their
/// shortcut. Returns how many values all levels use.
template <class M, class Leaves>
Index run_level(Leaves leaves, const BandedJob& job, Index used, const int* finished = nullptr) {
  using T = typename M::Value;
  constexpr bool has_shortcut = M::has_shortcut && Leaves::are_rows;
  const auto kernel = solve_tiles<M, Leaves, sizes_of<M>.most_threads>;
  const Capacity capacity = capacity_for(kernel);
  Tuning tuning =
      tuning_of<M>(capacity, leaves.interleaved(), Leaves::are_rows ? job.on_trial : nullptr);
  if (job.periodic && tuning.ring_cluster > 0) tuning.cluster = tuning.ring_cluster;
  Tiling tiling = fit_tiling<M>(leaves, tuning, capacity);
  const Index shared_bytes = shared_bytes_for<M, Leaves>(tiling);
  if constexpr (M::shared) {
    // Every block factors its tile, so there are no more of them than can run at once.
    const Index groups = resident_blocks(kernel, tiling.threads(), shared_bytes) / tiling.tiles;
    leaves.deal_into(std::max<Index>(groups, 1) << tiling.log_systems);
    tiling.groups = divide_up(leaves.bundles(), Index{1} << tiling.log_systems);
  }
  if (tiling.interleaved && !tiling.is_whole) {
    // A tile that waits for the next must leave it room to start.
    const Index most = std::clamp(capacity.processors / 2, 1, tuning.tiles_abreast);
    tiling.abreast = has_shortcut ? std::min(most, tiling.groups) : tiling.groups;
  }
  const auto take = [&](Index offset) {
    return job.launches ? static_cast<T*>(job.workspace) + offset : nullptr;
  };
  const NodeArray<M> above{take(used), leaves.systems(), tiling.tiles};
  const Index blocks = tiling.tiles * tiling.groups;
  Mailboxes<M> mail;
  const auto run = [&](Pass pass) {
    if (!job.launches) return;
    const Index bytes_ahead = Index{tuning.lookahead_mib} << 20;
    Lookahead ahead =
        look_ahead(tiling, bytes_ahead / (Leaves::bytes_a_thread * tiling.threads()), Leaves::rows);
    if (pass == Pass::expand) ahead = {ahead.blocks, -ahead.rows, -ahead.systems};
    launch(kernel, {blocks, tiling.threads(), shared_bytes, tiling.cluster()}, job.stream, leaves,
           Step<M>{pass, tiling, ahead, above, job.systems.zero_pivot, mail, finished});
  };
  if (tiling.is_whole) {
    run(Pass::whole);
    return used;
  }
  used += above.size();
  if constexpr (has_shortcut) {
    mail = {reinterpret_cast<typename Mailboxes<M>::Box*>(take(used)), above.systems, above.count,
            blocks};
    used += mail.size();
    if (job.launches) fill_bytes(mail.boxes, unposted_byte, mail.size() * sizeof(T), job.stream);
  }
  run(Pass::condense);
  if (has_shortcut && job.launches) finished = mail.finished();
  using Unshared = typename NodeArray<M>::Unshared;
  const NodeLeaves<Unshared> nodes({above.data, above.systems, above.count});
  const Index total = run_level<Unshared>(nodes, job, used, finished);
  run(Pass::expand);
  return total;
}

/// For systems without corners. Returns the values of workspace that it uses.
template <class M>
Index run_kind(const BandedJob& job) {
  using Each = typename NodeArray<M>::Unshared;
  const solverbench_banded& systems = job.systems;
  if constexpr (sizes_of<Each>.march_rows > 0) {
    constexpr int panel_rows = sizes_of<Each>.march_rows, panels = sizes_of<Each>.staged_panels;
    const Rows<Each> rows(systems);
    const March<Each, panel_rows, panels> march(systems, job.workspace);
    const auto kernel = march_systems<Each, panel_rows, panels>;
    const Capacity capacity = capacity_for(kernel);
    const Tuning tuning = tuning_of<M>(capacity, rows.interleaved(), job.on_trial);
    const bool are_many =
        tuning.march_from_systems > 0 && rows.systems() >= tuning.march_from_systems;
    if ((are_many || systems.n <= tuning.march_up_to_rows) &&
        march.grid().shared_bytes <= capacity.shared_bytes) {
      if (job.launches) launch(kernel, march.grid(), job.stream, march, systems.zero_pivot);
      return march.workspace_values();
    }
  }
  if constexpr (M::shared)
    return run_level<M>(SharedLeaves<M, sizes_of<M>.rows>(systems), job, 0);
  else
    return run_level<M>(RowLeaves<M, sizes_of<M>.rows>(systems), job, 0);
}

template <class T, int Width, bool Stable>
Index run_method(const BandedJob& job) {
  using Each = Method<T, Width, Stable>;
  const solverbench_banded& systems = job.systems;
  if (job.periodic)
    return sizeof(T) * run_level<Each>(RowLeaves<Each, sizes_of<Each>.rows, true>(systems), job, 0);
  const bool shares = systems.matrix.inner == 0 && systems.inner > 1;
  return sizeof(T) * (shares ? run_kind<Method<T, Width, Stable, true>>(job) : run_kind<Each>(job));
}

template <class T>
Index run_banded(const BandedJob& job) {
  const bool stable = job.systems.stable != 0;
  if (job.systems.diagonal_count == 3)
    return stable ? run_method<T, 1, true>(job) : run_method<T, 1, false>(job);
  return stable ? run_method<T, 2, true>(job) : run_method<T, 2, false>(job);
}

}  // namespace solverbench::kernels
