#pragma once

#include <stdexcept>
#include <string>

#include "core/verdict.hpp"

namespace solverbench {

/// Bad usage or input. It ends the program with status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Ends one case with a verdict, and the run goes on.
class CaseStopped : public std::runtime_error {
 public:
  explicit CaseStopped(Verdict verdict)
      : std::runtime_error(verdict.facts.message), verdict(std::move(verdict)) {}
  CaseStopped(Status status, std::string message)
      : CaseStopped(stopped(status, std::move(message))) {}

  Verdict verdict;
};

}  // namespace solverbench
