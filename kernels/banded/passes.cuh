// The launches that solve a batch.
#pragma once

#include "kernels/banded/job.hpp"
#include "kernels/banded/march.cuh"
#include "kernels/banded/node_leaves.cuh"
#include "kernels/banded/probe.cuh"
#include "kernels/banded/restore.cuh"
#include "kernels/banded/shared_tiles.cuh"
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
constexpr auto kernel_for() {
  if constexpr (M::shared)
    return solve_shared_tiles<M, Leaves, sizes_of<M>.most_threads>;
  else
    return solve_tiles<M, Leaves, sizes_of<M>.most_threads>;
}

template <class M, class Leaves>
Grid grid_for(const Leaves& leaves, const Tiling& tiling) {
  const auto size_of_tree = [&](int parts) {
    return Tree<M>(nullptr, parts, tiling.log_systems, tiling.log_columns).size();
  };
  Index values = leaves.tree_start(tiling) + size_of_tree(tiling.parts);
  if (tiling.cluster() > 1) values += size_of_tree(tiling.cluster());
  values = std::max<Index>(values, leaves.staged_values(tiling));
  return {tiling.tiles * tiling.groups, tiling.threads(), values * Index{sizeof(typename M::Value)},
          tiling.cluster()};
}

/// With smaller blocks until they fit the device's shared memory. The largest nodes may need a
/// block that uses only part of a warp.
template <class M, class Leaves>
Tiling fit_tiling(const Leaves& leaves, const Tuning& tuning, const Capacity& capacity) {
  constexpr int least = 8;
  for (int most = sizes_of<M>.most_threads; most >= least; most = most / (2 * least) * least) {
    const Tiling tiling =
        choose_tiling(leaves.parts(), leaves.bundles(), leaves.interleaved(),
                      sizeof(typename M::Value), tuning, most, capacity.has_clusters);
    if (grid_for<M>(leaves, tiling).shared_bytes <= capacity.shared_bytes) return tiling;
  }
  throw Failure{invalid_value, "this GPU has too little shared memory for the type and the band"};
}

/// Every block of a shared matrix factors its tile, so there are no more of them than can run at
/// once. Their rounds take the shared memory that this leaves.
template <class M, class Leaves>
void deal_out(Leaves& leaves, Tiling& tiling, const Tuning& tuning, const Capacity& capacity) {
  const auto deal = [&] {
    const Index resident =
        std::max<Index>(resident_blocks(kernel_for<M, Leaves>(), grid_for<M>(leaves, tiling)), 1);
    leaves.deal_into(std::max<Index>(resident / tiling.tiles, 1) << tiling.log_systems);
    tiling.groups = divide_up(leaves.bundles(), Index{1} << tiling.log_systems);
    return resident;
  };
  const Index blocks_each = divide_up(deal(), capacity.processors);
  const auto fits = [&](const Tiling& wider, Index blocks) {
    constexpr Index reserved_bytes = 1024;  // By the driver, for each block.
    return grid_for<M>(leaves, wider).shared_bytes <=
           capacity.shared_bytes / blocks - reserved_bytes;
  };
  const Index most = std::min<Index>(std::min(tuning.columns, tiling.parts), leaves.turns());
  for (Tiling wider = tiling; Index{1} << ++wider.log_columns <= most;) {
    if (fits(wider, blocks_each)) {
      tiling = wider;
    } else if (wider.log_columns == 1 && fits(wider, blocks_each - blocks_each / 4)) {
      // A second column gains the most, and is worth a quarter of the blocks.
      tiling = wider;
      deal();
    }
  }
}

template <class M>
Tuning tuning_of(const Capacity& capacity, bool interleaved, const Tuning* on_trial) {
  return on_trial != nullptr ? *on_trial
                             : tuning_for(capacity.architecture, kind_of<M>, interleaved);
}

template <class M, class Leaves>
Tuning tuning_of_level(const Leaves& leaves, const BandedJob& job, const Capacity& capacity) {
  Tuning tuning =
      tuning_of<M>(capacity, leaves.interleaved(), Leaves::are_rows ? job.on_trial : nullptr);
  if (job.is_periodic() && tuning.ring_cluster > 0) tuning.cluster = tuning.ring_cluster;
  return tuning;
}

/// A launch that often has nothing to do ends sooner with fewer blocks, which then take turns. With
/// only those that can run at once, they would all load and merge in step.
template <class Kernel>
Index blocks_for_turns(Kernel kernel, const Grid& grid, const Capacity& capacity) {
  if (grid.blocks <= 4 * capacity.processors) return grid.blocks;
  constexpr Index waves = 4;
  return std::clamp<Index>(waves * resident_blocks(kernel, grid), grid.cluster, grid.blocks);
}

template <class M, class Leaves>
Index run_level(const Leaves& leaves, const BandedJob& job, Index used,
                const int* finished = nullptr);

template <class M, class Leaves>
Index run_level_within(const Capacity& capacity, Leaves leaves, const BandedJob& job, Index used,
                       const int* finished) {
  using T = typename M::Value;
  constexpr bool has_shortcut = M::has_shortcut && Leaves::are_rows;
  const Tuning tuning = tuning_of_level<M>(leaves, job, capacity);
  Tiling tiling = fit_tiling<M>(leaves, tuning, capacity);
  if constexpr (M::shared) deal_out<M>(leaves, tiling, tuning, capacity);
  if (tiling.interleaved && !tiling.is_whole) {
    // A tile that waits for the next must leave it room to start. The first tiles of rings wait for
    // the last, and so must leave room for all the others to work.
    const int waiting = capacity.processors / (job.is_periodic() ? 8 : 2);
    const Index most = std::clamp(waiting, 1, tuning.tiles_abreast);
    tiling.abreast = has_shortcut ? std::min(most, tiling.groups) : tiling.groups;
  }
  const auto take = [&](Index offset) {
    return job.launches ? static_cast<T*>(job.workspace) + offset : nullptr;
  };
  const NodeArray<M> above{take(used), leaves.systems(), tiling.tiles};
  Grid grid = grid_for<M>(leaves, tiling);
  grid.starts_early = job.pending.exists();
  if (M::stable && !M::shared && job.pending.exists())
    grid.blocks = blocks_for_turns(kernel_for<M, Leaves>(), grid, capacity);
  Mailboxes<M> mail;
  const auto step_for = [&](Pass pass) {
    const Index bytes_ahead = Index{tuning.lookahead_mib} << 20;
    const bool takes_turns = grid.blocks < tiling.tiles * tiling.groups;
    const Index blocks_ahead = takes_turns && bytes_ahead > 0
                                   ? grid.blocks
                                   : bytes_ahead / (Leaves::bytes_a_thread * tiling.threads());
    Lookahead ahead = look_ahead(tiling, blocks_ahead, Leaves::rows);
    if (pass == Pass::expand) ahead = {ahead.blocks, -ahead.rows, -ahead.systems};
    return Step<M>{pass, tiling, ahead, above, job.systems, mail, finished, job.pending};
  };
  const auto run = [&](Pass pass) {
    if (job.launches) launch(kernel_for<M, Leaves>(), grid, job.stream, leaves, step_for(pass));
  };
  if (tiling.is_whole) {
    run(Pass::whole);
    return used;
  }
  used += above.size();
  if constexpr (has_shortcut) {
    mail = {reinterpret_cast<typename Mailboxes<M>::Box*>(take(used)), above.systems, above.count,
            grid.blocks};
    used += mail.size();
    if (job.launches) fill_bytes(mail.boxes, unposted_byte, mail.size() * sizeof(T), job.stream);
  }
  run(Pass::condense);
  if (has_shortcut && job.launches) finished = mail.finished();
  using Unshared = typename M::Unshared;
  const NodeLeaves<Unshared> nodes({above.data, above.systems, above.count});
  const Index total = run_level<Unshared>(nodes, job, used, finished);
  run(Pass::expand);
  if constexpr (has_shortcut && M::checked) {
    const Index values = tiling.parts * Leaves::rows + M::seam;
    Grid each{above.systems * above.count, restore_threads, values * Index{sizeof(T)}, 1, true};
    if (job.launches && job.systems.b == job.systems.x) {
      each.blocks = blocks_for_turns(restore_tiles<M, Leaves>, each, capacity);
      launch(restore_tiles<M, Leaves>, each, job.stream, leaves, step_for(Pass::condense));
    }
  }
  return total;
}

/// `used` values of the workspace belong to the levels below, and `finished` is from their
/// shortcut. Returns how many values all levels use.
///
/// A green context may have too few processors for a cluster, and only the launch says so. The
/// workspace is therefore that of a GPU with no clusters.
template <class M, class Leaves>
Index run_level(const Leaves& leaves, const BandedJob& job, Index used, const int* finished) {
  Capacity capacity = capacity_for(kernel_for<M, Leaves>());
  Index most = 0;
  try {
    most = run_level_within<M>(capacity, leaves, job, used, finished);
    if (job.launches) return most;
  } catch (const Failure& failure) {
    if (failure.status != cluster_refused) throw;
  }
  capacity.has_clusters = false;
  return std::max(most, run_level_within<M>(capacity, leaves, job, used, finished));
}

/// A cluster is slower than the shortcut, but faster than the two passes that follow its failure.
/// The host cannot wait to learn which it will be, so it launches both, and one returns at once.
template <class M>
Index run_with_guess(const BandedJob& job) {
  using Leaves = RowLeaves<M, sizes_of<M>.rows>;
  const Leaves leaves(job.systems);
  const Capacity capacity = capacity_for(kernel_for<M, Leaves>());
  Tuning tuning = tuning_of<M>(capacity, leaves.interleaved(), job.on_trial);
  constexpr Index threads_to_repay_launches = 4096;  // For each processor.
  if (tuning.probe_from_rows == 0 || leaves.n() < tuning.probe_from_rows ||
      leaves.parts() * leaves.systems() < threads_to_repay_launches * capacity.processors ||
      fit_tiling<M>(leaves, tuning, capacity).cluster() == 1) {
    return run_level<M>(leaves, job, 0);
  }
  auto* const guess = static_cast<Guess*>(job.workspace);
  if (job.launches) {
    launch(probe_dominance<M>, {1, probe_threads}, job.stream, Rows<M>(job.systems), guess);
    run_level<M>(leaves, job, 0, &guess->is_strong);
  }
  tuning.cluster = 1;
  BandedJob without_cluster = job;
  without_cluster.on_trial = &tuning;
  return run_level<M>(leaves, without_cluster, divide_up(sizeof(Guess), sizeof(typename M::Value)),
                      job.launches ? &guess->is_weak : nullptr);
}

/// For systems without corners. This and `run_kind` return the values of workspace that they use.
template <class M>
Index run_tree(const BandedJob& job) {
  if constexpr (M::shared)
    return run_level<M>(SharedLeaves<M, sizes_of<M>.rows>(job.systems), job, 0);
  else if constexpr (M::has_shortcut)
    return run_with_guess<M>(job);
  else
    return run_level<M>(RowLeaves<M, sizes_of<M>.rows>(job.systems), job, 0);
}

/// A march is slow for a few systems. So after an attempt it runs only if that was called off, and
/// the tree takes what either has left.
template <class M, class Marcher>
Index run_march(BandedJob job) {
  using T = typename M::Value;
  const auto kernel = march_systems<Marcher>;
  const Index flags =
      M::stable ? Pending::bytes_for(job.systems.inner * job.systems.outer) / sizeof(T) : 0;
  const bool marches = !job.pending.exists() || job.pending.is_skipped != nullptr;
  const bool starts_early = job.pending.exists();
  if (M::stable && job.launches) {
    if (!job.pending.exists()) {
      job.pending = Pending::in(job.workspace);
      job.pending.is_skipped = nullptr;
      fill_bytes(job.pending.has_any, 0, sizeof *job.pending.has_any, job.stream);
    }
    job.workspace = static_cast<T*>(job.workspace) + flags;
  }
  const Marcher march(job.systems, job.workspace, job.pending);
  Grid grid = march.grid();
  grid.starts_early = starts_early;
  if (starts_early) grid.blocks = std::min(grid.blocks, resident_blocks(kernel, grid));
  if (job.launches && marches) launch(kernel, grid, job.stream, march, job.systems.zero_pivot);
  job.pending.is_skipped = nullptr;
  return flags + std::max(march.workspace_values(), M::stable ? run_tree<M>(job) : 0);
}

template <class M>
Index run_kind(const BandedJob& job) {
  using Each = typename M::Unshared;
  if constexpr (sizes_of<Each>.march_rows > 0 && !M::checked) {
    using Marcher = March<Each, sizes_of<Each>.march_rows, sizes_of<Each>.staged_panels>;
    const Rows<Each> rows(job.systems);
    const Capacity capacity = capacity_for(march_systems<Marcher>);
    const Tuning tuning = tuning_of<M>(capacity, rows.interleaved(), job.on_trial);
    const bool are_many =
        tuning.march_from_systems > 0 && rows.systems() >= tuning.march_from_systems;
    if ((are_many || rows.n() <= tuning.march_up_to_rows) &&
        Marcher(job.systems, nullptr, {}).grid().shared_bytes <= capacity.shared_bytes) {
      return run_march<M, Marcher>(job);
    }
  }
  return run_tree<M>(job);
}

/// Whether the job takes a method that factors once for several systems. A periodic one never does.
/// A few right-hand sides that are interleaved do better side by side, with the matrix in cache.
template <class T>
bool shares_matrix(const BandedJob& job) {
  const NarrowSystems& in = job.systems;
  if (job.is_periodic()) return false;
  if (!shares_along_inner(in)) return shares_along_outer(in);
  return in.inner * sizeof(T) >= 256 || in.vectors.inner != 1;
}

template <class T, int Width, Pivoting Choice>
Index run_method(const BandedJob& job) {
  using Each = Method<T, Width, Choice>;
  const NarrowSystems& systems = job.systems;
  if (job.is_periodic())
    return sizeof(T) * run_level<Each>(RowLeaves<Each, sizes_of<Each>.rows, true>(systems), job, 0);
  return sizeof(T) * (shares_matrix<T>(job) ? run_kind<Method<T, Width, Choice, true>>(job)
                                            : run_kind<Each>(job));
}

template <class T, int Width>
Index run_width(const BandedJob& job) {
  if (job.pivoting == Pivoting::never) return run_method<T, Width, Pivoting::never>(job);
  if (job.pivoting == Pivoting::checked) return run_method<T, Width, Pivoting::checked>(job);
  return run_method<T, Width, Pivoting::always>(job);
}

template <class T>
Index run_banded(const BandedJob& job) {
  return std::max(job.systems.lower, job.systems.upper) < 2 ? run_width<T, 1>(job)
                                                            : run_width<T, 2>(job);
}

}  // namespace solverbench::kernels
