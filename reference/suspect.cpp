#include "reference/suspect.hpp"

namespace solverbench {

double largest_finite(const std::vector<Complex>& values) {
  double largest = 0;
  for (const Complex value : values)
    largest = is_finite(value) ? std::max(largest, magnitude(value)) : largest;
  return largest;
}

std::vector<Complex> Suspect::product() const {
  std::vector<Complex> sums(b.size());
  for (const Term& term : terms) {
    if (term.value != 0.0) add_product(sums[term.row], term.value, x[term.column]);
  }
  return sums;
}

std::vector<double> Suspect::row_norms() const {
  std::vector<double> norms(b.size());
  for (const Term& term : terms) norms[term.row] += magnitude(term.value);
  return norms;
}

std::vector<double> Suspect::row_errors() const {
  const double x_norm = std::max(least_x_norm, largest_finite(x));
  const std::vector<Complex> sums = product();
  std::vector<double> errors = row_norms();
  for (std::size_t row = 0; row < b.size(); ++row) {
    const double residual = magnitude(sums[row] - b[row]);
    errors[row] = residual == 0 ? 0 : residual / (errors[row] * x_norm);
    if (std::isnan(errors[row])) errors[row] = std::numeric_limits<double>::infinity();
  }
  return errors;
}

double Suspect::error() const {
  const std::vector<double> errors = row_errors();
  return *std::max_element(errors.begin(), errors.end());
}

bool Suspect::is_solved_within(double tolerance) const {
  const double worst = error();
  if (worst > tolerance) return false;
  const std::vector<double> norms = row_norms();
  double scaled_b = 0;
  for (std::size_t row = 0; row < b.size(); ++row) {
    if (norms[row] > 0) scaled_b = std::max(scaled_b, magnitude(b[row]) / norms[row]);
  }
  return worst * std::max(least_x_norm, largest_finite(x)) <= 0.1 * scaled_b;
}

void Suspect::forget_rows(const std::vector<bool>& rows) {
  std::erase_if(terms, [&](const Term& term) { return rows[term.row]; });
  for (std::size_t row = 0; row < b.size(); ++row) {
    if (rows[row]) b[row] = 0;
  }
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
