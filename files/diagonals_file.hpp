// A user's batch of banded systems: the diagonals from the lowest up, and then b.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/parallel.hpp"
#include "files/large_array.hpp"
#include "files/system_numbers.hpp"

namespace solverbench {

struct DiagonalsFile {
  Family family;
  Shape shape;
  Layout layout;
  std::optional<ValueType> type;      ///< None for text and for integers.
  bool is_array_after_array = false;  ///< Otherwise each row holds an element of every array.
  Values numbers;
  std::vector<std::string> notes;  ///< How it was read, where the user could have meant otherwise.
  Options options;                 ///< Those of its band.
  bool is_text = false;

  Band band() const { return band_of(family, options); }
  Index arrays() const { return band().diagonals() + 1; }
  /// Where a row of a system lies within each array.
  Index offset(Index system, Index row) const {
    return layout == Layout::strided ? system * shape.n + row : row * shape.batch + system;
  }
  /// Where it lies in `numbers`.
  Index place(Index array, Index system, Index row) const;
  /// Whether that row of that array is b, or lies inside the matrix. The rest may hold anything.
  bool is_used(Index array, Index row) const;
  Complex at(Index array, Index system, Index row) const {
    return value_at(numbers, place(array, system, row));
  }
};

/// The elements of one array that lie outside their matrices, and are finite and not zero.
Index count_nonzero_ends(const DiagonalsFile& file, Index array);
/// The same, of all the arrays.
Index count_nonzero_ends(const DiagonalsFile& file);

/// A sentence with the remedy, if a diagonal is padded at the wrong end in every system, as when
/// LAPACK's n − 1 elements of dl are followed by a zero.
std::optional<std::string> find_misplaced_padding(const DiagonalsFile& file);

/// Moves the numbers out of the file.
SystemNumbers take_numbers(DiagonalsFile& file);

/// The first row and system in which a number of a batch is not finite.
std::optional<Place> find_non_finite(const SystemNumbers& numbers, const Shape& shape);

/// The same numbers, one array after another and in each one system after another.
/// `place(array, system, row)` says where they lie now.
Values by_systems(const Values& numbers, Index arrays, const Shape& shape, const auto& place) {
  const auto reorder = [&]<class T>(const std::vector<T>& given) -> Values {
    std::vector<T> ordered = with_room_for<T>(given.size());
    ordered.resize(given.size());
    // In tiles, so that interleaved systems are read a whole cache line at a time.
    constexpr Index width = 16;
    for_each_piece((shape.batch + width - 1) / width, shape.n, [&](Piece piece) {
      const Index last = std::min(shape.batch, (piece.column + 1) * width);
      for (Index array = 0; array < arrays; ++array) {
        for (Index row = piece.first; row < piece.last; ++row) {
          for (Index system = piece.column * width; system < last; ++system)
            ordered[(array * shape.batch + system) * shape.n + row] =
                given[place(array, system, row)];
        }
      }
    });
    return ordered;
  };
  return std::visit(reorder, numbers);
}

}  // namespace solverbench
