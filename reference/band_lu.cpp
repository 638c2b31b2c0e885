// LU with partial pivoting in a band. Eigen's sparse LU takes ten times as long on one, which is
// too slow to solve every system of a large batch.
#include "reference/methods.hpp"

namespace solverbench {
namespace {

template <class T>
class BandLu final : public Method<T> {
 public:
  explicit BandLu(bool periodic) : periodic_(periodic) {}

  std::optional<Index> factor(CsrView<T> a) override {
    store(a);
    for (Index k = 0; k < n_; ++k) {
      Index pivot = k;
      for (Index row = k + 1; row <= last_row(k); ++row) {
        if (magnitude(at(row, k)) > magnitude(at(pivot, k))) pivot = row;
      }
      if (at(pivot, k) == T{}) return row_at(k);
      pivots_[k] = pivot;
      for (Index j = k; j <= last_column(k) && pivot != k; ++j) std::swap(at(k, j), at(pivot, j));
      for (Index row = k + 1; row <= last_row(k); ++row) {
        const T multiple = at(row, k) /= at(k, k);
        for (Index j = k + 1; j <= last_column(k); ++j) at(row, j) -= multiple * at(k, j);
      }
    }
    return std::nullopt;
  }

  Outcome solve(const T* b, T* x, Index count, Index stride) const override {
    for (Index first = 0; first < count * stride; first += stride) {
      if (x != b) std::copy_n(b + first, n_, x + first);
      const auto y = [&](Index k) -> T& { return x[first + row_at(k)]; };
      for (Index k = 0; k < n_; ++k) {
        std::swap(y(k), y(pivots_[k]));
        for (Index row = k + 1; row <= last_row(k); ++row) y(row) -= at(row, k) * y(k);
      }
      for (Index k = n_ - 1; k >= 0; --k) {
        T sum = y(k);
        for (Index j = last_column(k); j > k; --j) sum -= at(k, j) * y(j);
        y(k) = sum / at(k, k);
      }
    }
    return {};
  }

  void solve_adjoint(T* x) const override {
    const auto y = [&](Index k) -> T& { return x[row_at(k)]; };
    for (Index k = 0; k < n_; ++k) {
      y(k) /= conjugate(at(k, k));
      for (Index j = k + 1; j <= last_column(k); ++j) y(j) -= conjugate(at(k, j)) * y(k);
    }
    for (Index k = n_ - 1; k >= 0; --k) {
      for (Index row = k + 1; row <= last_row(k); ++row) y(k) -= conjugate(at(row, k)) * y(row);
      std::swap(y(k), y(pivots_[k]));
    }
  }

 private:
  void store(CsrView<T> a) {
    n_ = a.n;
    const auto for_each_nonzero = [&](const auto& visit) {
      for (Index row = 0; row < n_; ++row) {
        for (Index k = a.row_start[row]; k < a.row_start[row + 1]; ++k) {
          if (a.values[k] != T{}) visit(place_of(row), place_of(a.column[k]), a.values[k]);
        }
      }
    };
    lower_ = upper_ = 0;
    for_each_nonzero([&](Index row, Index column, T) {
      lower_ = std::max(lower_, row - column);
      upper_ = std::max(upper_, column - row);
    });
    upper_ += lower_;  // Room for the fill-in of row exchanges.
    entries_.assign(n_ * (lower_ + 1 + upper_), T{});
    pivots_.resize(n_);
    for_each_nonzero([&](Index row, Index column, T value) { at(row, column) = value; });
  }

  /// In the order 0, n − 1, 1, n − 2, … a periodic band is a plain one of twice the width.
  Index place_of(Index row) const {
    return !periodic_ ? row : 2 * row < n_ ? 2 * row : 2 * (n_ - row) - 1;
  }
  Index row_at(Index place) const {
    return !periodic_ ? place : place % 2 == 0 ? place / 2 : n_ - 1 - place / 2;
  }

  T& at(Index row, Index column) { return entries_[row * (lower_ + upper_) + lower_ + column]; }
  T at(Index row, Index column) const {
    return entries_[row * (lower_ + upper_) + lower_ + column];
  }
  Index last_row(Index k) const { return std::min(n_ - 1, k + lower_); }
  Index last_column(Index k) const { return std::min(n_ - 1, k + upper_); }

  bool periodic_;
  Index n_ = 0, lower_ = 0, upper_ = 0;
  std::vector<T> entries_;
  std::vector<Index> pivots_;
};

}  // namespace

template <class T>
MethodPointer<T> make_band_lu(bool periodic) {
  return std::make_unique<BandLu<T>>(periodic);
}

#define INSTANTIATE(T) template MethodPointer<T> make_band_lu(bool);
FOR_EACH_VALUE_TYPE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace solverbench
