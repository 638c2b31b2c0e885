// Brings a stored case up to what this release writes.
#pragma once

#include "reports/json.hpp"

namespace solverbench {

/// The first release kept a case's options and its problem's family only inside their names.
void migrate_case(Parsed& stored);

}  // namespace solverbench
