// What the recorder does around one call.
#pragma once

#include "trace/journal.hpp"

namespace solverbench::trace {

/// In the GPU's memory: `count` runs of `bytes`, which begin `pitch` bytes apart.
struct Span {
  const void* first = nullptr;
  std::int64_t bytes = 0, count = 1, pitch = 0;
};

struct Call {
  CallKind kind;
  void* stream = nullptr;
  Sample sample;
  /// The recorder works out the sizes of b, x and the diagonals from the sample's strides.
  std::array<Span, array_count> arrays;
  Obstacle obstacle = Obstacle::none;
  const void* alpha = nullptr;
  bool alpha_is_on_gpu = false;
  const int* singularity = nullptr;
};

struct Schedule;

/// Counts a call, and may time it and copy its arrays. It is made just before the real call.
class Observation {
 public:
  Observation(Call& call, const void* caller);
  Observation(const Observation&) = delete;
  Observation& operator=(const Observation&) = delete;
  ~Observation();

  void finish(int status);

 private:
  bool is_due_for_sample() const;
  void begin_sample(const void* caller);
  void end_sample();
  void start_clock();
  void read_clock();

  Call& call_;
  Tally* tally_ = nullptr;
  Schedule* schedule_ = nullptr;  // Null unless this call may be timed and copied.
  int capture_mode_ = 2;          // Relaxed, so that another thread's capture survives our queries.
  int file_ = -1;
  bool is_timed_ = false;
  double cost_s_ = 0;
};

}  // namespace solverbench::trace
