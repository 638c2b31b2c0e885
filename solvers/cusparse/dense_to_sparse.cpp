// The conversion of a dense matrix to CSR, checked by its count of entries and by a product.
#include "solvers/cusparse/generic.hpp"

namespace solverbench {
namespace {

template <class T>
class DenseToSparse;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class DenseToSparse final : public CusparseSolver {
 public:
  explicit DenseToSparse(const Operands& operands) : CusparseSolver(operands) {
    converted_.matrix.format = Format::csr;
    converted_.matrix.row_start = allocate<int>(in.n + 1);
    converted_.matrix.column = allocate<int>(in.matrix.entries);
    converted_.matrix.values = allocate<T>(in.matrix.entries);
  }

  void analyze() override {
    sparse_.emplace(converted_);
    std::size_t bytes = 0;
    call(cusparseDenseToSparse_bufferSize, &bytes);
    call(cusparseDenseToSparse_analysis, workspace(bytes));
    std::int64_t size = 0;
    std::int64_t entries = 0;
    check(cusparseSpMatGetSize(*sparse_, &size, &size, &entries), "cusparseSpMatGetSize");
    if (entries == in.matrix.entries) return;
    throw CaseStopped(Status::fail, fmt::format("DenseToSparse counted {} entries of {}", entries,
                                                in.matrix.entries));
  }

  void factor() override { call(cusparseDenseToSparse_convert, workspace()); }

  void solve() override {
    if (!product_) product_ = describe_repeatable_spmv().make(converted_);
    product_->solve();
  }

 private:
  void call(auto routine, auto last) {
    check(routine(handle, dense_, *sparse_, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, last),
          "cusparseDenseToSparse");
  }

  Operands converted_ = in;
  DenseDescriptor dense_{in, in.matrix.values, in.n, in.n};
  std::optional<SparseDescriptor> sparse_;
  std::unique_ptr<Solver> product_;
};
#endif

}  // namespace

Catalog cusparse_dense_to_sparse() {
  return {{.name = "cusparse_dense_to_sparse",
           .routine = "cusparseDenseToSparse",
           .example = "solvers/cusparse/dense_to_sparse.cpp",
           .library = Library::cusparse,
           .family = Family::spmv,
           .takes = {.format = Format::dense},
           .pivots = true,
           .limits = {.max_n = most_dense_rows},
           .phases = three_phases,
           .blocking = {Phase::analyze},
           .make = factory<DenseToSparse, SOLVERBENCH_HAS_CUDA>()}};
}

}  // namespace solverbench
