#include "reference/unfilled_input.hpp"

#include <functional>

namespace solverbench {
namespace {

/// The rows of A or of b, over the whole batch in the order of its file.
class FileRows {
 public:
  FileRows(const Problem& problem, bool of_matrix) : problem_(problem), of_matrix_(of_matrix) {}

  std::optional<Diagnosis> find_unfilled() const {
    const auto from = [&](Detail detail, Index row) {
      return Diagnosis{Cause::unfilled_input, detail, row, std::nullopt, of_matrix_ ? "A" : "b"};
    };
    const Index rows = shape_.n * shape_.batch;
    if (!are_all_finite(of_matrix_ ? problem_.a : problem_.b)) {
      for (Index k = 0; k < rows; ++k) {
        if (has(k, std::not_fn(is_finite<Complex>))) return from(Detail::non_finite, k);
      }
    }
    Index filled = rows;
    while (filled > 0 && is_zero(filled - 1)) --filled;
    if (filled > 0 && !was_cut(filled, rows - filled)) return std::nullopt;
    return from(Detail::zero_rows, filled);
  }

 private:
  bool was_cut(Index filled, Index empty) const {
    const bool ends_with_a_warp = filled % 32 == 0;
    if (empty == 0 || (empty <= (of_matrix_ ? 1 : 2) && !ends_with_a_warp)) return false;
    if (of_matrix_) return true;
    // A real b often ends in zeros, as a point source does; one that is full until then seldom
    // does.
    constexpr Index least_full_rows = 8;
    for (Index k = 1; k < filled; ++k) {
      if (is_zero(k)) return false;
    }
    return filled >= least_full_rows;
  }

  bool is_zero(Index k) const {
    return !has(k, [](Complex value) { return value != 0.0; });
  }

  bool has(Index k, const std::function<bool(Complex)>& test) const {
    const Place place = file_.place_at(k);
    bool found = false;
    if (of_matrix_) {
      with_type(problem_.key.type, [&]<class T>(T) {
        for_each_entry<T>(problem_, place.column, place.row,
                          [&](Index, T value) { found = found || test(value); });
      });
    }
    for (Index r = 0; r < shape_.rhs && !of_matrix_; ++r) {
      const Index column = place.column * shape_.rhs + r;
      found = found || test(value_at(problem_.b, column * shape_.n + place.row));
    }
    return found;
  }

  const Problem& problem_;
  bool of_matrix_;
  const Shape& shape_ = problem_.key.shape;
  ArrayLayout file_{problem_.key.file_layout.value_or(Layout::strided), shape_.n, shape_.batch};
};

}  // namespace

UnfilledInputs find_unfilled_inputs(const Problem& problem) {
  return {FileRows(problem, true).find_unfilled(), FileRows(problem, false).find_unfilled()};
}

}  // namespace solverbench
