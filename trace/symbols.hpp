// The real libraries, behind this one.
#pragma once

#include <atomic>

namespace solverbench::trace {

/// A function of cuSPARSE, cuSOLVER or the driver, if the program has loaded one that has it.
void* find_real(const char* name);

/// Calls a function of those libraries that returns a status, which is 1 if there is none.
#define CALL_REAL(name, ...)                                                           \
  [](auto... arguments) {                                                              \
    static std::atomic<void*> found;                                                   \
    if (found == nullptr) found = find_real(name);                                     \
    const auto real = reinterpret_cast<int (*)(decltype(arguments)...)>(found.load()); \
    return real != nullptr ? real(arguments...) : 1;                                   \
  }(__VA_ARGS__)

}  // namespace solverbench::trace
