#include "files/diagonals_file.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"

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

void rotate_diagonal(DiagonalsFile& file, Index array, Index offset) {
  const Index n = file.shape.n;
  const auto rotate = [&]<class T>(std::vector<T>& numbers) {
    std::vector<T> diagonal(n);
    for (Index system = 0; system < file.shape.batch; ++system) {
      for (Index row = 0; row < n; ++row)
        diagonal[row] = numbers[file.place(array, system, (row + offset + n) % n)];
      for (Index row = 0; row < n; ++row) numbers[file.place(array, system, row)] = diagonal[row];
    }
  };
  std::visit(rotate, file.numbers);
}

}  // namespace

Index DiagonalsFile::place(Index array, Index system, Index row) const {
  const Index within = offset(system, row);
  return is_array_after_array ? array * shape.n * shape.batch + within : within * arrays() + array;
}

bool DiagonalsFile::is_used(Index array, Index row) const {
  return array == arrays() - 1 || band().column(shape.n, row, array - band().lower);
}

void refuse_non_finite(const DiagonalsFile& file, const std::string& path) {
  for (Index array = 0; array < file.arrays(); ++array) {
    for (Index system = 0; system < file.shape.batch; ++system) {
      for (Index row = 0; row < file.shape.n; ++row) {
        if (!file.is_used(array, row) || is_finite(file.at(array, system, row))) continue;
        throw InputError(fmt::format("{}: row {} of system {} is not finite, so it has no answer",
                                     path, row, system));
      }
    }
  }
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

std::optional<std::string> move_misplaced_padding(DiagonalsFile& file) {
  const Band band = file.band();
  bool below = false;
  bool above = false;
  for (Index offset = -band.lower; offset <= band.upper; ++offset) {
    if (!is_padded_at_wrong_end(file, offset + band.lower, offset)) continue;
    rotate_diagonal(file, offset + band.lower, offset);
    (offset < 0 ? below : above) = true;
  }
  if (!below && !above) return std::nullopt;
  return fmt::format(
      "the {} padded at the wrong end; element i of a diagonal lies in row i, so the zero goes "
      "before dl and after du",
      below && above ? "subdiagonal and the superdiagonal seem to be"
      : below        ? "subdiagonal seems to be"
                     : "superdiagonal seems to be");
}

void fill_from_diagonals(Problem& problem, const DiagonalsFile& file, bool keep_ends) {
  const Index size = file.shape.n * file.shape.batch;
  problem.pattern = file.band();
  problem.matrices = file.shape.batch;
  with_type(problem.key.type, [&]<class T>(T) {
    auto& a = problem.a.emplace<std::vector<T>>((file.arrays() - 1) * size);
    auto& b = problem.b.emplace<std::vector<T>>(size);
    problem.known_x = problem.y = std::vector<T>();
    for (Index array = 0; array < file.arrays(); ++array) {
      T* next = array == file.arrays() - 1 ? b.data() : &a[array * size];
      for (Index system = 0; system < file.shape.batch; ++system) {
        for (Index row = 0; row < file.shape.n; ++row) {
          const T value = round_to<T>(file.at(array, system, row));
          *next++ = file.is_used(array, row) || (keep_ends && is_finite(value)) ? value : T{};
        }
      }
    }
  });
}

}  // namespace solverbench
