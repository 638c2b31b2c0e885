cmake_minimum_required(VERSION 3.22)
project(solverbench VERSION 1.0.0 LANGUAGES C CXX)

option(SOLVERBENCH_CUDA "Build the GPU solvers, where a CUDA Toolkit is found" ON)
option(SOLVERBENCH_DEPRECATED "Build the routines that NVIDIA has deprecated, where they exist" ON)
option(SOLVERBENCH_MODULES "Build the adapters of PETSc and SuiteSparse, where they are found" ON)
option(SOLVERBENCH_PORTABLE "For a wheel: find NVIDIA's libraries in their pip packages" OFF)
option(SOLVERBENCH_TESTS "Build the tests" OFF)
option(SOLVERBENCH_UNITY "Compile each folder as one unit: faster once, slower after an edit" OFF)
option(SOLVERBENCH_WERROR "Treat warnings as errors" OFF)
set(SOLVERBENCH_SANITIZE "" CACHE STRING "The value of -fsanitize, if any")

include(cmake/cuda.cmake)
if(NOT PROJECT_IS_TOP_LEVEL)
  add_subdirectory(kernels) # Another project wants only the library.
  return()
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
# The build folder has the shape of an installed tree.
set(shared_files "${PROJECT_BINARY_DIR}/share/solverbench")
if(SKBUILD)
  set(tree solverbench/_tree/)
endif()
add_custom_target(programs) # What ./run builds.

find_package(PkgConfig REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
include(cmake/warnings.cmake)
include(cmake/modules.cmake)
include(cmake/available.cmake)

find_program(CCACHE ccache)
foreach(language C CXX CUDA)
  if(CCACHE AND NOT DEFINED CMAKE_${language}_COMPILER_LAUNCHER)
    set(CMAKE_${language}_COMPILER_LAUNCHER "${CCACHE}")
  endif()
endforeach()

# Ninja compiles in this order: the longest units first, so that no core idles at the end.
add_subdirectory(reference)
add_subdirectory(kernels)
include(cmake/shared_kernels.cmake)
foreach(folder bench reports solvers generators files core trace)
  add_subdirectory(${folder})
endforeach()

# Most files repeat their neighbours' templates, and compile twice as fast together.
foreach(part core files generators reference reports solvers measure bench)
  set_target_properties(solverbench_${part} PROPERTIES
    UNITY_BUILD ${SOLVERBENCH_UNITY} UNITY_BUILD_BATCH_SIZE 0
    # For the modules. Hidden symbols keep the code as fast as a program's.
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endforeach()

if(SOLVERBENCH_SANITIZE)
  # The sanitized tests spend their time here, where small functions must be inlined.
  target_compile_options(solverbench_reference PRIVATE -O1)
  target_compile_options(solverbench_cpu PRIVATE -O1)
  target_compile_options(solverbench_kernels PRIVATE -O1)
  # Eigen 3.4's SSE code loads a complex float as a double, which is misaligned.
  target_compile_definitions(solverbench_reference PRIVATE EIGEN_DONT_VECTORIZE)
endif()

if(NOT SOLVERBENCH_SANITIZE) # An interpreter cannot load what the sanitizers have built.
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()

if(SOLVERBENCH_TESTS)
  add_subdirectory(tests)
endif()
