// A worker that runs inside the user's interpreter, and calls solvers that are written in Python.
#include "bench/process/worker.hpp"

#include <nanobind/stl/complex.h>

#include <cfenv>

#include "core/errors.hpp"
#include "python/host/bindings.hpp"
#include "solvers/catalog.hpp"
#include "solvers/module.hpp"

namespace solverbench::python {
namespace {

/// Holds the GIL for `work`, and turns its exception into an error with the traceback.
auto in_python(const auto& work) {
  const nb::gil_scoped_acquire lock;
  try {
    return work();
  } catch (const nb::python_error& error) {
    const nb::object explained = nb::module_::import_("solverbench._worker").attr("explained");
    throw CaseStopped(Status::error, nb::cast<std::string>(explained(error.value())));
  }
}

std::uintptr_t address_of(const void* array) { return reinterpret_cast<std::uintptr_t>(array); }

/// The keywords of `Call` in _case.py.
nb::dict call_of(const Operands& in) {
  nb::dict call;
  nb::list diagonals;
  for (const void* diagonal : in.diagonals) diagonals.append(address_of(diagonal));
  call["type"] = std::string(name_of(in.type));
  call["sizes"] = nb::make_tuple(in.n, in.batch, in.rhs, in.matrix.entries);
  call["diagonals"] = diagonals;
  call["csr"] = nb::make_tuple(address_of(in.matrix.values), address_of(in.matrix.column),
                               address_of(in.matrix.row_start));
  call["b"] = address_of(in.b);
  call["x"] = address_of(in.x);
  call["stream"] = address_of(in.stream);
  call["is_plain"] = in.options.operation == Operation::n && in.options.base == 0;
  nb::dict options;
  options["periodic"] = in.band.periodic;
  options["lower"] = is_banded(in.family) ? nb::cast(in.band.lower)
                                          : nb::cast(in.options.triangle == Triangle::lower);
  options["unit_diagonal"] = in.options.diagonal == Diagonal::unit;
  options["tolerance"] = tolerance_for(in.type, in.options);
  options["max_iterations"] = in.options.max_iterations;
  for (const auto& [name, factor] :
       {std::pair("alpha", in.product.alpha), {"beta", in.product.beta}})
    options[name] = has_imaginary_part(in.type) ? nb::cast(factor) : nb::cast(factor.real());
  call["options"] = options;
  return call;
}

class PythonSolver final : public Solver {
 public:
  PythonSolver(const Operands& operands, nb::handle entry) : Solver(operands) {
    in_python([&] {
      const nb::object admitted = entry.attr("admit")(**call_of(in));
      if (nb::isinstance<nb::tuple>(admitted)) {
        throw CaseStopped(from_name<Status>(nb::cast<std::string>(admitted[0])).value(),
                          nb::cast<std::string>(admitted[1]));
      }
      case_ = admitted;
    });
  }

  ~PythonSolver() override {
    const nb::gil_scoped_acquire lock;
    case_.reset();
    PyGC_Collect();  // Or garbage that waits for its turn would look like a leak.
  }

  void analyze() override { run("analyze"); }
  void factor() override { run("factor"); }
  void solve() override { run("solve"); }

  const void* own_answer() override {
    return in_python([&] { return PyLong_AsVoidPtr(case_.attr("own_answer")().ptr()); });
  }

  Outcome outcome() override {
    const nb::gil_scoped_acquire lock;
    Outcome outcome;
    if (nb::cast<bool>(case_.attr("is_singular"))) outcome.singular_row = 0;
    if (nb::cast<bool>(case_.attr("solver").attr("iterative"))) {
      outcome.converged = nb::cast<bool>(case_.attr("converged"));
      outcome.iterations = 0;
    }
    return outcome;
  }

 private:
  void run(const char* phase) {
    in_python([&] { case_.attr("run")(phase); });
  }

  nb::object case_;
};

PluginFacts facts_about(nb::handle solver, const std::string& path, const std::string& file) {
  const auto text = [](nb::handle value) { return nb::cast<std::string>(value); };
  const Family family = from_name<Family>(text(solver.attr("family"))).value();
  PluginFacts facts{.path = path,
                    .name = text(solver.attr("name")),
                    .file = file,
                    .family = SOLVERBENCH_GTSV + static_cast<Index>(family),
                    .layout = is_banded(family) ? SOLVERBENCH_STRIDED : SOLVERBENCH_ONE_MATRIX,
                    .flags = SOLVERBENCH_PACKED,
                    .analyzes = nb::cast<bool>(solver.attr("has")("analyze")),
                    .factors = nb::cast<bool>(solver.attr("has")("factor"))};
  for (const nb::handle type : solver.attr("types"))
    facts.types |= 1 << static_cast<int>(from_name<ValueType>(text(type)).value());
  for (const auto& [promise, flag] : {std::pair("on_gpu", SOLVERBENCH_ON_GPU),
                                      {"many_rhs", SOLVERBENCH_MANY_RHS},
                                      {"pivots", SOLVERBENCH_PIVOTS},
                                      {"in_place", SOLVERBENCH_IN_PLACE},
                                      {"overwrites_matrix", SOLVERBENCH_OVERWRITES_MATRIX},
                                      {"blocks", SOLVERBENCH_BLOCKS},
                                      {"needs_definite", SOLVERBENCH_NEEDS_DEFINITE},
                                      {"iterative", SOLVERBENCH_ITERATIVE},
                                      {"periodic", SOLVERBENCH_PERIODIC}}) {
    if (nb::bool_(nb::object(solver.attr(promise)))) facts.flags |= flag;
  }
  return facts;
}

/// `plugins` maps each path, as bytes, to its file and its entries, or to why it cannot be loaded.
int serve_in_python(const nb::bytes& shared_files, const nb::dict& plugins) {
  // A module that was built with -Ofast flushes subnormal numbers for all, the judge included.
  std::fesetenv(FE_DFL_ENV);
  module_folder() = shared_files.c_str();
  const auto load = [&](const std::string& path) {
    const nb::gil_scoped_acquire lock;
    const nb::object plugin = plugins[nb::bytes(path.c_str())];
    if (nb::isinstance<nb::str>(plugin)) refuse_plugin(path, nb::cast<std::string>(plugin));
    std::vector<LoadedSolver> loaded;
    for (const nb::handle entry : nb::object(plugin[1])) {
      loaded.push_back(
          {facts_about(entry.attr("solver"), path, nb::cast<nb::bytes>(plugin[0]).c_str()),
           [entry](const Operands& in) { return std::make_unique<PythonSolver>(in, entry); },
           current_float_mode()});
    }
    return loaded;
  };
  const nb::gil_scoped_release others_may_run;
  return serve(built_in_solvers(), load);
}

}  // namespace

void bind_worker(nb::module_& module) { module.def("serve", serve_in_python); }

}  // namespace solverbench::python
