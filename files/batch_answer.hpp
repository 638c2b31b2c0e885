// The answer to a batch of diagonals, from a file of any format.
#pragma once

#include "files/diagonals_file.hpp"
#include "files/source.hpp"

namespace solverbench {

struct BatchAnswer {
  Values x;                       ///< One system after another.
  std::optional<ValueType> type;  ///< Where the file fixes the precision.
  std::vector<std::string> notes;
  bool may_be_rounded = false;  ///< It is text.
};

/// x for the file's batch, in its layout. Raw binary is in `type`. Throws InputError.
BatchAnswer read_batch_answer(const Source& source, const DiagonalsFile& file, ValueType type);

}  // namespace solverbench
