// What the recorder has left in its folder.
#pragma once

#include <filesystem>
#include <map>

#include "core/value.hpp"
#include "trace/journal.hpp"

namespace solverbench {

struct RecordedCall {
  std::filesystem::path file;
  trace::Sample sample;

  /// The bytes of one of its arrays.
  std::string read(int array) const;
  /// Such as "heat.cu:41", or else the file of the program or library that made the call.
  std::string place() const;
};

/// The calls of one kind in one process.
struct RecordedKind {
  trace::Tally tally;
  std::vector<RecordedCall> samples;  ///< In the order of the calls.
  Index process = 0;

  const trace::CallKind& kind() const { return tally.kind; }
  /// On the GPU, in all the calls that ran. It is an estimate where only some were timed.
  double seconds() const;
  /// As the program spells it, such as "cusparseDgtsv2StridedBatch".
  std::string routine() const;
  /// Such as "4096 systems of 512 rows".
  std::string shape_text() const;
  /// The harness's solver that makes the same call.
  std::string solver() const;
  bool pivots() const;
};

struct Recording {
  std::vector<RecordedKind> kinds;  ///< From the costliest.
  Index uncounted = 0;
};

/// By MPI rank, which is −1 outside a job of several.
std::map<Index, Recording> read_recordings(const std::filesystem::path& folder);

}  // namespace solverbench
