// NumPy's .npy files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/value.hpp"

namespace solverbench {

struct NpyArray {
  std::vector<Index> shape;
  Values numbers;  ///< With the last axis varying fastest, whatever the file's order.
  std::optional<ValueType> type;  ///< None for integers, which become doubles.

  /// As NumPy prints it, such as "(4, 8)".
  std::string shape_text() const;
};

/// Throws InputError.
NpyArray read_npy(const std::string& path);

/// The array must have a type. Throws InputError.
void write_npy(const std::string& path, const NpyArray& array);

}  // namespace solverbench
