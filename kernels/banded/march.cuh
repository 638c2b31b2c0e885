// A thread for each system, where systems are many and merging them would be costly. It eliminates
// from the first row to the last, a panel at a time, and keeps only the equations that each panel
// passes to the next. On the way back it eliminates each panel again, and expands it.
#pragma once

#include "kernels/banded/rows.cuh"

namespace solverbench::kernels {

template <class M, int Count>
class March {
 public:
  using T = typename M::Value;
  static constexpr int threads = 64;

  March(const solverbench_banded& given, void* workspace)
      : rows_(given),
        panels_(divide_up(given.n + M::width, Count)),
        kept_(static_cast<T*>(workspace)) {}

  Index workspace_values() const { return panels_ * fields * rows_.bundles(); }
  Index blocks() const { return divide_up(rows_.bundles(), threads); }

  __device__ __forceinline__ void solve(std::int32_t* zero_pivot) const {
    const Index system = Index{blockIdx.x} * threads + threadIdx.x;
    if (system >= rows_.bundles()) return;
    const auto start = rows_.first_row_of(system);
    // The first panel begins with rows of the identity.
    T passed[fields] = {};
    for_each_field([&](int i, int j, int field) { passed[field] = i == j ? one<T>() : T{}; });
    for (Index number = 0; number < panels_; ++number) {
      for_each_field([&](int, int, int field) { kept(number, field, system) = passed[field]; });
      Step panel;
      eliminate(panel, passed, start, number);
      for_each_field([&](int i, int j, int field) {
        const int row = Step::rows - M::width + i;
        passed[field] =
            j < M::seam ? panel.get(row, Step::unknowns - M::seam + j) : panel.side[row];
      });
    }
    // A zero pivot has spread to all that came after it.
    if (zero_pivot != nullptr)
      zero_pivot[system] =
          magnitude(passed[0]) * 0 == 0 ? SOLVERBENCH_SOUND : SOLVERBENCH_ZERO_PIVOT;

    T later[M::seam] = {};
    for (Index number = panels_ - 1; number >= 0; --number) {
      for_each_field([&](int, int, int field) { passed[field] = kept(number, field, system); });
      Step panel;
      eliminate(panel, passed, start, number);
#pragma unroll
      for (int j = 0; j < M::seam; ++j) panel.x[Step::unknowns - M::seam + j] = later[j];
      panel.expand();
#pragma unroll
      for (int j = 0; j < M::seam; ++j) later[j] = panel.x[M::seam + j];
      // Only this panel's own rows, since x may be b, which the one before has yet to read.
      auto at = rows_.moved(start, number * Count);
      const int left = rows_.rows_from(number * Count);
#pragma unroll
      for (int i = 0; i < Count; ++i, at = rows_.moved(at, 1)) {
        if (i < left) *rows_.output(at) = panel.x[M::seam + M::width + i];
      }
    }
  }

 private:
  /// It has no left seam, and so leaves out a panel's first rows and columns.
  using Step = Panel<M, Count>;
  using Cursor = typename Rows<M>::Cursor;
  /// The passed equations: each has the unknowns of a seam, and then a right-hand side.
  static constexpr int fields = M::width * (M::seam + 1);

  template <class Visit>
  __device__ __forceinline__ static void for_each_field(Visit visit) {
#pragma unroll
    for (int field = 0; field < fields; ++field)
      visit(field / (M::seam + 1), field % (M::seam + 1), field);
  }

  __device__ T& kept(Index number, int field, Index system) const {
    return kept_[(number * fields + field) * rows_.bundles() + system];
  }

  __device__ __forceinline__ void eliminate(Step& panel, const T (&passed)[fields],
                                            const Cursor& start, Index number) const {
    for_each_field([&](int i, int j, int field) {
      if (j < M::seam) panel.set(M::width + i, M::seam + j, passed[field]);
      if (j == M::seam) panel.side[M::width + i] = passed[field];
    });
    typename Rows<M>::Row given[Count] = {};
    const int left = rows_.rows_from(number * Count);
    rows_.read(given, rows_.moved(start, number * Count), left);
    rows_.place(panel, M::seam, given, number == 0, left);
    panel.condense();
  }

  Rows<M> rows_;
  Index panels_;
  T* kept_;
};

template <class M, int Count>
__global__ void __launch_bounds__(March<M, Count>::threads)
    march_systems(const March<M, Count> march, std::int32_t* zero_pivot) {
  march.solve(zero_pivot);
}

}  // namespace solverbench::kernels
