// `bench check` on arrays.
#include <nanobind/ndarray.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>

#include "bench/command_line.hpp"
#include "bench/commands/commands.hpp"
#include "bench/plan/user_system.hpp"
#include "core/errors.hpp"
#include "python/host/bindings.hpp"

namespace solverbench::python {
namespace {

using Dense = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using Indices = nb::ndarray<const CsrIndex, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
/// The numbers of rows and columns, and each entry's row, column and value.
using Entries = std::tuple<Index, Index, Indices, Indices, Dense>;

NpyArray copy_of(const Dense& array) {
  NpyArray copy{{array.shape_ptr(), array.shape_ptr() + array.ndim()}};
  for (const ValueType type : all_types) {
    with_type(type, [&]<class T>(T) {
      if (array.dtype() != nb::dtype<T>()) return;
      const T* const first = static_cast<const T*>(array.data());
      copy.numbers = std::vector<T>(first, first + array.size());
      copy.type = type;
    });
  }
  return copy;
}

Source source_of(const std::string& name, const Dense& array) {
  if (array.size() == 0) throw InputError(name + ": the array is empty");
  return {name, copy_of(array)};
}

Source source_of(const std::string& name, const Entries& entries) {
  const Indices& rows = std::get<2>(entries);
  const Indices& columns = std::get<3>(entries);
  const auto assembled = [&]<class T>(const std::vector<T>& values) {
    std::vector<Triplet<Double<T>>> triplets(values.size());
    for (std::size_t k = 0; k < values.size(); ++k) triplets[k] = {rows(k), columns(k), values[k]};
    return assemble(std::get<0>(entries), std::get<1>(entries), triplets);
  };
  MatrixFile file =
      file_of(std::visit(assembled, copy_of(std::get<4>(entries)).numbers), Storage::coordinate);
  file.duplicates = static_cast<Index>(rows.size()) - file.matrix.pattern.entries();
  return {.name = name, .sparse = std::move(file)};
}

std::string check(const std::vector<std::string>& flags, const std::variant<Dense, Entries>& a,
                  const std::optional<Dense>& b, const Dense& x) {
  const nb::gil_scoped_release others_may_run;
  // A module that was built with -Ofast flushes subnormal numbers for the whole thread.
  FloatMode callers = current_float_mode();
  const std::unique_ptr<FloatMode, int (*)(const FloatMode*)> restores(&callers, std::fesetenv);
  std::fesetenv(FE_DFL_ENV);
  const Sources sources{std::visit([](const auto& given) { return source_of("A", given); }, a),
                        b ? source_of("b", *b) : Source{}, source_of("x", x)};
  return check_json(check_answer(parse_check_flags(flags), sources));
}

}  // namespace

void bind_check(nb::module_& module) {
  module.def("check", check, nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace solverbench::python
