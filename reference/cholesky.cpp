#include <Eigen/SparseCholesky>

#include "reference/eigen_map.hpp"
#include "reference/methods.hpp"

namespace solverbench {
namespace {

template <class T>
class Ldlt final : public Method<T> {
 public:
  void analyze(CsrView<T> a) override { ldlt_.analyzePattern(EigenSparse<T>(eigen_map(a))); }

  std::optional<Index> factor(CsrView<T> a) override {
    ldlt_.factorize(EigenSparse<T>(eigen_map(a)));
    if (ldlt_.info() == Eigen::Success) return std::nullopt;
    const EigenVector<T> pivots = ldlt_.vectorD();
    const Index step = std::find(pivots.data(), pivots.data() + a.n - 1, T{}) - pivots.data();
    return ldlt_.permutationPinv().indices()[step];
  }

  Outcome solve(const T* b, T* x, Index count, Index stride) const override {
    for (Index at = 0; at < count * stride; at += stride) {
      EigenVector<T>::Map(x + at, ldlt_.rows()) =
          ldlt_.solve(EigenVector<T>::Map(b + at, ldlt_.rows()));
    }
    return {};
  }

  bool has_positive_pivots() const { return (ldlt_.vectorD().real().array() > 0).all(); }

 private:
  Eigen::SimplicialLDLT<EigenSparse<T>> ldlt_;
};

}  // namespace

template <class T>
MethodPointer<T> make_ldlt() {
  return std::make_unique<Ldlt<T>>();
}

template <class T>
bool is_positive_definite(CsrView<T> a) {
  Ldlt<T> factors;
  factors.analyze(a);
  return !factors.factor(a) && factors.has_positive_pivots();
}

#define INSTANTIATE(T) template MethodPointer<T> make_ldlt();
FOR_EACH_VALUE_TYPE(INSTANTIATE)
#undef INSTANTIATE
template bool is_positive_definite(CsrView<double>);
template bool is_positive_definite(CsrView<Complex>);

}  // namespace solverbench
