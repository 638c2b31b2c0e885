find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(solverbench_kernels STATIC host/solve.cpp)
add_library(solverbench::kernels ALIAS solverbench_kernels)
target_include_directories(solverbench_kernels
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>"
  PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/..")
target_compile_features(solverbench_kernels INTERFACE cxx_std_17)
target_link_libraries(solverbench_kernels PRIVATE ${OpenMP_CXX_LIBRARIES})
# At -O2, GCC vectorises only loops that need no remainder, and before version 12 none. Its pairing
# of scalar operations made complex floats five times slower.
set_source_files_properties(host/solve.cpp PROPERTIES COMPILE_OPTIONS
  "${OpenMP_CXX_FLAGS};$<$<CXX_COMPILER_ID:GNU>:-ftree-vectorize;-fno-tree-slp-vectorize;-fno-trapping-math>")
set_target_properties(solverbench_kernels PROPERTIES
  EXPORT_NAME kernels CXX_STANDARD 20 POSITION_INDEPENDENT_CODE ON CUDA_RUNTIME_LIBRARY None)

if(SOLVERBENCH_HAS_CUDA)
  target_sources(solverbench_kernels PRIVATE
    banded/f64.cu banded/c128.cu banded/c64.cu banded/f32.cu banded/narrow.cu
    wide/wide.cu factored/factored.cu lines/shared_band.cu lines/shifted.cu lines/short.cu
    wide/segments.cu parts/parts.cu
    systems/default_call.cu systems/interface.cu systems/real_matrix.cu
    triangular/analyze.cu triangular/solve.cu)
  target_compile_options(solverbench_kernels PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
  target_link_libraries(solverbench_kernels PUBLIC CUDA::cudart_static)
else()
  target_compile_definitions(solverbench_kernels PRIVATE SOLVERBENCH_HOST_ONLY)
endif()
