// Eigen's sparse matrix times a vector.
#include "core/description.hpp"
#include "reference/methods.hpp"
#include "solvers/cpu/csr_operand.hpp"

namespace solverbench {
namespace {

template <class T>
class EigenProduct final : public Solver {
 public:
  using Solver::Solver;

  void solve() override {
    multiply<T>(a_[0], in.options.operation, round_to<T>(in.product.alpha), arrays_.b(),
                round_to<T>(in.product.beta), arrays_.x());
  }

 private:
  Arrays<T> arrays_{in};
  CsrOperand<T> a_{in};
};

}  // namespace

Catalog cpu_eigen_product() {
  return {{.name = "eigen_product",
           .routine = "operator*",
           .example = "examples/calls/eigen.cpp",
           .library = Library::eigen,
           .family = Family::spmv,
           .device = Processor::cpu,
           .takes = {.format = Format::csr},
           .pivots = true,
           .make = factory<EigenProduct>()}};
}

}  // namespace solverbench
