#include "reference/fill_in.hpp"

#include <gtest/gtest.h>

namespace solverbench {
namespace {

constexpr CsrIndex prime = 2003;
constexpr Index linear_work = Index{100} * prime;

/// A tridiagonal pattern with its rows taken in steps of `step`.
Csr tridiagonal_rows(CsrIndex step) {
  Csr pattern{{0}, {}};
  for (CsrIndex row = 0; row < prime; ++row) {
    const CsrIndex middle = row * step % prime;
    for (CsrIndex column = middle - 1; column <= middle + 1; ++column) {
      if (column >= 0 && column < prime) pattern.column.push_back(column);
    }
    pattern.row_start.push_back(static_cast<CsrIndex>(pattern.column.size()));
  }
  return pattern;
}

TEST(FillEstimate, FindsABandCheapForEveryFactorisation) {
  for (const auto method : {Factorization::cholesky, Factorization::lu, Factorization::qr}) {
    EXPECT_TRUE(fill_in_is_within(tridiagonal_rows(1), {method, Ordering::natural, linear_work}));
    EXPECT_FALSE(fill_in_is_within(tridiagonal_rows(1), {method, Ordering::natural, prime / 2}));
  }
}

TEST(FillEstimate, ChargesQrButNotPivotedLuForRowsFarFromTheDiagonal) {
  const Csr shuffled = tridiagonal_rows(701);
  EXPECT_FALSE(fill_in_is_within(shuffled, {Factorization::qr, Ordering::natural, linear_work}));
  EXPECT_TRUE(fill_in_is_within(shuffled, {Factorization::lu, Ordering::by_columns, linear_work}));
}

}  // namespace
}  // namespace solverbench
