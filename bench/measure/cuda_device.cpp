#include "bench/measure/device.hpp"
#include "core/errors.hpp"
#include "solvers/available.hpp"

#if SOLVERBENCH_HAS_CUDA
#include <library_types.h>

#include <bit>
#include <fstream>

#include "bench/measure/device_kernels.hpp"
#include "core/text.hpp"
#include "reports/sentences.hpp"
#include "solvers/cuda/runtime.hpp"
#include "solvers/module.hpp"

namespace solverbench {
namespace {

int current_number() {
  int number = 0;
  check(cudaGetDevice(&number), "cudaGetDevice");
  return number;
}

cudaDeviceProp current_properties() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, current_number()), "cudaGetDeviceProperties");
  return properties;
}

double rated_mhz(cudaDeviceAttr clock) {
  int kilohertz = 0;
  check(cudaDeviceGetAttribute(&kilohertz, clock, current_number()), "cudaDeviceGetAttribute");
  return kilohertz / 1000.0;
}

class CudaDevice final : public Device {
 public:
  CudaDevice() {
    check(cudaStreamCreateWithFlags(stream_.out(), cudaStreamNonBlocking), "cudaStreamCreate");
    check(cudaEventCreate(start_.out()), "cudaEventCreate");
    check(cudaEventCreate(stop_.out()), "cudaEventCreate");
    check(cudaMallocHost(released_.out(), sizeof(int)), "cudaMallocHost");
    check(cudaMallocHost(has_failed_.out(), launch::MemoryChecks::most * sizeof(int)),
          "cudaMallocHost");
    const cudaError_t status = launch::fill(evictor_.get(), evictor_bytes_, 0, stream_);
    if (status == cudaErrorNoKernelImageForDevice) {
      const cudaDeviceProp gpu = current_properties();
      throw CaseStopped(Status::skipped, missing_code_text(gpu.name, 10 * gpu.major + gpu.minor));
    }
    check(status, "filling a buffer");
  }

  /// Small buffers are used again, since cudaMalloc and cudaFree would be most of a small case.
  Buffer allocate(Index bytes) override {
    constexpr Index largest_spare = 1 << 20;
    if (bytes > largest_spare) return allocate_anew(bytes);
    const auto room = static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(bytes)));
    auto spare = spares_.extract(room);
    Buffer buffer = spare ? std::move(spare.mapped()) : allocate_anew(room);
    return {
        buffer.release(), [this, room](void* held) {
          cudaDeviceSynchronize();  // As cudaFree does. The next checked call reports a failure.
          spares_.emplace(room, Buffer(static_cast<std::byte*>(held), cudaFree));
        }};
  }

  static Buffer allocate_anew(Index bytes) {
    void* data = nullptr;
    const cudaError_t status = cudaMalloc(&data, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();  // Clears it, so that the next case is not blamed.
      throw CaseStopped(Status::skipped, fmt::format("needs {} more of GPU memory",
                                                     bytes_text(static_cast<double>(bytes))));
    }
    check(status, "cudaMalloc");
    return {static_cast<std::byte*>(data), cudaFree};
  }

  void copy(void* to, const void* from, Index bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "cudaMemcpyAsync");
  }

  void copy_box(void* to, const void* from, const Box& box) override {
    check(launch::copy_box(to, from, box, stream_), "transposing a grid");
  }

  std::span<std::byte> pinned() override {
    // Pinning is slow, and larger pieces move no faster.
    constexpr std::size_t bytes = std::size_t{1} << 26;
    if (pinned_ == nullptr) check(cudaMallocHost(pinned_.out(), bytes), "cudaMallocHost");
    return {static_cast<std::byte*>(static_cast<void*>(pinned_)), bytes};
  }

  void fill(void* to, Index bytes, Pattern pattern) override {
    check(launch::fill(to, bytes, pattern, stream_), "filling a buffer");
  }

  void scale(void* to, const void* from, Index bytes, const Factors& factors) override {
    check(launch::scale(to, from, bytes, factors, stream_), "scaling a buffer");
  }

  void negate(std::span<void* const> numbers, bool single) override {
    for (std::size_t done = 0; done < numbers.size(); done += launch::Addresses::most) {
      const std::span some =
          numbers.subspan(done, std::min(launch::Addresses::most, numbers.size() - done));
      launch::Addresses addresses{};
      std::ranges::copy(some, addresses.at);
      check(launch::negate(addresses, single, stream_), "negating a few numbers");
    }
  }

  Index bytes_in_use() override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    return static_cast<Index>(total - free);
  }

  std::optional<std::size_t> first_failed(const std::vector<MemoryCheck>& checks) override {
    constexpr std::size_t most = launch::MemoryChecks::most;
    const std::span has_failed(static_cast<int*>(static_cast<void*>(has_failed_)), most);
    for (std::size_t done = 0; done < checks.size(); done += most) {
      launch::MemoryChecks some{};
      std::copy_n(&checks[done], std::min(most, checks.size() - done), some.at);
      std::ranges::fill(has_failed, 0);
      check(launch::compare(some, has_failed.data(), stream_), "comparing buffers");
      finish();
      if (const auto first = std::ranges::find(has_failed, 1); first != has_failed.end())
        return done + (first - has_failed.begin());
    }
    return std::nullopt;
  }

  void finish() override {
    *released() = 1;
    check(cudaGetLastError(), "a kernel launch failed");
    check(cudaDeviceSynchronize(), "a kernel failed");
  }

  Nanoseconds time(const Work& work, Clock clock, Cache cache) override {
    // The stream waits until the whole sample is queued, so that it holds no time spent launching.
    *released() = clock == Clock::wall ? 1 : 0;
    const Index evicted = cache == Cache::cold ? evictor_bytes_ : 0;
    check(launch::read_and_wait(evictor_.get(), evicted, flag(), released(), stream_),
          "preparing the cache");
    if (clock == Clock::wall) {
      finish();
      return wall_time([&] {
        work();
        finish();
      });
    }
    check(cudaEventRecord(start_, stream_), "cudaEventRecord");
    work();
    check(cudaEventRecord(stop_, stream_), "cudaEventRecord");
    finish();
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_, stop_), "cudaEventElapsedTime");
    return std::llround(1e6 * milliseconds);
  }

  std::optional<double> measure_clock_mhz() override {
    constexpr Index cycles = 1'000'000;
    const auto count = [&] { check(launch::count_cycles(cycles, stream_), "counting cycles"); };
    const auto sample = [&] { return time(count, Clock::events, Cache::warm); };
    // The first may include loading the kernel.
    return std::round(1e3 * cycles / static_cast<double>(std::min(sample(), sample())));
  }

  void delay() override {
    *released() = 0;
    check(launch::hold(released(), stream_), "delaying the stream");
  }

  void* stream() override { return stream_; }

 private:
  int* flag() const { return reinterpret_cast<int*>(flag_.get()); }
  /// The stream can wait for it, and `finish` sets it.
  volatile int* released() const { return static_cast<int*>(static_cast<void*>(released_)); }

  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  Owned<cudaEvent_t, cudaEventDestroy> start_, stop_;
  Owned<void*, cudaFreeHost> released_, has_failed_, pinned_;
  std::multimap<Index, Buffer> spares_;  // By size.
  Index evictor_bytes_ = 5 * Index{current_properties().l2CacheSize};
  Buffer evictor_ = allocate(evictor_bytes_);
  Buffer flag_ = allocate(sizeof(int));
};

/// CUDA's calls give only the release of the toolkit that the driver supports.
std::string driver_version() {
  std::ifstream file("/proc/driver/nvidia/version");
  for (std::string word; file >> word;) {
    if (word.find_first_not_of("0123456789.") == std::string::npos) return word;
  }
  return "";
}

std::string cuda_release(cudaError_t (*query)(int*)) {
  int version = 0;
  check(query(&version), "asking CUDA's version");
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

void add_version(Machine& machine, const std::string& library, const char* module) {
  const auto get_property = reinterpret_cast<int (*)(libraryPropertyType, int*)>(
      find_in_module(module, (library + "GetProperty").c_str()));
  std::array<int, 3> parts{};
  for (const auto part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
    if (get_property == nullptr || get_property(part, &parts.at(part)) != 0) return;
  }
  machine.versions[library] = fmt::format("{}.{}.{}", parts[0], parts[1], parts[2]);
}

}  // namespace

std::unique_ptr<Device> make_cuda_device(int number, bool wraps) {
  int driver = 0;
  int count = 0;
  check(cudaDriverGetVersion(&driver), "cudaDriverGetVersion");
  if (driver == 0) throw CaseStopped(Status::skipped, "no GPU (there is no NVIDIA driver)");
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    throw CaseStopped(Status::skipped, fmt::format("no GPU ({})", cudaGetErrorString(status)));
  }
  if (number >= count && !wraps) {
    throw InputError(fmt::format("--device: the GPUs here are numbered 0 to {}", count - 1));
  }
  check(cudaSetDevice(number % count), "cudaSetDevice");
  return std::make_unique<CudaDevice>();
}

void describe_gpu(Machine& machine) {
  const cudaDeviceProp properties = current_properties();
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  machine.gpu = {.name = properties.name,
                 .compute_capability = fmt::format("{}.{}", properties.major, properties.minor),
                 .driver = driver_version(),
                 .memory_bytes = static_cast<Index>(total),
                 .free_bytes = static_cast<Index>(free),
                 .number = current_number(),
                 .clock_mhz = rated_mhz(cudaDevAttrClockRate),
                 .memory_clock_mhz = rated_mhz(cudaDevAttrMemoryClockRate)};
  machine.versions["cuda_driver"] = cuda_release(cudaDriverGetVersion);
  machine.versions["cuda_runtime"] = cuda_release(cudaRuntimeGetVersion);
  for (const char* library : {"cusparse", "cusolver", "cublas"})
    add_version(machine, library, "nvidia");
  add_version(machine, "cudss", "cudss");
}

}  // namespace solverbench

#else

namespace solverbench {

std::unique_ptr<Device> make_cuda_device(int /*number*/, bool /*wraps*/) {
  throw CaseStopped(Status::skipped,
                    "no GPU solvers (this build found no CUDA Toolkit; install 12.0 or later from "
                    "NVIDIA or with environment.yml, and then run `cmake -B build`)");
}

void describe_gpu(Machine& /*machine*/) {}

}  // namespace solverbench
#endif
