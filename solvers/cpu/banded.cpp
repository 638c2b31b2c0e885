// The library's banded solve on the CPU. It shows what a GPU really has to beat.
#include <fmt/format.h>

#include "core/description.hpp"
#include "core/errors.hpp"
#include "solvers/native/systems.hpp"

namespace solverbench {
namespace {

template <class T>
class HostBanded final : public Solver {
 public:
  explicit HostBanded(const Operands& operands) : Solver(operands) {
    systems_.zero_pivot = findings_.data();
  }

  void solve() override {
    if (const int status = solverbench_systems_solve_on_host(&systems_); status != 0)
      throw CaseStopped(Status::error, solverbench_error_message(status));
  }

  Outcome outcome() override { return outcome_of(findings_, in); }

 private:
  solverbench_systems systems_ = systems_of(in);
  std::vector<std::int32_t> findings_ = std::vector<std::int32_t>(in.batch * in.rhs);
};

}  // namespace

Catalog cpu_banded() {
  constexpr Index any = std::numeric_limits<Index>::max();
  Catalog variants;
  for (const Family family : families_where(is_banded)) {
    for (const Layout layout : {Layout::interleaved, Layout::middle, Layout::strided}) {
      variants.push_back(
          {.name = fmt::format("cpu_{}_{}", name_of(family), name_of(layout)),
           .routine = "solverbench_systems_solve_on_host",
           .example = "docs/kernels.md#on-the-cpu",
           .library = Library::cpu,
           .family = family,
           .device = Processor::cpu,
           .takes = {.layout = layout,
                     .many_rhs = true,
                     .corners = has_fixed_width(family) ? Corners::too : Corners::never,
                     .shifts = Shifts::too,
                     .any_strides = true},
           .pivots = true,
           .reports_zero_column = true,
           .limits = Limits{.max_n = any, .max_columns = any},
           .overwrites = {Input::b},
           .make = factory<HostBanded>()});
    }
  }
  return variants;
}

}  // namespace solverbench
