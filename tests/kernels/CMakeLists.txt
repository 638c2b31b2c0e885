# The kernels' own source as plain C++, with the emulator's headers in place of CUDA's.
file(GLOB kernel_sources "${PROJECT_SOURCE_DIR}/kernels/*/*.cu")
set_source_files_properties(${kernel_sources} PROPERTIES LANGUAGE CXX)
add_library(emulated_kernels STATIC emulator/fibers.cpp ${kernel_sources}
  "${PROJECT_SOURCE_DIR}/kernels/host/solve.cpp")
find_package(OpenMP REQUIRED COMPONENTS CXX)
target_link_libraries(emulated_kernels PRIVATE OpenMP::OpenMP_CXX)
target_include_directories(emulated_kernels
  PRIVATE emulator "${PROJECT_SOURCE_DIR}" PUBLIC "${PROJECT_SOURCE_DIR}/kernels/include")
target_compile_options(emulated_kernels PRIVATE -O1 -Wno-unknown-pragmas)
set_target_properties(emulated_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_plugin(emulated emulator/plugin.cpp emulator/runtime.cpp)
target_link_libraries(emulated PRIVATE emulated_kernels)

# The same tests, for the emulator and for a GPU.
function(add_kernel_tests name library on_gpu)
  add_executable(${name}
    arguments_test.cpp banded_test.cpp default_call_test.cpp drawn_test.cpp factored_test.cpp
    singular_test.cpp triangular_test.cpp)
  target_compile_definitions(${name} PRIVATE ON_GPU=${on_gpu})
  target_compile_options(${name} PRIVATE -O1)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE ${library} GTest::gtest_main)
endfunction()

add_kernel_tests(emulated-kernel-tests emulated_kernels 0)
target_sources(emulated-kernel-tests PRIVATE emulator/troubles_test.cpp)
if(SOLVERBENCH_HAS_CUDA)
  add_kernel_tests(kernel-tests solverbench::kernels 1)
  add_executable(kernels-example "${PROJECT_SOURCE_DIR}/examples/kernels/poisson.cu")
  add_executable(adi-example "${PROJECT_SOURCE_DIR}/examples/kernels/adi.cpp")
  foreach(example kernels-example adi-example)
    target_link_libraries(${example} PRIVATE solverbench::kernels)
  endforeach()
  if(TARGET CUDA::cufft)
    add_executable(pressure-example "${PROJECT_SOURCE_DIR}/examples/kernels/pressure.cu")
    target_link_libraries(pressure-example PRIVATE solverbench::kernels CUDA::cufft)
  endif()
endif()
