#include <gtest/gtest.h>

#include "core/case.hpp"
#include "generators/make_problem.hpp"
#include "solvers/catalog.hpp"

namespace solverbench {
namespace {

using Installed = std::map<std::string, std::string>;
const Installed cuda_13_0{{"cusparse", "12.6.3"}, {"cublas", "13.1.0"}};
const Installed cuda_12_9{{"cusparse", "12.5.10"}, {"cublas", "12.9.1"}};
const Installed cuda_13_1{{"cusparse", "12.7.2"}};

const Verdict inaccurate{
    .status = Status::fail, .symptom = Symptom::large_residual, .forward_error = 1e-13};
const Verdict not_finite{Status::fail, Symptom::non_finite};

Verdict with_cause(Verdict verdict, const Diagnosis& diagnosis) {
  verdict.diagnosis = diagnosis;
  return verdict;
}

bool is_excused(const char* solver, const ProblemKey& key, Verdict verdict,
                const Installed& installed = cuda_13_0) {
  const Catalog catalog = built_in_solvers();
  ProblemKey from_a_file = key;
  from_a_file.matrix = from_a_file.matrix_file = "mine.mtx";
  apply_known_faults(description_of({key, key.family, solver}, catalog).faults, installed,
                     from_a_file, make_problem(key).traits, verdict);
  return verdict.status == Status::known_fault;
}

ProblemKey tridiagonal(const char* recipe, Index n) { return {.matrix = recipe, .shape = {n}}; }

TEST(KnownFault, NeedsAPropertyOfTheMatrix) {
  EXPECT_TRUE(is_excused("cusparse_gtsv2_nopivot", tridiagonal("poisson", 512), inaccurate));
  EXPECT_FALSE(is_excused("cusparse_gtsv2_nopivot", tridiagonal("dominant", 512), inaccurate));
  EXPECT_TRUE(is_excused("cusparse_gtsv2", tridiagonal("tiny_diagonal", 512), inaccurate));
  EXPECT_TRUE(is_excused("cusparse_gtsv2", tridiagonal("tiny_subdiagonal", 512), inaccurate));
  EXPECT_FALSE(is_excused("cusparse_gtsv2", tridiagonal("random", 512), inaccurate));
}

TEST(KnownFault, OfAJoinedBatchNeedsSeveralSystemsWithoutDominance) {
  const char* solver = "cusparse_gtsv2_joined";
  const Verdict zero_pivot = with_cause(not_finite, {Cause::pivot});
  EXPECT_TRUE(is_excused(solver, {.matrix = "needs_pivoting", .shape = {65, 33}}, zero_pivot));
  EXPECT_TRUE(is_excused(solver, {.matrix = "arithmetic_values", .shape = {65, 33}}, inaccurate));
  EXPECT_FALSE(is_excused(solver, {.matrix = "dominant", .shape = {65, 33}}, inaccurate));
  EXPECT_FALSE(is_excused(solver, tridiagonal("needs_pivoting", 1025), zero_pivot));
}

TEST(KnownFault, OfQrNeedsASmallResidualAndRowsThatMayDiffer) {
  const char* solver = "cusparse_gtsv_interleaved_qr";
  const Verdict lost_row{Status::fail, Symptom::inaccurate_row};
  EXPECT_TRUE(is_excused(solver, tridiagonal("scaled_rows", 65), lost_row));
  EXPECT_FALSE(is_excused(solver, tridiagonal("scaled_rows", 65), inaccurate));
  EXPECT_FALSE(is_excused(solver, tridiagonal("poisson", 65), lost_row));
}

TEST(KnownFault, ExcusesOnlyItsOwnSymptom) {
  const char* solver = "cusparse_gtsv2_nopivot";
  const ProblemKey huge = tridiagonal("near_overflow", 8);
  EXPECT_TRUE(is_excused(solver, huge, not_finite));
  for (const Verdict& other : {inaccurate, with_cause(not_finite, {Cause::not_written}),
                               stopped(Status::crash, "signal 11"), stopped(Status::timeout, "")}) {
    EXPECT_FALSE(is_excused(solver, huge, other));
  }
  const ProblemKey poisson = tridiagonal("poisson", 512);
  EXPECT_FALSE(is_excused(solver, poisson, not_finite));
  EXPECT_FALSE(is_excused(solver, poisson, with_cause(inaccurate, {Cause::previous_values})));
  for (const char* array : {"b", "d"}) {
    const Diagnosis overrun{
        .cause = Cause::stray_write, .detail = Detail::past_end, .array = array};
    EXPECT_EQ(is_excused("cusparse_gtsv_interleaved_lu", tridiagonal("dominant", 3),
                         with_cause({Status::fail}, overrun)),
              array == std::string("b"));
  }
}

TEST(KnownFault, HoldsOnlyForItsVersions) {
  const ProblemKey gaps{Family::spmv, ValueType::f32, "random_sparse", {9}, 1, {.gap = 3}};
  const Verdict misaligned = with_cause({Status::error}, {Cause::misaligned_address});
  EXPECT_TRUE(is_excused("cusparse_spmv_coo", gaps, misaligned, cuda_12_9));
  EXPECT_FALSE(is_excused("cusparse_spmv_coo", gaps, misaligned, cuda_13_1));
  const ProblemKey tiny{Family::general, ValueType::c64, "near_underflow", {9}};
  for (const Installed& installed : {cuda_12_9, cuda_13_0}) {
    EXPECT_TRUE(is_excused("cublas_getrf_batched", tiny, {Status::fail, Symptom::reported_pivot},
                           installed));
  }
}

}  // namespace
}  // namespace solverbench
