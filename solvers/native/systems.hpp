// A case in the terms of the library's banded solves, on either processor.
#pragma once

#include <fmt/format.h>
#include <solverbench/kernels.h>

#include "core/solver.hpp"

namespace solverbench {

inline solverbench_systems systems_of(const Operands& in) {
  const auto strides_of = [](const ArrayLayout& layout) {
    return solverbench_strides{layout.row_stride, layout.column_stride, layout.group_stride};
  };
  solverbench_systems systems{.type = static_cast<int>(in.type),
                              .lower = static_cast<int>(in.band.lower),
                              .upper = static_cast<int>(in.band.upper),
                              .options = in.band.periodic ? SOLVERBENCH_WITH_CORNERS : 0,
                              .n = in.n,
                              .inner = in.layout.group,
                              .outer = in.layout.columns / in.layout.group,
                              .matrix = strides_of(in.diagonal_layout),
                              .b = in.b,
                              .x = in.x,
                              .vectors = strides_of(in.layout),
                              .shift = in.shift};
  if (in.shift != nullptr) systems.options |= SOLVERBENCH_REAL_MATRIX;
  std::copy(in.diagonals.begin(), in.diagonals.end(), systems.diagonals);
  if (in.rhs > 1) systems.matrix = {in.diagonal_layout.row_stride, 0, 0};
  if (in.rhs > 1 && in.batch > 1) {
    systems.inner = in.rhs;
    systems.outer = in.batch;
    systems.matrix.outer = in.diagonal_layout.column_stride;
    systems.vectors.outer = in.layout.offset(in.rhs, 0);
  }
  return systems;
}

inline Outcome outcome_of(const std::vector<std::int32_t>& findings, const Operands& in) {
  const Index column = std::ranges::find(findings, SOLVERBENCH_ZERO_PIVOT) - findings.begin();
  if (column == std::ssize(findings)) {
    const bool cancelled = std::ranges::count(findings, SOLVERBENCH_CANCELLED_PIVOT) > 0;
    return {.remark = cancelled ? "it did say that a last pivot cancelled to zero" : ""};
  }
  return {.singular_row = 0,
          .remark = fmt::format("in system {}; the kernel does not say which row",
                                in.shift != nullptr ? column : column / in.rhs)};
}

}  // namespace solverbench
