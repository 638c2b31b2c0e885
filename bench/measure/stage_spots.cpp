// The part of a stage that changes the signs of a few entries.
#include <utility>

#include "bench/measure/stage.hpp"

namespace solverbench {

void Stage::negate(const Buffer& array, Index origin, Index element_bytes,
                   const std::vector<Index>& elements) {
  const Index part = is_single(operands_.type) ? sizeof(float) : sizeof(double);
  std::vector<void*> numbers;
  for (const Index element : elements) {
    std::byte* const value = array.get() + (origin + element) * element_bytes;
    for (Index at = 0; at < element_bytes; at += part) numbers.push_back(value + at);
  }
  device_.negate(numbers, is_single(operands_.type));
}

void Stage::negate(Input input, const std::vector<Index>& elements) {
  const Array& array = arrays_.at(input);
  negate(array.original, array.origin, array.element_bytes, elements);
}

std::vector<Index> Stage::elements_at(const std::vector<Spot>& spots,
                                      const ArrayLayout& layout) const {
  const Index rhs = problem_.key.shape.rhs;
  std::vector<Index> elements;
  for (const auto& [system, row] : spots) {
    for (Index k = 0; k < rhs; ++k) elements.push_back(layout.offset(system * rhs + k, row));
  }
  return elements;
}

void Stage::negate_in_b(const std::vector<Spot>& spots) {
  negate(Input::b, elements_at(spots, operands_.b_layout));
}

void Stage::negate_rows_and_columns(const std::vector<Spot>& spots) {
  const Index copies = std::max<Index>(1, operands_.batch / problem_.key.shape.batch);
  const Band band = band_of(problem_.key.family, problem_.key.options);
  std::map<Input, std::vector<Index>> entries;
  for (const Spot& spot : spots) {
    const auto add = [&](Input input, const auto& element_in) {
      for (Index k = 0; k < copies; ++k)
        entries[input].push_back(element_in(spot.system * copies + k));
    };
    for (Index k = 0; k < std::ssize(operands_.diagonals); ++k) {
      const Index offset = k - operands_.band.lower;
      for (const auto row :
           {std::optional(spot.row), band.column(operands_.n, spot.row, -offset)}) {
        if (!row || band.column(operands_.n, *row, offset).value_or(*row) == *row) continue;
        add(Input::diagonal(offset),
            [&](Index matrix) { return operands_.diagonal_layout.offset(matrix, *row); });
      }
    }
    for (Index row = 0; row < pattern_.rows(); ++row) {
      for (Index k = pattern_.row_start[row]; k < pattern_.row_start[row + 1]; ++k) {
        if ((row == spot.row) == (pattern_.column[k] == spot.row)) continue;
        add(Input::values,
            [&](Index matrix) { return matrix * operands_.matrix.stored + placement_.place[k]; });
      }
    }
  }
  for (const auto& [input, elements] : entries) negate(input, elements);
}

void Stage::negate_unknowns(std::vector<Spot> spots) {
  // Systems that share their diagonals must all change in the same row.
  if (arrangement_.has_shift && !spots.empty()) {
    spots.assign(problem_.key.shape.batch, {0, spots.front().row});
    for (Index system = 0; Spot & spot : spots) spot.system = system++;
  }
  for (const std::vector<Spot>& some : {std::exchange(negated_, spots), spots}) {
    if (some.empty()) continue;
    negate_rows_and_columns(arrangement_.has_shift ? std::vector{some.front()} : some);
    negate_in_b(some);
    const std::vector<Index> of_x = elements_at(some, operands_.layout);
    negate(first_x_, operands_.layout.origin, size_of(operands_.type), of_x);
    if (arrays_.contains(Input::x)) negate(Input::x, of_x);
  }
}

}  // namespace solverbench
