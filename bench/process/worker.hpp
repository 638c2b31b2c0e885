// The process that touches the GPU and calls solvers.
#pragma once

#include "solvers/plugin/plugin.hpp"

namespace solverbench {

inline constexpr const char* worker_flag = "--worker";
inline constexpr int worker_socket = 3;

/// Gives the solvers of a plug-in in Python, where the worker runs inside an interpreter.
using PythonLoader = std::function<std::vector<LoadedSolver>(const std::string& path)>;

/// Answers the supervisor's requests until it goes. Returns the exit status.
int serve(const Catalog& catalog, const PythonLoader& load_python = {});

}  // namespace solverbench
