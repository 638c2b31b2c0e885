// The four value types, and the bridge between a type's name and the type itself.
#pragma once

#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/names.hpp"

namespace solverbench {

using Index = std::int64_t;

enum class ValueType { f32, f64, c64, c128 };
constexpr auto names(ValueType) { return std::array{"f32", "f64", "c64", "c128"}; }
inline constexpr std::array all_types = every<ValueType>();

using Complex = std::complex<double>;
/// Its alternatives are in the order of ValueType.
using Values = std::variant<std::vector<float>, std::vector<double>,
                            std::vector<std::complex<float>>, std::vector<Complex>>;

template <class T>
using Real = decltype(std::real(T{}));

template <class T>
inline constexpr bool is_complex = !std::is_same_v<T, Real<T>>;

/// T in double precision.
template <class T>
using Double = std::conditional_t<is_complex<T>, Complex, double>;

/// Calls `function(T{})` with the T that `type` names.
decltype(auto) with_type(ValueType type, auto&& function) {
  switch (type) {
    case ValueType::f32:
      return function(float{});
    case ValueType::f64:
      return function(double{});
    case ValueType::c64:
      return function(std::complex<float>{});
    case ValueType::c128:
      break;
  }
  return function(Complex{});
}

inline Index size_of(ValueType type) {
  return with_type(type, []<class T>(T) { return Index{sizeof(T)}; });
}

inline Index count_of(const Values& values) {
  return std::visit([](const auto& all) -> Index { return std::ssize(all); }, values);
}

/// For code that is seldom run, and so need not be compiled for each type.
inline Complex value_at(const Values& values, Index index) {
  return std::visit([&](const auto& all) { return Complex(all[index]); }, values);
}

inline bool has_imaginary_part(ValueType type) {
  return with_type(type, []<class T>(T) { return is_complex<T>; });
}

inline bool is_single(ValueType type) { return type == ValueType::f32 || type == ValueType::c64; }

inline double unit_roundoff(ValueType type) {
  return with_type(
      type, []<class T>(T) -> double { return std::numeric_limits<Real<T>>::epsilon() / 2; });
}

/// |re| + |im|: within √2 of the modulus, and far cheaper.
template <class T>
Real<T> magnitude(T value) {
  return std::abs(std::real(value)) + std::abs(std::imag(value));
}

template <class T>
bool is_finite(T value) {
  return std::isfinite(std::real(value)) && std::isfinite(std::imag(value));
}

/// Unlike std::conj, keeps a real value real.
template <class T>
T conjugate(T value) {
  if constexpr (is_complex<T>) return std::conj(value);
  return value;
}

/// Rounds to T. A real T drops the imaginary part.
template <class T, class From>
T round_to(From value) {
  if constexpr (is_complex<T>) {
    return {static_cast<Real<T>>(std::real(value)), static_cast<Real<T>>(std::imag(value))};
  } else {
    return static_cast<T>(std::real(value));
  }
}

/// The values in another type, with no copy if they have it already.
inline Values converted(Values values, ValueType type) {
  if (values.index() == static_cast<std::size_t>(type)) return values;
  return with_type(type, [&]<class T>(T) -> Values {
    std::vector<T> rounded(count_of(values));
    for (Index k = 0; k < std::ssize(rounded); ++k) rounded[k] = round_to<T>(value_at(values, k));
    return rounded;
  });
}

inline bool is_complex_array(const Values& values) {
  return has_imaginary_part(static_cast<ValueType>(values.index()));
}

inline bool are_all_finite(const Values& values) {
  const auto test = []<class T>(const std::vector<T>& all) {
    return std::all_of(all.begin(), all.end(), [](T value) { return is_finite(value); });
  };
  return std::visit(test, values);
}

/// Adds a·b without std::complex's recovery of infinities, which costs a library call a product.
template <class Sum, class T>
void add_product(Sum& sum, T a, T b) {
  const Sum x = round_to<Sum>(a);
  const Sum y = round_to<Sum>(b);
  if constexpr (is_complex<Sum>) {
    sum +=
        Sum{x.real() * y.real() - x.imag() * y.imag(), x.real() * y.imag() + x.imag() * y.real()};
  } else {
    sum += x * y;
  }
}

}  // namespace solverbench
