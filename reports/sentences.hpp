// Where verdicts, notes and cautions become words.
#pragma once

#include <string>
#include <vector>

#include "core/problem.hpp"
#include "core/verdict.hpp"

namespace solverbench {

/// The cause and then the symptom; empty for a pass.
std::string reason_text(const Verdict& verdict, const ProblemKey& key);

std::vector<std::string> notes_text(const std::vector<Note>& notes, const ProblemKey& key);

/// "only 2 correct digits", for a forward error.
std::string correct_digits_text(double forward_error);

std::string caution_text(Caution caution);

/// For a build with no code for that GPU. Compute capability 8.6 is the architecture 86.
std::string missing_code_text(std::string_view gpu, int architecture);

}  // namespace solverbench
