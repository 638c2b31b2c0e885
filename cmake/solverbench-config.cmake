# find_package(solverbench) gives the target solverbench::kernels.
include("${CMAKE_CURRENT_LIST_DIR}/solverbench-targets.cmake")
get_target_property(solverbench_needs solverbench::kernels INTERFACE_LINK_LIBRARIES)
if(solverbench_needs MATCHES "CUDA::")
  include(CMakeFindDependencyMacro)
  find_dependency(CUDAToolkit)
endif()
