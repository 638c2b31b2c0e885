#pragma once

#include "core/known_fault.hpp"

namespace solverbench {

/// Of every solver that uses QR without scaling the rows first.
inline KnownFault qr_loses_small_rows(Versions versions) {
  return {"QR does not scale the rows, so it loses those that are much smaller than the others",
          std::move(versions),
          [](const ProblemKey&, const Traits& traits) {
            return traits.uneven_rows || !traits.dominant;
          },
          [](const ProblemKey&, const Verdict& verdict) {
            return verdict.symptom == Symptom::inaccurate_row ||
                   verdict.symptom == Symptom::no_correct_digit;
          }};
}

}  // namespace solverbench
