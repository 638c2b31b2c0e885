#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "solvers/plugin/plugin.hpp"

namespace solverbench {
namespace {

class PluginSolver final : public Solver {
 public:
  PluginSolver(const Operands& operands, const solverbench_plugin& plugin,
               const solverbench_solver& solver)
      : Solver(operands), plugin_(plugin), solver_(solver) {
    if (solver.accepts != nullptr && solver.accepts(&call_) == 0) {
      throw CaseStopped(Status::unsupported,
                        "the solver does not accept this size or these options");
    }
    const auto diagonal = [&](Index offset) {
      return in.diagonals.empty() || !in.band.has_diagonal(offset)
                 ? nullptr
                 : in.diagonals[in.band.lower + offset];
    };
    call_.ds = diagonal(-2);
    call_.dl = diagonal(-1);
    call_.d = diagonal(0);
    call_.du = diagonal(1);
    call_.dw = diagonal(2);
    call_.diagonals = in.diagonals.data();
    call_.row_start = in.matrix.row_start;
    call_.column = in.matrix.column;
    call_.values = in.matrix.values;
    call_.b = in.b;
    call_.x = in.x;
    const Index bytes = solver.workspace_bytes != nullptr ? solver.workspace_bytes(&call_) : 0;
    if (bytes < 0)
      throw CaseStopped(Status::error, fmt::format("workspace_bytes returned {}", bytes));
    call_.workspace = allocate(bytes);
  }

  ~PluginSolver() override {
    if (solver_.release != nullptr) solver_.release(&call_);
  }

  void analyze() override { run(solver_.analyze, Phase::analyze); }
  void factor() override { run(solver_.factor, Phase::factor); }
  void solve() override { run(solver_.solve, Phase::solve); }

  Outcome outcome() override {
    Outcome outcome{.converged = call_.not_converged == 0 || !iterates()};
    if (call_.singular_row >= 0) outcome.singular_row = call_.singular_row;
    if (iterates()) outcome.iterations = std::max<Index>(0, call_.iterations);
    return outcome;
  }

 private:
  bool iterates() const { return (solver_.flags & SOLVERBENCH_ITERATIVE) != 0; }

  void run(int (*function)(solverbench_call*), Phase phase) {
    call_.error = nullptr;
    const int status = function(&call_);
    if (const char* error = plugin_.launch_error != nullptr ? plugin_.launch_error() : nullptr) {
      throw CaseStopped(Status::error, fmt::format("a kernel launch failed: {}", error));
    }
    if (status == 0) return;
    constexpr std::size_t longest_error = 1000;
    const std::string reason =
        call_.error != nullptr ? ": " + shortened(call_.error, longest_error) : "";
    throw CaseStopped(Status::error,
                      fmt::format("{} returned {}{}", name_of(phase), status, reason));
  }

  const solverbench_plugin& plugin_;
  const solverbench_solver solver_;
  solverbench_call call_{.type = Index{1} << static_cast<int>(in.type),
                         .n = in.n,
                         .batch = in.batch,
                         .rhs = in.rhs,
                         .row_stride = in.diagonal_layout.row_stride,
                         .stride = in.diagonal_layout.column_stride,
                         .entries = in.matrix.entries,
                         .base = in.options.base,
                         .operation = static_cast<Index>(in.options.operation),
                         .upper = in.options.triangle == Triangle::upper ? 1 : 0,
                         .unit_diagonal = in.options.diagonal == Diagonal::unit ? 1 : 0,
                         .alpha = {in.product.alpha.real(), in.product.alpha.imag()},
                         .beta = {in.product.beta.real(), in.product.beta.imag()},
                         .tolerance = tolerance_for(in.type, in.options),
                         .stream = in.stream,
                         .singular_row = -1,
                         .user_data = solver_.user_data,
                         .kl = in.band.lower,
                         .ku = in.band.upper,
                         .periodic = in.band.periodic ? 1 : 0,
                         .b_row_stride = in.b_layout.row_stride,
                         .b_stride = in.b_layout.column_stride,
                         .x_row_stride = in.layout.row_stride,
                         .x_stride = in.layout.column_stride,
                         .group = in.layout.group,
                         .b_group_stride = in.b_layout.group_stride,
                         .x_group_stride = in.layout.group_stride,
                         .matrix_group = in.diagonal_layout.group,
                         .matrix_group_stride = in.diagonal_layout.group_stride,
                         .max_iterations = in.options.max_iterations};
};

}  // namespace

Description::Factory plugin_factory(const solverbench_plugin& plugin,
                                    const solverbench_solver& solver) {
  return [&plugin, solver](const Operands& in) {
    return std::make_unique<PluginSolver>(in, plugin, solver);
  };
}

}  // namespace solverbench
