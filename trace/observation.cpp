#include "trace/observation.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <utility>

#include "trace/process_log.hpp"
#include "trace/sample_file.hpp"
#include "trace/symbols.hpp"

namespace solverbench::trace {
namespace {

constexpr std::int64_t largest_sample = 1L << 30, most_on_disk = 4L << 30;
/// Of each array of a band, in the first sample of a kind and in the later ones.
constexpr std::int64_t first_array_bytes = largest_sample / array_count,
                       later_array_bytes = 1 << 20;
constexpr std::int64_t most_kept = 16;

bool is_capturing(void* stream) {
  int status = 0;
  return CALL_REAL("cuStreamIsCapturing", stream, &status) != 0 || status != 0;
}

void exchange_capture_mode(int& mode) { CALL_REAL("cuThreadExchangeStreamCaptureMode", &mode); }

std::int64_t extended(Run& run, const void* x) {
  const std::uintptr_t step = reinterpret_cast<std::uintptr_t>(x) - run.last;
  run = {run.last + step, step, step == 0 ? 1 : step == run.step ? run.length + 1 : 2};
  return run.length;
}

std::string path_of(const Sample& sample, const std::string& slot) {
  return ProcessLog::get()->stem + '.' + std::to_string(sample.tally) + '.' + slot;
}

void note_caller(Sample& sample, const void* caller) {
  Dl_info symbol{};
  link_map* object = nullptr;
  if (dladdr1(caller, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0) return;
  sample.caller_address = reinterpret_cast<std::uintptr_t>(caller) - object->l_addr - 1;
  const std::size_t room = sample.caller_file.size() - 1;
  if (*object->l_name != 0 || readlink("/proc/self/exe", sample.caller_file.data(), room) < 0)
    std::strncpy(sample.caller_file.data(), object->l_name, room);
}

}  // namespace

Observation::Observation(Call& call, const void* caller) : call_(call) {
  ProcessLog* const log = ProcessLog::get();
  if (log == nullptr) return;
  const bool is_captured = is_capturing(call.stream);
  {
    const std::lock_guard hold(log->lock);
    const std::int64_t place = call.sample.tally = log->place_of(call.kind);
    if (place < 0) {
      ++log->journal->uncounted;
      return;
    }
    tally_ = &log->journal->tallies[place];
    call.sample.call = ++tally_->calls;
    tally_->captured += is_captured ? 1 : 0;
    tally_->longest_run =
        std::max(tally_->longest_run, extended(log->runs[place], call.arrays[x].first));
    if (is_captured || log->schedules[place].is_busy) return;
    schedule_ = &log->schedules[place];
    schedule_->is_busy = true;
  }
  exchange_capture_mode(capture_mode_);
  if (call.obstacle != Obstacle::none) {
    tally_->obstacle = call.obstacle;
  } else if (is_due_for_sample()) {
    begin_sample(caller);
  }
  start_clock();
  exchange_capture_mode(capture_mode_);
}

Observation::~Observation() {
  if (file_ >= 0) close(file_);
  if (schedule_ == nullptr) return;
  ProcessLog& log = *ProcessLog::get();
  const std::lock_guard hold(log.lock);
  schedule_->is_busy = false;
  if (cost_s_ > 0 && schedule_->samples != 1) log.spent_s += cost_s_;
}

/// The first call of each kind is, and after that copying may take a fixed share of the run.
bool Observation::is_due_for_sample() const {
  constexpr double allowance_s = 0.05, share = 0.01;
  const CallKind& kind = call_.kind;
  if (kind.n < 1 || kind.columns < 1 || tally_->obstacle == Obstacle::too_large) return false;
  ProcessLog& log = *ProcessLog::get();
  const std::lock_guard hold(log.lock);
  const bool is_first =
      schedule_->samples == 0 && tally_->obstacle == Obstacle::none && tally_->failed == 0;
  return is_first || log.spent_s <= allowance_s + share * (seconds_now() - log.began_s);
}

void Observation::begin_sample(const void* caller) {
  Sample& sample = call_.sample;
  const std::int64_t number = schedule_->samples;
  const std::int64_t bytes = choose_spans(
      call_, number == 0 ? first_array_bytes : later_array_bytes, number == 0 ? 1 : number);
  Obstacle obstacle = bytes > largest_sample ? Obstacle::too_large : Obstacle::none;
  // A kind's room is set aside at its first sample, and holds all that it will keep.
  if (number == 0 && obstacle == Obstacle::none) {
    ProcessLog& log = *ProcessLog::get();
    const std::lock_guard hold(log.lock);
    const std::int64_t later =
        is_banded(call_.kind.routine) && call_.kind.columns > 1
            ? std::min(bytes, array_count * std::max(later_array_bytes, bytes / sample.columns))
            : bytes;
    schedule_->most_kept = std::clamp<std::int64_t>(largest_sample / 4 / (later + 1), 1, most_kept);
    const std::int64_t room = bytes + (schedule_->most_kept + 1) * later;
    if (log.bytes_on_disk + room > most_on_disk)
      obstacle = Obstacle::no_room;
    else
      log.bytes_on_disk += room;
  }
  if (obstacle == Obstacle::none) {
    CALL_REAL("cuStreamSynchronize", call_.stream);  // The program's own work is no cost of ours.
    const double began_s = seconds_now();
    note_caller(sample, caller);
    file_ = open(path_of(sample, "open").c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file_ < 0 || lseek(file_, sizeof sample, SEEK_SET) < 0) obstacle = Obstacle::no_room;
    for (int k = 0; k < x && obstacle == Obstacle::none; ++k)
      obstacle = append_array(file_, call_.arrays[k], call_.stream);
    const std::int64_t size = bytes_of_value(call_.kind.type);
    if (call_.alpha != nullptr && !call_.alpha_is_on_gpu)
      std::memcpy(sample.alpha.data(), call_.alpha, size);
    if (call_.alpha_is_on_gpu &&
        !read_from_gpu(sample.alpha.data(), call_.alpha, size, call_.stream))
      obstacle = Obstacle::unreadable;
    cost_s_ = seconds_now() - began_s;
  }
  if (obstacle == Obstacle::none) return;
  tally_->obstacle = obstacle;
  if (file_ >= 0) close(std::exchange(file_, -1));
}

void Observation::end_sample() {
  Sample& sample = call_.sample;
  CALL_REAL("cuStreamSynchronize", call_.stream);
  const double began_s = seconds_now();
  if (call_.singularity != nullptr) sample.singularity = *call_.singularity;
  Obstacle obstacle = append_array(file_, call_.arrays[x], call_.stream);
  if (obstacle == Obstacle::none && pwrite(file_, &sample, sizeof sample, 0) != sizeof sample)
    obstacle = Obstacle::no_room;
  if (obstacle == Obstacle::none) {
    const auto kept_path = [&](std::int64_t number) {
      return path_of(sample, std::to_string(number) + sample_suffix);
    };
    const std::int64_t number = schedule_->samples++;
    // Every other kept sample makes way, so that they stay spread over the whole run.
    if (std::int64_t& every = schedule_->kept_every; number == every * schedule_->most_kept) {
      for (std::int64_t old = every; old < number; old += 2 * every) unlink(kept_path(old).c_str());
      every *= 2;
    }
    const bool is_kept = number % schedule_->kept_every == 0;
    std::rename(path_of(sample, "open").c_str(), kept_path(is_kept ? number : -1).c_str());
  } else {
    tally_->obstacle = obstacle;
  }
  cost_s_ += seconds_now() - began_s;
}

/// Events would slow a loop of short calls, so only some of those are timed.
void Observation::start_clock() {
  constexpr std::int64_t timed_every = 32;
  constexpr double long_s = 1e-3;
  const std::int64_t number = call_.sample.call;
  if (number > 8 && number % timed_every != 0 &&
      tally_->timed_s < long_s * static_cast<double>(tally_->timed))
    return;
  unsigned long long context = 0;
  if (CALL_REAL("cuCtxGetId", nullptr, &context) != 0) return;
  if (schedule_->stop == nullptr || context != schedule_->context) {
    // Events of another context may no longer exist, so they are not destroyed. Two are lost for a
    // context that takes over a kind, which it does only while few calls have been seen.
    if (schedule_->stop != nullptr && number > timed_every) return;
    schedule_->stop = nullptr;
    schedule_->call_on_clock = 0;
    if (CALL_REAL("cuEventCreate", &schedule_->start, 0U) != 0 ||
        CALL_REAL("cuEventCreate", &schedule_->stop, 0U) != 0)
      return;
    schedule_->context = context;
  }
  read_clock();
  is_timed_ = schedule_->call_on_clock == 0 &&
              CALL_REAL("cuEventRecord", schedule_->start, call_.stream) == 0;
}

/// It never waits.
void Observation::read_clock() {
  float milliseconds = 0;
  if (schedule_->call_on_clock == 0 ||
      CALL_REAL("cuEventElapsedTime", &milliseconds, schedule_->start, schedule_->stop) != 0)
    return;
  const bool is_first = std::exchange(schedule_->call_on_clock, 0) == 1;
  (is_first ? tally_->first_s : tally_->timed_s) += milliseconds / 1e3;
  tally_->timed += is_first ? 0 : 1;
}

void Observation::finish(int status) {
  if (tally_ != nullptr && status != 0) {
    const std::lock_guard hold(ProcessLog::get()->lock);
    ++tally_->failed;
    tally_->last_status = status;
  }
  if (status != 0 || (!is_timed_ && file_ < 0)) return;
  exchange_capture_mode(capture_mode_);
  if (is_timed_ && CALL_REAL("cuEventRecord", schedule_->stop, call_.stream) == 0)
    schedule_->call_on_clock = call_.sample.call;
  if (file_ >= 0) end_sample();
  if (file_ >= 0 && is_timed_) read_clock();
  exchange_capture_mode(capture_mode_);
}

}  // namespace solverbench::trace
