// Keeps systems that have been parsed, so that a run parses each file once and all its workers see
// the same numbers.
#pragma once

#include <cstdio>
#include <memory>

#include "files/system_numbers.hpp"

namespace solverbench {

/// A nameless file in the temporary folder, since a whole folder of matrices may not fit in memory.
class SystemStore {
 public:
  /// The place holds in any process of this user's, while the store lasts. Throws InputError.
  StorePlace add(const SystemNumbers& numbers);

 private:
  void write(const void* data, std::size_t bytes);
  [[noreturn]] static void fail();

  std::shared_ptr<std::FILE> file_;
};

/// Empty for a key that names no file.
SystemNumbers read_stored(const StorePlace& place);

}  // namespace solverbench
