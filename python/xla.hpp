// What the banded solve's custom calls for XLA share. Their operands are the diagonals, any shift
// and b, all packed and with as many axes. Their results are x and a workspace, since a call in a
// command buffer may not allocate.
#pragma once

#if SOLVERBENCH_HAS_XLA
#include <xla/ffi/api/ffi.h>

#include "python/arrays.hpp"

namespace solverbench::python {

namespace ffi = xla::ffi;
using Result = ffi::Result<ffi::AnyBuffer>;

template <class Binding>
auto with_operands(Binding binding) {
  return std::move(binding)
      .RemainingArgs()
      .template Ret<ffi::AnyBuffer>()
      .template Ret<ffi::AnyBuffer>()
      .template Attr<std::int32_t>("lower")
      .template Attr<std::int32_t>("axis")
      .template Attr<std::int32_t>("options");
}

/// `solve(systems)` returns the library's status.
ffi::Error with_systems(ffi::RemainingArgs arrays, const ffi::AnyBuffer& x, int lower, int axis,
                        int options, const auto& solve) try {
  const auto view_of = [](const ffi::AnyBuffer& buffer) {
    const auto shape = buffer.dimensions();
    return packed_view(buffer.untyped_data(), {shape.begin(), shape.end()});
  };
  std::vector<View> views(arrays.size());
  for (std::size_t k = 0; k < views.size(); ++k)
    views[k] = view_of(arrays.get<ffi::AnyBuffer>(k).value());
  constexpr std::array types{ffi::F32, ffi::F64, ffi::C64, ffi::C128};
  const auto type = static_cast<int>(std::ranges::find(types, x.element_type()) - types.begin());
  const auto systems =
      as_systems({type, lower, axis, options}, std::span(views).first(views.size() - 1),
                 views.back(), view_of(x));
  check_status(solve(&std::get<solverbench_systems>(systems)));
  return ffi::Error::Success();
} catch (const std::exception& error) {
  return ffi::Error::Internal(std::string("solverbench: ") + error.what());
}

inline void bind_xla(nb::module_& module, XLA_FFI_Handler* handler,
                     int (*workspace)(const solverbench_systems*, std::size_t*)) {
  using Shape = std::vector<std::int64_t>;
  module.attr("xla_handler") = nb::capsule(reinterpret_cast<void*>(handler));
  // None where the shapes have too many axes.
  module.def("xla_workspace",
             [workspace](int type, const std::vector<Shape>& shapes, int lower, int axis,
                         int options) -> std::optional<std::size_t> {
               std::vector<View> views;
               views.reserve(shapes.size());
               // Any address will do, but a null shift would be none.
               for (const Shape& shape : shapes) views.push_back(packed_view(&shape, shape));
               const auto found =
                   as_systems({type, lower, axis, options},
                              std::span(views).first(views.size() - 1), views.back(), views.back());
               if (std::holds_alternative<Misfit>(found)) return std::nullopt;
               std::size_t bytes = 0;
               check_status(workspace(&std::get<solverbench_systems>(found), &bytes));
               return bytes;
             });
}

}  // namespace solverbench::python
#endif
