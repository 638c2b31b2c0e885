#include "bench/process/worker.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

#include "bench/measure/machine.hpp"
#include "bench/measure/profiler_range.hpp"
#include "bench/measure/run_case.hpp"
#include "bench/process/channel.hpp"
#include "core/errors.hpp"
#include "generators/make_problem.hpp"
#include "solvers/petsc/options.hpp"

namespace solverbench {
namespace {

class Worker {
 public:
  Worker(Catalog catalog, PythonLoader load_python)
      : catalog_(std::move(catalog)), load_python_(std::move(load_python)) {}

  void serve() {
    while (const auto request = receive_message<Request>(socket_)) {
      Reply reply;
      try {
        if (!plugins_) load_plugins();
        reply = std::visit([&](const auto& asked) -> Reply { return answer(asked); }, *request);
      } catch (const InputError& error) {
        reply = Refused{error.what()};
      } catch (...) {
        reply = Finished{{verdict_for_exception()}};
      }
      if (auto* end = std::get_if<Finished>(&reply))
        end->spoiled = end->result.verdict.status != Status::pass && !gpu_works();
      send(reply);
    }
  }

 private:
  void send(const Reply& reply) {
    send_message(socket_, reply);
    last_sent_ = std::chrono::steady_clock::now();
  }

  /// Waking the supervisor after each step would be much of a small case's time. So a time limit is
  /// not restarted in its first thousandth.
  void report_step(const StepDone& step) {
    const std::chrono::duration<double> quiet = std::chrono::steady_clock::now() - last_sent_;
    if (step.settled || has_budget_ || quiet.count() > settings_.timeout_s / 1000) send(step);
  }

  void load_plugins() {
    plugins_.emplace();
    for (const std::string& path : settings_.plugins) {
      const bool in_python = load_python_ && is_python_plugin(path);
      for (const LoadedSolver& solver : in_python ? load_python_(path) : load_library(path)) {
        add_to_catalog(solver, catalog_);
        plugins_->push_back(solver.facts);
      }
    }
    add_petsc_solvers(settings_.petsc, catalog_);
  }

  Loaded answer(LoadSolvers /*request*/) {
    Loaded loaded{plugins_.value()};
    for (const std::string& options : settings_.petsc) {
      if (const auto note = try_petsc_options(options)) loaded.notes.push_back(*note);
    }
    return loaded;
  }

  bool gpu_works() {
    try {
      if (gpu_) gpu_->finish();
      return true;
    } catch (const CaseStopped&) {
      return false;
    }
  }

  Device& gpu() {
    if (!gpu_) gpu_ = make_cuda_device(settings_.device, settings_.device_wraps);
    return *gpu_;
  }

  Machine answer(DescribeMachine /*request*/) {
    constexpr Index host_copy_bytes = Index{1} << 27;
    constexpr Index gpu_copy_bytes = Index{1} << 30;
    Machine machine = describe_host();
    machine.copy_gb_per_s =
        measure_copy_rate(*host_, std::min(host_copy_bytes, machine.free_bytes / 8));
    try {
      Device& device = gpu();
      describe_gpu(machine);
      Gpu& found = machine.gpu.value();
      found.copy_gb_per_s =
          measure_copy_rate(device, std::min(gpu_copy_bytes, found.free_bytes / 4));
    } catch (const CaseStopped& stop) {
      machine.gpu.reset();
      machine.no_gpu_reason = stop.what();
    }
    return machine;
  }

  Device& device_of(const Description& solver) {
    return solver.device == Processor::gpu ? gpu() : *host_;
  }

  Probed answer(const ProbeCase& request) {
    const Description& solver = description_of(request.id, catalog_);
    Device& device = device_of(solver);
    send(StepDone{});
    return {shows_weakness(request.probe, solver, device, request.id.problem)};
  }

  Finished answer(const RunCase& request) {
    const Case& id = request.id;
    const Description& solver = description_of(id, catalog_);
    Device& device = device_of(solver);
    if (!workbench_ || workbench_->problem().key != id.problem) replace_workbench(id.problem);
    has_budget_ = request.has_budget;
    send(StepDone{.traits = workbench_->problem().traits});
    const ProfilerRange range(case_name(id));
    Settings settings = settings_;
    settings.timed = settings.timed && request.timed;
    return {workbench_->run(solver, device, settings)};
  }

  void replace_workbench(const ProblemKey& key) {
    constexpr double huge = 1 << 27;
    const bool was_huge = workbench_ && workbench_->problem().key.shape.unknowns() > huge;
    workbench_.reset();  // First, so that two problems are never held at once.
    if (was_huge) malloc_trim(0);
    workbench_.emplace(
        make_problem(key),
        [this](const Result* settled) {
          report_step({.settled = settled != nullptr ? std::optional(*settled) : std::nullopt});
        },
        [this](Phase phase) { report_step({.begins = phase}); });
  }

  Catalog catalog_;
  PythonLoader load_python_;
  std::optional<std::vector<PluginFacts>> plugins_;
  Descriptor socket_{worker_socket};
  Settings settings_ = receive_message<Settings>(socket_).value_or(Settings{});
  std::unique_ptr<Device> host_ = make_host_device();
  std::unique_ptr<Device> gpu_;
  std::optional<Workbench> workbench_;
  bool has_budget_ = false;
  std::chrono::steady_clock::time_point last_sent_;
};

}  // namespace

int serve(const Catalog& catalog, const PythonLoader& load_python) {
  // Keep freed memory: touching fresh pages costs more than filling them.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  // A plug-in's last words before a crash matter most.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  // A plug-in's child must not answer in the worker's place.
  checked(fcntl(worker_socket, F_SETFD, FD_CLOEXEC), "fcntl");
  pthread_atfork(nullptr, nullptr, [] { close(worker_socket); });
  Worker(catalog, load_python).serve();
  return 0;
}

}  // namespace solverbench
