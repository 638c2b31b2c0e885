// CG and BiCGStab with Jacobi's preconditioner, as a sequence of passes and products.
#pragma once

#include "core/description.hpp"
#include "solvers/jacobi/passes.hpp"

namespace solverbench::jacobi {

class IterationSolver : public Solver {
 public:
  /// `period` is the number of iterations between two looks at the progress.
  IterationSolver(const Operands& operands, Iteration iteration, Index period)
      : Solver(operands), period_(period) {
    work.is_cg = iteration == Iteration::cg;
    const auto vector = [&] { return allocate(in.n * size_of(in.type)); };
    for (void** own : {&work.inverse, &work.r, &work.z, &work.v}) *own = vector();
    for (void** own : {&work.p, &work.t, &work.shadow}) *own = work.is_cg ? nullptr : vector();
  }

  void factor() override { run(Pass::invert); }

  void solve() override {
    run(Pass::measure);
    run(Pass::start);
    for (Index count = 1; count <= in.options.max_iterations; ++count) {
      multiply(work.z, work.v);
      run(Pass::project);
      run(Pass::advance);
      if (!work.is_cg) {
        multiply(work.z, work.t);
        run(Pass::stabilize);
        run(Pass::advance_again);
      }
      if (count % period_ == 0 && progress().stopped) return;
      run(Pass::turn);
    }
  }

  Outcome outcome() override {
    multiply(work.x, work.v);
    run(Pass::check);
    const Progress last = progress();
    return {.iterations = last.iterations, .converged = last.converged};
  }

 protected:
  virtual void run(Pass pass) = 0;
  virtual void multiply(void* from, void* to) = 0;
  virtual Progress progress() = 0;

  Work work{.tolerance = tolerance_for(in.type, in.options),
            .n = in.n,
            .row_start = in.matrix.row_start,
            .column = in.matrix.column,
            .values = in.matrix.values,
            .b = in.b,
            .x = in.x};

 private:
  Index period_;
};

/// All of a description but where it runs.
inline Description describe(Library library, Iteration iteration) {
  const bool is_cg = iteration == Iteration::cg;
  return {.name = std::string(name_of(library)) + (is_cg ? "_cg_jacobi" : "_bicgstab_jacobi"),
          .routine = is_cg ? "CG" : "BiCGStab",
          .library = library,
          .family = Family::general,
          .takes = {.format = Format::csr},
          .iterative = true,
          .needs = {.positive_definite = is_cg},
          .algorithm = {.iteration = iteration},
          .phases = {Phase::factor, Phase::solve}};
}

}  // namespace solverbench::jacobi
