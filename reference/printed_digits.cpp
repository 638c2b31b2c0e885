#include "reference/printed_digits.hpp"

#include <charconv>

#include "reference/suspect.hpp"

namespace solverbench {
namespace {

/// The largest residual of a row over what rounding x, and the others that are given, can cause.
double share_of_rounding(const Problem& problem, const Values& x, const Rounding& of_x,
                         const Rounding& of_a, const Rounding& of_b, double slack) {
  double share = 0;
  for (Index column = 0; column < problem.key.shape.columns() && share <= 1; ++column) {
    const Suspect system = suspect_of(problem, x, column);
    std::vector<Complex> residual = system.b;
    std::vector<double> allowed(residual.size());
    const std::vector<double> row_norms = system.row_norms();
    for (const auto& [row, k, value] : system.terms) {
      if (value == 0.0) continue;
      add_product(residual[row], -value, system.x[k]);
      allowed[row] += magnitude(value) * of_x.unit_of(system.x[k]);
      allowed[row] += of_a.unit_of(value) * magnitude(system.x[k]);
    }
    const double own = slack * largest_finite(system.x);
    for (std::size_t row = 0; row < residual.size(); ++row) {
      allowed[row] += of_b.unit_of(system.b[row]);
      if (residual[row] != 0.0)
        share = std::max(share, magnitude(residual[row]) / (allowed[row] + own * row_norms[row]));
    }
  }
  return share;
}

bool is_short_dyadic(double value) { return std::fmod(value, 0x1p-10) == 0; }

/// Whether a float holds each value exactly, and not only because they are all short like 0.25.
bool were_floats(const Values& values) {
  bool has_long_one = false;
  for (Index k = 0; k < count_of(values); ++k) {
    const Complex value = value_at(values, k);
    if (Complex(round_to<std::complex<float>>(value)) != value) return false;
    has_long_one = has_long_one || !is_short_dyadic(value.real()) || !is_short_dyadic(value.imag());
  }
  return has_long_one;
}

Rounding rounding_of(const Values& input, const std::optional<PrintedDigits>& printed,
                     ValueType type) {
  if (printed && !printed->look_exact()) return {printed};
  return {.is_single = !is_single(type) && were_floats(input)};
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
    all_dyadic_ = all_dyadic_ && is_short_dyadic(part);
  }
}

double PrintedDigits::unit_of(Complex value) const {
  const double exponent = std::floor(std::log10(magnitude(value))) + 1 - significant();
  const double unit =
      std::pow(10, has_fixed_decimals() ? std::max<double>(exponent, -decimals_) : exponent);
  return value.imag() == 0 ? unit : 2 * unit;
}

PrintedDigits digits_of(const Values& values) {
  PrintedDigits digits;
  for (Index k = 0; k < count_of(values); ++k) digits.add(value_at(values, k));
  return digits;
}

double Rounding::unit_of(Complex value) const {
  return printed ? printed->unit_of(value) : relative() * magnitude(value);
}

double Rounding::relative() const {
  return printed ? std::pow(10, 1 - printed->significant()) : is_single ? 0x1p-23 : 0;
}

RoundedSystem::RoundedSystem(const Problem& problem, const PrintedSystem& printed)
    : a(rounding_of(problem.a, printed.a, problem.key.type)),
      b(rounding_of(problem.b, printed.b, problem.key.type)),
      x{printed.x} {}

std::optional<Diagnosis> find_short_array(const Problem& problem, const Values& x,
                                          const RoundedSystem& rounded, double slack) {
  const auto blame = [](const char* array, const Rounding& rounding) -> Diagnosis {
    if (!rounding.printed) return {.cause = Cause::single_precision_input, .array = array};
    return {.cause = Cause::few_digits, .index = rounding.printed->significant(), .array = array};
  };
  if (rounded.x && share_of_rounding(problem, x, rounded.x, {}, {}, slack) <= 1)
    return blame("x", rounded.x);
  const auto explain = [&](const Rounding& a, const Rounding& b) {
    // A residual far below their last digit shows that they are exact.
    const double share = share_of_rounding(problem, x, rounded.x, a, b, slack);
    return share >= 0.02 && share <= 1;
  };
  if (rounded.b && explain({}, rounded.b)) return blame("b", rounded.b);
  if (rounded.a && (explain(rounded.a, {}) || explain(rounded.a, rounded.b)))
    return blame("A", rounded.a);
  return std::nullopt;
}

}  // namespace solverbench
