// Ways of calling a routine that give a wrong answer or waste time, and what to do instead.
#pragma once

#include "bench/trace/traced_system.hpp"
#include "core/record.hpp"

namespace solverbench {

/// Sentences on a wrong solve, where the way of calling explains it; otherwise nothing.
std::string remedy_for(const Recording& recording, const RecordedKind& kind,
                       const RecordedCall& call, const Record& judged);

/// How many calls in a row could be one batch, or 0.
Index loop_length(const RecordedKind& kind);

/// Whether every sampled batch has one matrix, repeated for each system.
bool repeats_one_matrix(const RecordedKind& kind);

/// Those that show in the calls of a kind, whatever their verdicts.
std::vector<std::string> misuses_of(const Recording& recording, const RecordedKind& kind);

}  // namespace solverbench
