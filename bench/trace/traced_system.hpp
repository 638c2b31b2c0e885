// A recorded call as a system for the judge.
#pragma once

#include "bench/plan/user_system.hpp"
#include "bench/trace/recording.hpp"

namespace solverbench {

struct TracedSystem {
  Sources sources;
  Selection selection;  ///< The flags that go with them.
};

/// Throws InputError for indices that lie outside the matrix.
TracedSystem system_of(const trace::CallKind& kind, const RecordedCall& call);

/// Writes A, b and x into the folder. Returns the selection, with the names of their files.
Selection save_system(const TracedSystem& system, const std::filesystem::path& folder);

/// The arguments with which `bench check` judges what has been saved. Without the first word and
/// the last, a run takes them.
std::string check_arguments(const Selection& saved, const std::filesystem::path& folder);

}  // namespace solverbench
