# Sets SOLVERBENCH_HAS_CUDA, and enables the language where it is true.
set(SOLVERBENCH_HAS_CUDA OFF)
if(SOLVERBENCH_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc
    HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
endif()
if(NOT SOLVERBENCH_CUDA OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "No CUDA Toolkit in use: building the CPU solvers only")
  return()
endif()

execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --version OUTPUT_VARIABLE banner)
if(banner MATCHES "release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_LESS 12.0)
  message(STATUS "CUDA ${CMAKE_MATCH_1} is older than the minimum, 12.0: building the CPU solvers only")
  return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # CMake's "native" fails on a machine with no GPU, such as a cluster's login node.
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE present ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" present "${present}")
  string(REGEX REPLACE "[.\n]" "" present "${present}")
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-arch OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  include("${CMAKE_CURRENT_LIST_DIR}/architectures.cmake")
  choose_architectures("${present}" "${known}" CMAKE_CUDA_ARCHITECTURES)
endif()

# CMake learns nvcc's C++20 flag only in 3.25.2.
set(CMAKE_CUDA_STANDARD 17)
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
set(SOLVERBENCH_HAS_CUDA ON)
message(STATUS "CUDA ${CUDAToolkit_VERSION}, for architectures ${CMAKE_CUDA_ARCHITECTURES}")
