// Times one kind of banded kernel for tune_kernels.py, which defines KIND and perhaps SIZES.
//
// It prints the architecture, the sizes, and the table's tuning for each layout. Then it answers
// each line "interleaved weak n tuning…" with the time over the memory-bandwidth limit.
#include <array>
#include <bit>
#include <chrono>
#include <iostream>
#include <memory>
#include <tuple>
#include <vector>

#include "kernels/banded/passes.cuh"

#ifndef KIND
#define KIND 3, Pivots::no, Matrix::own, Type::f64
#endif

namespace solverbench::kernels {

constexpr Kind kind{KIND};
using T = std::tuple_element_t<static_cast<int>(kind.type),
                               std::tuple<float, double, Complex<float>, Complex<double>>>;
constexpr Pivoting pivoting = kind.pivots == Pivots::yes ? Pivoting::always : Pivoting::never;
using M = Method<T, kind.diagonals / 2, pivoting, kind.matrix == Matrix::shared>;

#ifdef SIZES
template <>
inline constexpr Sizes sizes_of<M>{SIZES, sizes_for(kind).march_rows,
                                   sizes_for(kind).staged_panels};
#endif

namespace {

/// Far more than a cache holds.
constexpr Index unknowns = Index{1} << 24;
using Fields = std::array<int, sizeof(Tuning) / sizeof(int)>;
using Array = std::unique_ptr<void, decltype(&release)>;

Array make_array(Index values) { return {allocate(values * Index{sizeof(T)}), release}; }

__global__ void fill(T* array, float middle, float spread, unsigned seed) {
  const unsigned place = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned bits = (place + seed * 40503U) * 2654435761U;
  bits = (bits ^ bits >> 15) * 2246822519U;
  array[place] = one<T>() * (middle + spread * (static_cast<float>(bits) * 0x1p-31F - 1));
}

Array filled(float middle, float spread, unsigned seed) {
  Array array = make_array(unknowns);
  launch(fill, {unknowns / 256, 256}, nullptr, static_cast<T*>(array.get()), middle, spread, seed);
  return array;
}

/// Strongly dominant; or differences of second or fourth order, in which nothing decays.
std::vector<Array> make_diagonals(bool is_weak) {
  const auto differences =
      M::width == 1 ? std::vector<float>{-1, 2, -1} : std::vector<float>{1, -4, 6, -4, 1};
  std::vector<Array> diagonals;
  for (int k = 0; k < kind.diagonals; ++k) {
    const float middle = k == M::width ? kind.diagonals + 0.5F : 0;
    diagonals.push_back(is_weak ? filled(differences[k], 0, 0) : filled(middle, 1, k + 1));
  }
  return diagonals;
}

__global__ void copy(const TwoWords* from, TwoWords* to) {
  const unsigned place = blockIdx.x * blockDim.x + threadIdx.x;
  to[place] = from[place];
}

/// The mean of a few runs in a row. `array` is any on the device.
template <class Work>
double seconds(const Array& array, const Work& work) {
  const auto now_idle = [&] {
    T value{};
    download(&value, array.get(), sizeof value, nullptr);
    return std::chrono::steady_clock::now();
  };
  constexpr int runs = 4;
  const auto start = now_idle();
  for (int run = 0; run < runs; ++run) work();
  return std::chrono::duration<double>(now_idle() - start).count() / runs;
}

void print_table() {
  const int architecture = capacity_for(fill).architecture;
  constexpr Sizes sizes = sizes_of<M>;
  std::cout << architecture << ' ' << sizes.rows << ' ' << sizes.most_threads << ' '
            << sizes.march_rows << ' ' << sizes.staged_panels << '\n';
  for (const bool interleaved : {false, true}) {
    for (const int field : std::bit_cast<Fields>(tuning_for(architecture, kind, interleaved)))
      std::cout << field << ' ';
    std::cout << std::endl;
  }
}

void answer_questions() {
  const std::array matrices{make_diagonals(false), make_diagonals(true)};
  const Array b = filled(0, 1, 0);
  const Array x = make_array(unknowns);
  constexpr Index room = 8 * unknowns;
  const Array workspace = make_array(room);
  constexpr Index half = room / 2 * sizeof(T) / sizeof(TwoWords);
  auto* const halves = static_cast<TwoWords*>(workspace.get());
  const auto copy_half = [&] { launch(copy, {half / 256, 256}, nullptr, halves, halves + half); };
  copy_half();  // The first launch of a kernel loads it.
  const double each_word = seconds(x, copy_half) / room;
  bool interleaved = false;
  bool is_weak = false;
  for (Index n = 0; std::cin >> interleaved >> is_weak >> n;) {
    Fields fields{};
    for (int& field : fields) std::cin >> field;
    const auto tuning = std::bit_cast<Tuning>(fields);
    // Interleaved rows begin on a line of the cache, as they do in most programs.
    const Index count = unknowns / n < 32 ? unknowns / n : unknowns / n / 32 * 32;
    const solverbench_strides strides{interleaved ? count : 1, interleaved ? 1 : n};
    BandedJob job{{.lower = M::width,
                   .upper = M::width,
                   .n = n,
                   .inner = count,
                   .outer = 1,
                   .matrix = M::shared ? solverbench_strides{1} : strides,
                   .b = b.get(),
                   .x = x.get(),
                   .vectors = strides}};
    for (int k = 0; k < kind.diagonals; ++k)
      job.systems.diagonals[k] = matrices.at(is_weak ? 1 : 0)[k].get();
    job.workspace = workspace.get();
    job.on_trial = &tuning;
    require_argument(run_kind<M>(job) <= room, "the workspace is too small");
    job.launches = true;
    const auto words = static_cast<double>(n * count * (M::shared ? 2 : kind.diagonals + 2));
    std::cout << seconds(x, [&] { run_kind<M>(job); }) / (words * each_word) << std::endl;
  }
}

}  // namespace
}  // namespace solverbench::kernels

int main() {
  using namespace solverbench::kernels;
  const int status = status_of([] {
    print_table();
    answer_questions();
  });
  if (status == 0) return 0;
  std::cerr << "tune_kernels: CUDA returned error " << status << ". It needs an NVIDIA GPU.\n";
  return 1;
}
