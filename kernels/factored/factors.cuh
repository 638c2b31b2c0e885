// The LU factors of one shared matrix, cut into the parts that threads take.
//
// A solve is two recurrences, down the rows and up again. What enters a part from the one before is
// its carry: the last `Width` values. The matrix is padded to whole parts with rows that repeat its
// last unknowns, so that those end up in a known place.
//
// A periodic matrix is its band B and its corners C, which touch only the 2·Width unknowns at the
// ends. With B·y = b and the spikes Z = B⁻¹·C, x = y − Z·e, where (I + Z at the ends)·e = y there.
#pragma once

#include "kernels/number.cuh"

namespace solverbench::kernels {

enum Direction { down, up };

struct alignas(16) Seal {
  unsigned low, high;

  __device__ bool operator==(const Seal& other) const {
    return low == other.low && high == other.high;
  }
};

template <class T, int Width>
class Factors {
 public:
  static constexpr int rows = 128 / sizeof(T), ends = 2 * Width;
  using Values = T[rows];
  using Carry = T[Width];

  struct alignas(16) Head {
    T ring[ends][ends];  ///< The LU factors of I + Z, with the pivots' reciprocals.
    std::int32_t finding;
    /// By direction: whether some part enlarges what passes through it. A carry from `transfer`
    /// then differs too much from the value that it stands for, and would leave a large residual.
    std::int32_t amplifies[2];
    /// By direction: the most parts through which a carry stays above a rounding error.
    std::int32_t reach[2];
    std::int32_t needs_pivoting;  ///< The factors grew, or the matrix may be singular.
  };

  struct alignas(16) Part {
    T inverse[rows];  ///< Of the pivots.
    /// By direction: L's and U's entries over the pivot, from the farthest to the nearest.
    T beside[2][rows][Width];
    /// By direction: what the carry that leaves loses for each value of the one that enters.
    T transfer[2][Width][Width];

    /// Takes the carry through the part. Only if `Keeps` do the values get the results.
    template <Direction To, bool Keeps>
    __device__ __forceinline__ void run(Values& values, Carry& carry) const {
#pragma unroll
      for (int step = 0; step < rows; ++step) {
        const int i = To == down ? step : rows - 1 - step;
        T sum = values[i];
#pragma unroll
        for (int k = 0; k < Width; ++k) sum = less_product(sum, beside[To][i][k], carry[k]);
#pragma unroll
        for (int k = 0; k < Width; ++k) carry[k] = k + 1 < Width ? carry[k + 1] : sum;
        if (Keeps) values[i] = sum;
      }
    }
  };

  struct alignas(16) Spikes {
    T of_end[ends][rows];
    char padding[16];  ///< It puts neighbouring parts in different banks.
  };

  using Word = Pack<std::int32_t, 4>;

  Factors(void* memory, int parts, bool periodic)
      : memory_(memory),
        parts_(parts),
        words_((sizeof(Head) + parts * (sizeof(Part) + (periodic ? sizeof(Spikes) : 0))) /
               sizeof(Word)),
        periodic_(periodic) {}

  __host__ __device__ int parts() const { return parts_; }
  __device__ bool is_periodic() const { return periodic_; }
  __host__ __device__ int words() const { return words_; }
  __device__ Word& word(int number) const { return static_cast<Word*>(memory_)[number]; }
  /// It follows the words.
  __device__ Seal& seal() const { return reinterpret_cast<Seal&>(word(words())); }
  __host__ __device__ Index bytes() const { return words() * sizeof(Word) + sizeof(Seal); }
  /// Those of several matrices lie one after another.
  __device__ Factors of_matrix(Index number) const {
    return at(static_cast<char*>(memory_) + number * bytes());
  }
  __device__ Factors in_shared_memory() const { return at(shared_memory<Word>()); }

  __device__ Head& head() const { return *static_cast<Head*>(memory_); }
  __device__ Part& part(int number) const { return reinterpret_cast<Part*>(&head() + 1)[number]; }
  __device__ Spikes& spikes(int number) const {
    return reinterpret_cast<Spikes*>(&part(parts_))[number];
  }

 private:
  __device__ Factors at(void* memory) const {
    Factors moved = *this;
    moved.memory_ = memory;
    return moved;
  }

  void* memory_;
  int parts_, words_;
  bool periodic_;
};

}  // namespace solverbench::kernels
