#include "reference/unfilled_input.hpp"

namespace solverbench {
namespace {

/// Which rows of A or of b hold something, over the whole batch in the order of its file.
struct Filling {
  std::string name;
  Index rows = 0;
  Index last_nonzero = -1;
  Index last_zero = -1;  ///< Before `last_nonzero`.
  std::optional<Index> first_non_finite;

  void add(bool is_zero, bool finite) {
    if (!finite && !first_non_finite) first_non_finite = rows;
    if (!is_zero && last_nonzero < rows - 1) last_zero = rows - 1;
    if (!is_zero) last_nonzero = rows;
    ++rows;
  }
};

std::array<Filling, 2> fillings_of(const Problem& problem) {
  const Shape& shape = problem.key.shape;
  const ArrayLayout file(problem.key.file_layout.value_or(Layout::strided), shape.n, shape.batch);
  std::array<Filling, 2> found{{{"A"}, {"b"}}};
  with_type(problem.key.type, [&]<class T>(T) {
    for (Index k = 0; k < shape.n * shape.batch; ++k) {
      const Index system = file.place_at(k).column;
      const Index row = file.place_at(k).row;
      const auto note = [&](Filling& filling, const auto& for_each_value) {
        bool is_zero = true;
        bool finite = true;
        for_each_value([&](Index, T value) {
          is_zero = is_zero && value == T{};
          finite = finite && is_finite(value);
        });
        filling.add(is_zero, finite);
      };
      note(found[0], [&](auto visit) { for_each_entry<T>(problem, system, row, visit); });
      note(found[1], [&](auto visit) {
        for (Index r = 0; r < shape.rhs; ++r)
          visit(r, column_of<T>(problem.b, shape.n, system * shape.rhs + r)[row]);
      });
    }
  });
  return found;
}

std::optional<Diagnosis> blame(const Filling& filling, bool is_matrix) {
  const auto from = [&](Detail detail, Index row) {
    return Diagnosis{Cause::unfilled_input, detail, row, std::nullopt, filling.name};
  };
  if (filling.first_non_finite) return from(Detail::non_finite, *filling.first_non_finite);
  const Index filled = filling.last_nonzero + 1;
  const Index empty = filling.rows - filled;
  const bool ends_with_a_warp = filled % 32 == 0;
  // A real b often ends in zeros, as a point source does; one that is full until then seldom does.
  constexpr Index least_full_rows = 8;
  const bool was_cut = is_matrix ? empty > 1 || ends_with_a_warp
                                 : filling.last_zero <= 0 && filled >= least_full_rows &&
                                       (empty > 2 || ends_with_a_warp);
  if (filled > 0 && (empty == 0 || !was_cut)) return std::nullopt;
  return from(Detail::zero_rows, filled);
}

}  // namespace

UnfilledInputs find_unfilled_inputs(const Problem& problem) {
  const auto [a, b] = fillings_of(problem);
  return {blame(a, true), blame(b, false)};
}

}  // namespace solverbench
