#include "bench/plan/screen.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "solvers/module.hpp"

namespace solverbench {
namespace {

std::optional<std::string> why_unavailable(const Description& solver, const Machine& machine) {
  const bool needs_gpu = solver.device == Processor::gpu || solver.needs_driver;
  if (needs_gpu && !machine.gpu) return machine.no_gpu_reason;
  if (solver.make) return std::nullopt;
  if (auto reason = how_to_get(solver.library)) return reason;
  return fmt::format(
      "this build's {} lacks the routine or its format; CUDA Toolkits 12.4 to 13.x "
      "have them all, unless SOLVERBENCH_DEPRECATED is OFF",
      solver.library == Library::cusolver ? "cuSOLVER" : "cuSPARSE");
}

/// Counts what the problem, the stage and the judge hold. The solver's workspace comes on top.
std::optional<std::string> why_too_large(const Case& id, const Description& solver,
                                         const Machine& machine) {
  const Shape& shape = id.problem.shape;
  const auto size = static_cast<double>(size_of(id.problem.type));
  const double vectors = shape.unknowns() * size;
  // The sparse formats add an index, and the stage a place, to each entry.
  const double indices = solver.takes.format == Format::band ? 0 : 2 * sizeof(CsrIndex);
  const double matrices =
      static_cast<double>(id.entries) * (static_cast<double>(shape.batch) * size + indices);
  // A file has fewer entries than its band, to which LAPACK adds room for fill-in.
  const Band band = band_of(solver.family, id.problem.options);
  const Index height =
      band.diagonals() + (solver.takes.format == Format::lapack_band ? band.lower : 0);
  const double bands =
      static_cast<double>(height * shape.n) * static_cast<double>(shape.batch) * size;
  const double staged_matrices =
      std::max(matrices, bands) *
      static_cast<double>(solver.repeats_matrix(id.problem) ? shape.rhs : 1);
  // Each input has an original, and the first answer is kept.
  double staged = 2 * staged_matrices + (solver.overwrites.contains(Input::b) ? 3 : 4) * vectors;
  if (const std::optional<Grid> grid = sweep_of(id.problem.options)) {
    staged *= grid->cells_with_halo() * static_cast<double>(grid->fields) / shape.unknowns();
    if (solver.transposes(id.problem.options)) staged += 2 * vectors + (grid->varies() ? bands : 0);
  }
  const double per_column = 160 * shape.unknowns() / static_cast<double>(shape.n);
  const bool on_gpu = solver.device == Processor::gpu;
  const double host = matrices + 5 * vectors + per_column + (on_gpu ? 0 : staged);
  const auto shortage = [](const char* memory, double needed, Index free) {
    return fmt::format("needs {} of {} memory, and {} is free", bytes_text(needed), memory,
                       bytes_text(static_cast<double>(free)));
  };
  if (on_gpu && machine.gpu && staged > static_cast<double>(machine.gpu->free_bytes)) {
    return shortage("GPU", staged, machine.gpu->free_bytes);
  }
  if (host > static_cast<double>(machine.free_bytes)) {
    return shortage("host", host, machine.free_bytes);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> why_unsupported(const Case& id, const Description& solver) {
  const Shape& shape = id.problem.shape;
  const Limits& limits = solver.limits;
  if (!limits.types.contains(id.problem.type)) return "does not take this type";
  if (!limits.operations.contains(id.problem.options.operation)) {
    return "does not take this operation";
  }
  if (const bool periodic = id.problem.options.periodic; !solver.suits_corners(periodic)) {
    return periodic ? "does not take periodic systems" : "takes only periodic systems";
  }
  if (const std::optional<Grid> grid = sweep_of(id.problem.options);
      grid && grid->varies() && solver.takes.format != Format::band &&
      solver.takes.format != Format::lapack_band) {
    return "takes a sparse matrix, not diagonals that lie on a grid";
  }
  if (!(solver.takes.layout && limits.takes_batch) && shape.batch > 1)
    return "takes one matrix, not a batch";
  if (!solver.takes.layout && !solver.takes.many_rhs && shape.rhs > 1)
    return "takes one right-hand side";
  if (shape.n < limits.min_n) return fmt::format("needs n ≥ {}", limits.min_n);
  if (shape.n > limits.max_n) return fmt::format("needs n ≤ {}", limits.max_n);
  if (static_cast<double>(shape.batch) * static_cast<double>(shape.rhs) >
      static_cast<double>(limits.max_columns)) {
    return fmt::format("takes up to {} systems or right-hand sides", limits.max_columns);
  }
  if (shape.unknowns() > static_cast<double>(limits.max_unknowns)) {
    return fmt::format("takes up to {} unknowns in all", limits.max_unknowns);
  }
  return std::nullopt;
}

std::optional<Verdict> screen(const Case& id, const Description& solver, const Machine& machine,
                              bool wants_gpu) {
  if (const auto reason = why_unavailable(solver, machine))
    return stopped(Status::skipped, *reason);
  if (wants_gpu && !machine.gpu) {
    return stopped(Status::skipped,
                   "the suite's large shapes run only beside a GPU; --n runs any size");
  }
  if (const auto reason = why_too_large(id, solver, machine))
    return stopped(Status::skipped, *reason);
  if (const auto reason = why_unsupported(id, solver)) {
    return stopped(Status::unsupported, "the solver " + *reason);
  }
  return std::nullopt;
}

}  // namespace solverbench
