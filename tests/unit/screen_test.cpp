#include "bench/plan/screen.hpp"

#include <gtest/gtest.h>

#include "solvers/catalog.hpp"

namespace solverbench {
namespace {

/// What a built-in solver would be told on a machine with a GPU of the given size.
std::string screened(const std::string& name, Shape shape, Index gpu_bytes = Index{1} << 40) {
  const Case id{{.type = ValueType::f32, .shape = shape}, Family::gtsv, name, 3 * shape.n};
  Description solver = description_of(id, built_in_solvers());
  solver.make = [](const Operands&) { return nullptr; };
  const Machine machine{.free_bytes = Index{1} << 40, .gpu = Gpu{.free_bytes = gpu_bytes}};
  const auto verdict = screen(id, solver, machine, false);
  return verdict ? std::string(name_of(verdict->status)) + ": " + verdict->facts.message : "runs";
}

TEST(Screen, NeverLaunchesASizeThatCusparseGetsSilentlyWrong) {
  EXPECT_EQ(screened("cusparse_gtsv2_strided_batch", {1025, 65537}), "runs");
  EXPECT_TRUE(screened("cusparse_gtsv2_strided_batch", {1024, 1 << 18}).starts_with("unsupported"));
  EXPECT_EQ(screened("cusparse_gtsv_interleaved_lu", {1024, 1 << 18}), "runs");
  EXPECT_TRUE(screened("cusparse_gtsv_interleaved_lu", {1024, 1 << 21}).starts_with("unsupported"));
}

TEST(Screen, NamesAMissingLibraryAndHowToGetIt) {
  const Case id{{Family::general}, Family::general, "cudss_lu"};
  Description solver = description_of(id, built_in_solvers());
  solver.make = nullptr;
  const Verdict verdict = screen(id, solver, {.gpu = Gpu{}}, false).value();
  EXPECT_EQ(verdict.status, Status::skipped);
  EXPECT_NE(verdict.facts.message.find("pip install nvidia-cudss"), std::string::npos);
}

TEST(Screen, SaysWhatDoesNotFit) {
  EXPECT_EQ(screened("cusparse_gtsv2", {2}), "unsupported: the solver needs n ≥ 3");
  EXPECT_EQ(screened("cusparse_gtsv2", {8, 2}),
            "unsupported: the solver takes one matrix, not a batch");
  EXPECT_EQ(screened("cusparse_gtsv2", {1 << 20}, 1 << 20),
            "skipped: needs 36.0 MiB of GPU memory, and 1.00 MiB is free");
}

}  // namespace
}  // namespace solverbench
