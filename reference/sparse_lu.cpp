#include <Eigen/SparseLU>
#include <new>

#include "reference/eigen_map.hpp"
#include "reference/methods.hpp"

namespace solverbench {
namespace {

template <class T>
class SparseLu final : public Method<T> {
 public:
  void analyze(CsrView<T> a) override { lu_.analyzePattern(EigenSparse<T>(eigen_map(a))); }

  std::optional<Index> factor(CsrView<T> a) override {
    // Eigen sizes its storage from entries / n, and never finishes growing it from zero.
    for (Index row = 0; row < a.n; ++row) {
      if (a.row_start[row] == a.row_start[row + 1]) return row;
    }
    lu_.factorize(EigenSparse<T>(eigen_map(a)));
    if (lu_.info() == Eigen::Success) return std::nullopt;
    // Only the message tells a zero pivot from a lack of memory. It ends in the one-based step.
    const std::string message = lu_.lastErrorMessage();
    if (message.find("SINGULAR") == std::string::npos) throw std::bad_alloc();
    const Index step = std::stoll(message.substr(message.rfind(' '))) - 1;
    const auto& order = lu_.colsPermutation().indices();
    return std::find(order.data(), order.data() + order.size(), step) - order.data();
  }

  Outcome solve(const T* b, T* x, Index count, Index stride) const override {
    using Columns = Eigen::OuterStride<>;
    const Index n = lu_.rows();
    // SparseLU's solve ignores the stride of its destination, so it gets a dense one.
    const EigenDense<T> solution = lu_.solve(
        Eigen::Map<const EigenDense<T>, Eigen::Unaligned, Columns>(b, n, count, Columns(stride)));
    Eigen::Map<EigenDense<T>, Eigen::Unaligned, Columns>(x, n, count, Columns(stride)) = solution;
    return {};
  }

  void solve_adjoint(T* x) const override {
    if constexpr (std::is_same_v<T, Double<T>>) {
      auto column = EigenVector<T>::Map(x, lu_.rows());
      const EigenVector<T> solution = lu_.adjoint().solve(column);
      column = solution;
    } else {
      Method<T>::solve_adjoint(x);
    }
  }

 private:
  mutable Eigen::SparseLU<EigenSparse<T>> lu_;  // Its adjoint() is not const.
};

}  // namespace

template <class T>
MethodPointer<T> make_sparse_lu() {
  return std::make_unique<SparseLu<T>>();
}

#define INSTANTIATE(T) template MethodPointer<T> make_sparse_lu();
FOR_EACH_VALUE_TYPE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace solverbench
