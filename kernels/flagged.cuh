// Values that are their own flags, so that one load both waits for a value and fetches it.
//
// Memory is filled with 0xFF beforehand. That is a NaN, and one that nobody posts. Each real number
// is a flag by itself, since a wider load may arrive in parts.
#pragma once

#include <type_traits>

#include "kernels/number.cuh"

namespace solverbench::kernels {

inline constexpr int unposted_byte = 0xFF;

/// `Count` values that are posted and awaited together.
template <class T, int Count>
struct Flagged : Pack<T, Count> {
  __device__ __forceinline__ static Flagged unposted() {
    Halves halves;
#pragma unroll
    for (unsigned& half : halves.at) half = ~0U;
    return same_bits<Flagged>(halves);
  }

  __device__ __forceinline__ bool is_posted() const {
    const auto halves = same_bits<Halves>(*this);
    bool all = true;
#pragma unroll
    for (int k = a_real - 1; k < half_count; k += a_real) all &= halves.at[k] != ~0U;
    return all;
  }

  /// With any NaN that would look unposted changed to another.
  __device__ __forceinline__ Flagged fit_to_post() const {
    auto halves = same_bits<Halves>(*this);
#pragma unroll
    for (int k = a_real - 1; k < half_count; k += a_real) halves.at[k] = min(halves.at[k], ~1U);
    return same_bits<Flagged>(halves);
  }

  template <Reach reach>
  __device__ __forceinline__ void post(Flagged* place) const {
    const auto words = same_bits<Words>(*this);
#pragma unroll
    for (int k = 0; k < word_count; ++k)
      store_relaxed<reach>(reinterpret_cast<Word*>(place) + k, words.at[k]);
  }

  template <Reach reach>
  __device__ __forceinline__ static Flagged peek(const Flagged* place) {
    Words words;
#pragma unroll
    for (int k = 0; k < word_count; ++k)
      words.at[k] = load_relaxed<reach>(reinterpret_cast<const Word*>(place) + k);
    return same_bits<Flagged>(words);
  }

 private:
  static constexpr int bytes = sizeof(T) * Count;
  /// In units of 32 bits, of which the last of each real number holds its exponent.
  static constexpr int half_count = bytes / 4, a_real = sizeof(T) / (is_complex<T> ? 8 : 4);
  using Halves = Pack<unsigned, half_count>;
  using Word = std::conditional_t<bytes == 4, int, std::conditional_t<bytes == 8, Index, TwoWords>>;
  static constexpr int word_count = bytes / sizeof(Word);
  using Words = Pack<Word, word_count>;
};

}  // namespace solverbench::kernels
