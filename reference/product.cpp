#include "core/parallel.hpp"
#include "reference/eigen_map.hpp"
#include "reference/methods.hpp"

namespace solverbench {

template <class T>
void multiply(CsrView<T> a, Operation operation, T alpha, const T* x, T beta, T* y) {
  const auto matrix = eigen_map(a);
  const auto input = EigenVector<T>::Map(x, a.n);
  auto output = EigenVector<T>::Map(y, a.n);
  for_each_piece(
      1, a.n, [&](Piece piece) { output.segment(piece.first, piece.last - piece.first) *= beta; });
  // Eigen shares out the rows among the cores. It has no such path for a transpose.
  if (operation == Operation::n) output.noalias() += alpha * (matrix * input);
  if (operation == Operation::t) output.noalias() += alpha * (matrix.transpose() * input);
  if (operation == Operation::c) output.noalias() += alpha * (matrix.adjoint() * input);
}

#define INSTANTIATE(T) \
  template void multiply(CsrView<T>, Operation, T, const T*, T, std::add_pointer_t<T>);
FOR_EACH_VALUE_TYPE(INSTANTIATE)
#undef INSTANTIATE

}  // namespace solverbench
