find_package(GTest REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_executable(unit-tests
  unit/all_work_test.cpp
  unit/batch_axes_test.cpp
  unit/cause_test.cpp
  unit/controls_test.cpp
  unit/fill_in_test.cpp
  unit/gpu_guards_test.cpp
  unit/grid_test.cpp
  unit/host_device_test.cpp
  unit/judge_test.cpp
  unit/known_fault_test.cpp
  unit/krylov_test.cpp
  unit/launcher_test.cpp
  unit/layout_test.cpp
  unit/matrix_market_test.cpp
  unit/placement_test.cpp
  unit/recipes_test.cpp
  unit/rule_test.cpp
  unit/screen_test.cpp
  unit/timer_test.cpp
  ../solvers/krylov.cpp
)
target_link_libraries(unit-tests PRIVATE solverbench_bench "${LAPACKE_LIBRARY}" GTest::gtest_main)

# Tests do little work of their own, and build much faster unoptimised.
target_compile_options(unit-tests PRIVATE -O0)

function(add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE solverbench_plugin)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/plugins")
endfunction()

set(examples "${PROJECT_SOURCE_DIR}/examples/plugins")
add_plugin(accidents plugins/accidents.cpp)
add_plugin(any_band plugins/any_band.cpp)
add_plugin(badly_described plugins/badly_described.c)
add_plugin(banded_mistakes plugins/banded_mistakes.cpp)
add_plugin(float_mode plugins/float_mode.cpp)
target_link_libraries(float_mode PRIVATE OpenMP::OpenMP_CXX)
add_plugin(grid plugins/grid.cpp)
add_plugin(periodic plugins/periodic.cpp)
add_plugin(planted plugins/planted.cpp)
add_plugin(real_mistakes plugins/real_mistakes.cpp)
add_plugin(sparse_mistakes plugins/sparse_mistakes.cpp)
add_plugin(weaknesses plugins/weaknesses.cpp)
add_plugin(c_thomas ${examples}/thomas.c)
if(SOLVERBENCH_HAS_CUDA)
  add_plugin(gpu_mistakes plugins/gpu_mistakes.cu)
  add_plugin(cuda_thomas ${examples}/thomas.cu)
endif()

# The sanitizers cannot follow the emulator from stack to stack.
if(NOT SOLVERBENCH_SANITIZE)
  add_subdirectory(kernels)
endif()

# Without libFuzzer they are still compiled and linked, so that they cannot rot.
foreach(name inputs reports)
  if(SOLVERBENCH_SANITIZE MATCHES fuzzer)
    add_executable(fuzz-${name} fuzz/${name}.cpp)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} MODULE fuzz/${name}.cpp)
    target_compile_options(fuzz-${name} PRIVATE -O0)
    target_link_options(fuzz-${name} PRIVATE LINKER:--no-undefined)
  endif()
endforeach()
target_link_libraries(fuzz-inputs PRIVATE solverbench_bench)
target_link_libraries(fuzz-reports PRIVATE solverbench_reports)

add_subdirectory(../examples/calls calls)
if(SOLVERBENCH_HAS_CUDA)
  add_subdirectory(../examples/trace trace-examples)
endif()
add_subdirectory(trace)
