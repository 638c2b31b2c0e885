// Turns systems into lanes, and back.
#pragma once

#include <algorithm>
#include <cstring>
#include <utility>

#include "kernels/host/lanes.hpp"

namespace solverbench::kernels::host {

/// Transposes a square with sides of 16 bytes in registers. `from(k)` and `to(k)` are its rows.
template <class T>
[[gnu::always_inline]] inline void transpose_square(const auto& from, const auto& to) {
  constexpr int side = 16 / sizeof(T);
  using Floats [[gnu::vector_size(16)]] = float;
  using Doubles [[gnu::vector_size(16)]] = double;
  using Vector = std::conditional_t<side == 4, Floats, Doubles>;
  std::array<Vector, side> rows{};
  UNROLLED for (int k = 0; k < side; ++k) std::memcpy(&rows[k], from(k), sizeof(Vector));
  UNROLLED for (int round = 1; round < side; round *= 2) {
    const std::array<Vector, side> before = rows;
    UNROLLED for (int k = 0; k < side; k += 2) {
      const Vector a = before[k / 2];
      const Vector b = before[(k + side) / 2];
      if constexpr (side == 4) {
        rows[k] = Vector{a[0], b[0], a[1], b[1]};
        rows[k + 1] = Vector{a[2], b[2], a[3], b[3]};
      } else if constexpr (side == 2) {
        rows[k] = Vector{a[0], b[0]};
        rows[k + 1] = Vector{a[1], b[1]};
      }
    }
  }
  UNROLLED for (int k = 0; k < side; ++k) {
    std::memcpy(static_cast<void*>(to(k)), &rows[k], sizeof(Vector));
  }
}

/// Systems whose lanes fill a cache line, which is enough to hide the latency of a division. With
/// fewer systems, the last one fills the other lanes too.
template <class T>
class Group {
 public:
  static constexpr Index size = line<T>;
  /// The rows to move at a time: few enough to stay in L1, while the next ones are prefetched.
  static constexpr Index block_rows = 128;
  using Block = std::array<T, block_rows * size>;

  Group(Index count, Index row_stride, const auto& start_of_lane) : row_stride_(row_stride) {
    for (Index lane = 0; lane < size; ++lane)
      starts_[lane] = start_of_lane(std::min(lane, count - 1));
  }

  Index row_stride() const { return row_stride_; }
  Index start(Index lane) const { return starts_[lane]; }

  /// Row i of the systems goes to `lanes + i·pitch`.
  void gather(const T* systems, Index rows, T* lanes, Index pitch = size) const {
    move([](auto own, auto lane) { return std::pair(own, lane); }, systems, rows, lanes, pitch,
         rows_ahead(rows));
  }
  /// For a sweep that goes upwards.
  void scatter(T* systems, Index rows, const T* lanes, Index pitch) const {
    move([](auto own, auto lane) { return std::pair(lane, own); }, systems, rows, lanes, pitch,
         -block_rows);
  }

 private:
  /// After short systems comes the next group.
  Index rows_ahead(Index rows) const {
    const Index apart = starts_[1] - starts_[0];
    return apart <= block_rows ? size * apart : std::max(rows, block_rows);
  }

  void move(auto from_and_to, auto* systems, Index rows, auto* lanes, Index pitch,
            Index ahead) const {
    constexpr Index side = 16 / sizeof(T);
    for (Index lane = 0; lane < size; lane += side) {
      std::array<decltype(systems), side> own{};
      UNROLLED for (int k = 0; k < side; ++k) own[k] = systems + starts_[lane + k];
      Index row = 0;
      for (; row_stride_ == 1 && row + side <= rows; row += side) {
        if (row % line<T> == 0) {
          UNROLLED for (int k = 0; k < side; ++k) prefetch(own[k] + row + ahead);
        }
        const auto [from, to] =
            from_and_to([&](int k) { return own[k] + row; },
                        [&](int k) { return lanes + (row + k) * pitch + lane; });
        transpose_square<T>(from, to);
      }
      for (; row < rows; ++row) {
        for (int k = 0; k < side; ++k) {
          const auto [from, to] =
              from_and_to(own[k] + row * row_stride_, lanes + row * pitch + lane + k);
          *to = *from;
        }
      }
    }
  }

  Index row_stride_;
  std::array<Index, size> starts_{};
};

/// A block of each diagonal as lanes. It lasts until the thread's next call.
template <int K, class T>
Diagonals<T, K> gather_block(const Group<T>& group, Diagonals<T, K> diagonals, Index rows,
                             const Lanes<T>* shifts = nullptr) {
  alignas(64) thread_local std::array<typename Group<T>::Block, 2 * K + 1> blocks;
  for (int k = 0; k <= 2 * K; ++k) {
    group.gather(diagonals[k], rows, blocks[k].data());
    diagonals[k] = blocks[k].data();
  }
  for (Index row = 0; shifts != nullptr && row < rows; ++row) {
    for (Index lane = 0; lane < line<T>; ++lane) blocks[K][row * line<T> + lane] += (*shifts)[lane];
  }
  return diagonals;
}

}  // namespace solverbench::kernels::host
