// How much work a sparse factorisation would be. Each test stops once its budget is spent.
#pragma once

#include "core/description.hpp"

namespace solverbench {

bool fill_in_is_within(const Csr& pattern, const FillInLimit& limit);

/// Whether Eigen's LU would take seconds at most.
bool factors_quickly(const Csr& pattern, Index operations = Index{1} << 31);

}  // namespace solverbench
