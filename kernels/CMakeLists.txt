add_library(solverbench_kernels STATIC
  banded/f64.cu banded/c128.cu banded/c64.cu banded/f32.cu banded/narrow.cu
  factored/factored.cu wide/wide.cu systems/default_call.cu systems/interface.cu
  triangular/analyze.cu triangular/solve.cu)
add_library(solverbench::kernels ALIAS solverbench_kernels)
target_include_directories(solverbench_kernels
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>"
  PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/..")
target_compile_options(solverbench_kernels PRIVATE --extended-lambda)
target_compile_features(solverbench_kernels INTERFACE cxx_std_17)
target_link_libraries(solverbench_kernels PUBLIC CUDA::cudart_static)
set_target_properties(solverbench_kernels PROPERTIES
  EXPORT_NAME kernels POSITION_INDEPENDENT_CODE ON CUDA_RUNTIME_LIBRARY None)
