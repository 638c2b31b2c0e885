#include "files/diagonals_file.hpp"

#include <fmt/format.h>

#include <utility>

namespace solverbench {
namespace {

/// Whether the diagonal has zeros at the end that lies inside the matrix, and not at the other.
bool is_padded_at_wrong_end(const DiagonalsFile& file, Index array, Index offset) {
  const Index n = file.shape.n;
  if (std::abs(offset) >= n || count_nonzero_ends(file, array) == 0) return false;
  for (Index system = 0; system < file.shape.batch; ++system) {
    for (Index k = 0; k < std::abs(offset); ++k) {
      const Complex value = file.at(array, system, offset > 0 ? k : n - 1 - k);
      if (value != 0.0 && is_finite(value)) return false;
    }
  }
  return true;
}

}  // namespace

Index DiagonalsFile::place(Index array, Index system, Index row) const {
  const Index within = offset(system, row);
  return is_array_after_array ? array * shape.n * shape.batch + within : within * arrays() + array;
}

bool DiagonalsFile::is_used(Index array, Index row) const {
  return array == arrays() - 1 || band().column(shape.n, row, array - band().lower);
}

Index count_nonzero_ends(const DiagonalsFile& file, Index array) {
  Index count = 0;
  for (Index row = 0; row < file.shape.n; ++row) {
    for (Index system = 0; system < file.shape.batch && !file.is_used(array, row); ++system) {
      const Complex value = file.at(array, system, row);
      if (value != 0.0 && is_finite(value)) ++count;
    }
  }
  return count;
}

Index count_nonzero_ends(const DiagonalsFile& file) {
  Index count = 0;
  for (Index array = 0; array < file.arrays(); ++array) count += count_nonzero_ends(file, array);
  return count;
}

std::optional<std::string> find_misplaced_padding(const DiagonalsFile& file) {
  const Band band = file.band();
  bool below = false;
  bool above = false;
  for (Index offset = -band.lower; offset <= band.upper; ++offset) {
    if (is_padded_at_wrong_end(file, offset + band.lower, offset))
      (offset < 0 ? below : above) = true;
  }
  if (!below && !above) return std::nullopt;
  return fmt::format(
      "the {} padded at the wrong end. Element i of a diagonal lies in row i, so the zero goes "
      "before dl and after du. If the matrix is right as it is, set the unused ends, such as dl[0] "
      "and du[n-1], to zero",
      below && above ? "subdiagonal and the superdiagonal seem to be"
      : below        ? "subdiagonal seems to be"
                     : "superdiagonal seems to be");
}

SystemNumbers take_numbers(DiagonalsFile& file) {
  const Shape& shape = file.shape;
  const bool is_in_order =
      file.is_array_after_array && (file.layout == Layout::strided || shape.batch == 1);
  SystemNumbers numbers{.diagonals = std::exchange(file.numbers, {})};
  if (!is_in_order) {
    numbers.diagonals = by_systems(numbers.diagonals, file.arrays(), shape,
                                   [&](auto... where) { return file.place(where...); });
  }
  const auto split = [&]<class T>(std::vector<T>& all) {
    const Index size = shape.n * shape.batch;
    numbers.b.emplace<std::vector<T>>(with_room_for<T>(size)).assign(all.end() - size, all.end());
    all.resize(all.size() - size);
    for_each_unused_end(file.band(), shape.n, shape.batch, [&](Index at) {
      if (!is_finite(all[at])) all[at] = T{};
    });
  };
  std::visit(split, numbers.diagonals);
  return numbers;
}

std::optional<Place> find_non_finite(const SystemNumbers& numbers, const Shape& shape) {
  for (const Values* values : {&numbers.diagonals, &numbers.b}) {
    if (are_all_finite(*values)) continue;
    Index k = 0;
    while (is_finite(value_at(*values, k))) ++k;
    return Place{k / shape.n % shape.batch, k % shape.n};
  }
  return std::nullopt;
}

}  // namespace solverbench
