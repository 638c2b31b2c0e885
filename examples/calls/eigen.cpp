// eigen_*. Compile with OpenMP, so that products and iterations on a matrix by rows use all cores.
#include <Eigen/Sparse>

#include "example.hpp"

namespace {

using ByRows = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using ByColumns = Eigen::SparseMatrix<double>;

void show(const Eigen::VectorXd& x, const std::vector<double>& wanted = {1, 2, 3, 4}) {
  expect({x.begin(), x.end()}, wanted);
}

}  // namespace

int main() {
  const std::vector<int> row_start{0, 2, 5, 8, 10};
  const std::vector<int> column{0, 1, 0, 1, 2, 1, 2, 3, 2, 3};
  const std::vector<double> values{4, 1, 1, 4, 1, 1, 4, 1, 1, 4};
  const Eigen::Map<const ByRows> a(4, 4, 10, row_start.data(), column.data(), values.data());
  const Eigen::VectorXd b = Eigen::Vector4d(6, 12, 18, 19);

  // SimplicialLDLT<ByColumns> is called in the same way.
  const ByColumns by_columns = a;
  Eigen::SparseLU<ByColumns> direct;
  direct.analyzePattern(by_columns);  // For a new pattern.
  direct.factorize(by_columns);       // For new values.
  check(direct.info());
  show(direct.solve(b));

  // So is ConjugateGradient<ByRows, Eigen::Lower | Eigen::Upper>.
  Eigen::BiCGSTAB<ByRows> iteration(a);
  show(iteration.setTolerance(1e-10).solve(b));
  check(iteration.info());

  const Eigen::VectorXd below = Eigen::Vector4d(4, 9, 14, 19);
  show(a.triangularView<Eigen::Lower>().solve(below));
  show(a * direct.solve(b).eval(), {6, 12, 18, 19});
}
