find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

add_library(solverbench_measure STATIC
  measure/arrangement.cpp
  measure/cuda_device.cpp
  measure/guarded_array.cpp
  measure/host_device.cpp
  measure/machine.cpp
  measure/phase_times.cpp
  measure/placement.cpp
  measure/probes.cpp
  measure/run_case.cpp
  measure/run_queue.cpp
  measure/stage.cpp
  measure/stage_spots.cpp
  measure/timer.cpp
  measure/transposed_solver.cpp
  measure/trial.cpp
  measure/variation.cpp
)
target_link_libraries(solverbench_measure
  PUBLIC solverbench_generators solverbench_reference solverbench_reports solverbench_solvers
  PRIVATE benchmark::benchmark ${CMAKE_DL_LIBS})
target_compile_definitions(solverbench_measure PUBLIC
  SOLVERBENCH_VERSION="${PROJECT_VERSION}" SOLVERBENCH_EIGEN_VERSION="${Eigen3_VERSION}")
if(SOLVERBENCH_HAS_CUDA)
  target_sources(solverbench_measure PRIVATE measure/device_kernels.cu)
endif()

# A library, so that the tests can run the same command with solvers of their own.
add_library(solverbench_bench STATIC
  command_line.cpp
  commands/check.cpp
  commands/compare.cpp
  commands/export.cpp
  commands/generate.cpp
  commands/history.cpp
  commands/inspect.cpp
  commands/merge.cpp
  commands/run.cpp
  commands/show.cpp
  commands/solvers.cpp
  commands/trace.cpp
  flags.cpp
  plan/filter.cpp
  plan/folder.cpp
  plan/launcher.cpp
  plan/lists.cpp
  plan/plan.cpp
  plan/problem_set.cpp
  plan/reproduce.cpp
  plan/routine_names.cpp
  plan/screen.cpp
  plan/shard.cpp
  plan/suites.cpp
  plan/user_system.cpp
  plan/validation.cpp
  process/channel.cpp
  process/interrupt.cpp
  process/keeper.cpp
  process/supervisor.cpp
  process/worker.cpp
  process/worker_command.cpp
  process/worker_process.cpp
  run/bandwidth_limit.cpp
  run/boundary.cpp
  run/cautions.cpp
  run/context.cpp
  run/controls.cpp
  run/expected_faults.cpp
  run/hard_cases.cpp
  run/outputs.cpp
  run/progress.cpp
  run/runner.cpp
  run/save_findings.cpp
  run/time_budget.cpp
  trace/misuses.cpp
  trace/program.cpp
  trace/recording.cpp
  trace/savings.cpp
  trace/traced_system.cpp
)
target_link_libraries(solverbench_bench PUBLIC solverbench_measure
  PRIVATE CLI11::CLI11 PkgConfig::PCRE2 ZLIB::ZLIB)

add_executable(bench main.cpp)
target_link_libraries(bench PRIVATE solverbench_bench)

install(TARGETS bench DESTINATION ${tree}bin)
add_dependencies(programs bench)
