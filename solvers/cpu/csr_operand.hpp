#pragma once

#include "core/solver.hpp"
#include "reference/csr_view.hpp"

namespace solverbench {

/// A solver's CSR matrices with zero-based indices, which are all that Eigen takes.
template <class T>
class CsrOperand {
 public:
  explicit CsrOperand(const Operands& in)
      : first_{in.n, in.matrix.row_start, in.matrix.column, Arrays<T>(in).values()},
        stored_(in.matrix.stored) {
    if (in.options.base == 0) return;
    shifted_ = {{first_.row_start, first_.row_start + in.n + 1},
                {first_.column, first_.column + in.matrix.entries}};
    for (auto* indices : {&shifted_.row_start, &shifted_.column}) {
      for (CsrIndex& index : *indices) --index;
    }
    first_.row_start = shifted_.row_start.data();
    first_.column = shifted_.column.data();
  }

  CsrView<T> operator[](Index system) const {
    return {first_.n, first_.row_start, first_.column, first_.values + system * stored_};
  }

 private:
  CsrView<T> first_;
  Index stored_;
  Csr shifted_;
};

}  // namespace solverbench
