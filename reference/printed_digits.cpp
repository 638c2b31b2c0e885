#include "reference/printed_digits.hpp"

#include <charconv>

#include "reference/suspect.hpp"

namespace solverbench {
namespace {

/// The largest residual of a row over what rounding x, and the others that are given, can cause.
double share_of_rounding(const Problem& problem, const Values& x, const PrintedDigits& of_x,
                         const PrintedDigits* of_a, const PrintedDigits* of_b, double slack) {
  double share = 0;
  for (Index column = 0; column < problem.key.shape.columns(); ++column) {
    const Suspect system = suspect_of(problem, x, column);
    std::vector<Complex> residual = system.b;
    std::vector<double> allowed(residual.size());
    std::vector<double> row_norms(residual.size());
    double x_norm = 0;
    for (const auto& [row, k, value] : system.terms) {
      if (value == 0.0) continue;
      add_product(residual[row], -value, system.x[k]);
      allowed[row] += magnitude(value) * of_x.unit_of(system.x[k]);
      if (of_a != nullptr) allowed[row] += of_a->unit_of(value) * magnitude(system.x[k]);
      row_norms[row] += magnitude(value);
      x_norm = std::max(x_norm, magnitude(system.x[k]));
    }
    const double own = slack * x_norm * *std::max_element(row_norms.begin(), row_norms.end());
    for (std::size_t row = 0; row < residual.size(); ++row) {
      if (of_b != nullptr) allowed[row] += of_b->unit_of(system.b[row]);
      if (residual[row] != 0.0)
        share = std::max(share, magnitude(residual[row]) / (allowed[row] + own));
    }
  }
  return share;
}

}  // namespace

void PrintedDigits::add(Complex value) {
  for (const double part : {std::abs(value.real()), std::abs(value.imag())}) {
    if (part == 0 || !std::isfinite(part) || significant_ == 17) continue;
    std::array<char, 32> text{};  // D.DDDe+XX
    std::to_chars(text.begin(), text.end() - 1, part, std::chars_format::scientific);
    const auto length = static_cast<int>(std::string_view(text.data()).find('e'));
    const int digits = std::max(1, length - 1);
    significant_ = std::max(significant_, digits);
    decimals_ = std::max(decimals_, digits - 1 - std::stoi(&text.at(length + 1)));
    all_dyadic_ = all_dyadic_ && std::fmod(part, 0x1p-10) == 0;
  }
}

double PrintedDigits::unit_of(Complex value) const {
  const double exponent = std::floor(std::log10(magnitude(value))) + 1 - significant();
  // Whole numbers say nothing of how many decimals were printed.
  const double unit = std::pow(10, decimals_ > 0 && significant_ >= 3 && significant_ < 17
                                       ? std::max<double>(exponent, -decimals_)
                                       : exponent);
  return value.imag() == 0 ? unit : 2 * unit;
}

std::optional<Diagnosis> find_short_array(const Problem& problem, const Values& x,
                                          const PrintedSystem& printed, double slack) {
  const auto blame = [](const char* array, const PrintedDigits& digits) {
    return Diagnosis{.cause = Cause::few_digits, .index = digits.significant(), .array = array};
  };
  if (share_of_rounding(problem, x, printed.x, nullptr, nullptr, slack) <= 1) {
    return blame("x", printed.x);
  }
  const PrintedDigits* of_a = printed.a.look_exact() ? nullptr : &printed.a;
  const PrintedDigits* of_b = printed.b.look_exact() ? nullptr : &printed.b;
  const auto explain = [&](const PrintedDigits* a, const PrintedDigits* b) {
    // A residual far below their last digit shows that they are exact.
    const double share = share_of_rounding(problem, x, printed.x, a, b, slack);
    return share >= 0.02 && share <= 1;
  };
  if (of_b != nullptr && explain(nullptr, of_b)) return blame("b", printed.b);
  if (of_a != nullptr && (explain(of_a, nullptr) || explain(of_a, of_b))) {
    return blame("A", printed.a);
  }
  return std::nullopt;
}

}  // namespace solverbench
