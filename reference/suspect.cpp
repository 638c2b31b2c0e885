#include "reference/suspect.hpp"

namespace solverbench {

std::vector<double> Suspect::row_errors() const {
  double x_norm = 0;
  for (const Complex value : x)
    x_norm = is_finite(value) ? std::max(x_norm, magnitude(value)) : x_norm;
  std::vector<Complex> sums(b.size());
  std::vector<double> errors(b.size());
  for (const Term& term : terms) {
    if (term.value == 0.0) continue;
    add_product(sums[term.row], term.value, x[term.column]);
    errors[term.row] += magnitude(term.value) * x_norm;
  }
  for (std::size_t row = 0; row < b.size(); ++row) {
    const double residual = magnitude(sums[row] - b[row]);
    errors[row] = residual == 0 ? 0 : residual / errors[row];
    if (std::isnan(errors[row])) errors[row] = std::numeric_limits<double>::infinity();
  }
  return errors;
}

double Suspect::error() const {
  const std::vector<double> errors = row_errors();
  return *std::max_element(errors.begin(), errors.end());
}

Suspect suspect_of(const Problem& problem, const Values& x, Index column) {
  const Shape& shape = problem.key.shape;
  Suspect suspect;
  with_type(problem.key.type, [&]<class T>(T) {
    const auto b = column_of<T>(problem.b, shape.n, column);
    const auto answer = column_of<T>(x, shape.n, column);
    suspect.b.assign(b.begin(), b.end());
    suspect.x.assign(answer.begin(), answer.end());
    for (Index row = 0; row < shape.n; ++row) {
      for_each_entry<T>(problem, column / shape.rhs, row, [&](Index k, T value) {
        suspect.terms.push_back({row, k, value});
      });
    }
    if (!is_product(problem.key.family)) return;
    const Complex alpha = round_to<T>(product_alpha);
    const Complex beta = round_to<T>(product_beta);
    std::swap(suspect.b, suspect.x);
    for (Index row = 0; row < shape.n; ++row) {
      suspect.b[row] =
          (suspect.b[row] - beta * value_at(problem.y, column * shape.n + row)) / alpha;
    }
  });
  return suspect;
}

std::vector<Term> corners_of(const Problem& problem, Index column) {
  const auto* band = std::get_if<Band>(&problem.pattern);
  if (band == nullptr || band->periodic) return {};
  const Index n = problem.key.shape.n;
  const Band periodic{band->lower, band->upper, true};
  const Index matrix = problem.matrix_of(column / problem.key.shape.rhs);
  std::vector<Term> corners;
  for (Index offset = -band->lower; offset <= band->upper; ++offset) {
    const Index count = std::min(std::abs(offset), n);
    const Index first = offset < 0 ? 0 : n - count;
    for (Index row = first; row < first + count; ++row) {
      const Complex end = value_at(problem.a, problem.place_in_band(matrix, row, offset));
      if (end != 0.0) corners.push_back({row, periodic.column(n, row, offset).value(), end});
    }
  }
  return corners;
}

}  // namespace solverbench
