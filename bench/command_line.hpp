#pragma once

#include "core/description.hpp"

namespace solverbench {

/// The whole of the `bench` command, over the given solvers. Returns its exit status.
int run_command_line(int argc, char** argv, const Catalog& catalog);

struct CheckOptions;
/// The flags of `bench check`. Throws InputError.
CheckOptions parse_check_flags(const std::vector<std::string>& words);

}  // namespace solverbench
