#include "reference/eigen_map.hpp"
#include "reference/methods.hpp"

namespace solverbench {
namespace {

template <class T>
class Substitution final : public Method<T> {
 public:
  explicit Substitution(const Options& options) : options_(options) {}

  std::optional<Index> factor(CsrView<T> a) override {
    a_ = a;
    return std::nullopt;
  }

  Outcome solve(const T* b, T* x, Index count, Index stride) const override {
    for (Index at = 0; at < count * stride; at += stride) {
      std::copy_n(b + at, a_.n, x + at);
      solve_in_place(options_, x + at);
    }
    return {};
  }

  void solve_adjoint(T* x) const override {
    solve_in_place({options_.triangle, options_.diagonal, Operation::c}, x);
  }

 private:
  using Column = Eigen::Map<EigenVector<T>>;

  static void substitute(const auto& a, const Options& options, Column& x) {
    const bool lower = acts_as_lower(options);
    const bool unit = options.diagonal == Diagonal::unit;
    if (lower && unit) a.template triangularView<Eigen::UnitLower>().solveInPlace(x);
    if (lower && !unit) a.template triangularView<Eigen::Lower>().solveInPlace(x);
    if (!lower && unit) a.template triangularView<Eigen::UnitUpper>().solveInPlace(x);
    if (!lower && !unit) a.template triangularView<Eigen::Upper>().solveInPlace(x);
  }

  void solve_in_place(const Options& options, T* values) const {
    Column x(values, a_.n);
    if (options.operation == Operation::n) return substitute(eigen_map(a_), options, x);
    if (options.operation == Operation::c) x = x.conjugate();
    substitute(eigen_map(a_).transpose(), options, x);
    if (options.operation == Operation::c) x = x.conjugate();
  }

  Options options_;
  CsrView<T> a_{};
};

}  // namespace

template <class T>
MethodPointer<T> make_substitution(const Options& options) {
  return std::make_unique<Substitution<T>>(options);
}

#define INSTANTIATE(T) template MethodPointer<T> make_substitution(const Options&);
FOR_EACH_VALUE_TYPE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace solverbench
