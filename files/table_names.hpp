// What the names in a table's heading say of its columns. Each function throws InputError.
#pragma once

#include "core/band.hpp"
#include "files/number_table.hpp"

namespace solverbench {

/// Those named index, i, row and the like, or nothing at all as pandas leaves it.
void drop_named_indices(NumberTable& table);

/// Columns such as re and im, or d_re and d_im, become one.
void join_named_parts(NumberTable& table);

/// Puts the band's diagonals in order from the lowest, and then b.
void order_named_diagonals(NumberTable& table, const Band& band);

}  // namespace solverbench
