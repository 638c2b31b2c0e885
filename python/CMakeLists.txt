# The extension modules, for each version of Python among those given. One version may have the
# user's solvers, and another the plotting libraries.
set(SOLVERBENCH_PYTHONS python3 /usr/bin/python3 CACHE STRING "The interpreters to build for")
set(if_missing STATUS)
if(SKBUILD)
  set(SOLVERBENCH_PYTHONS "${Python_EXECUTABLE}")
  set(if_missing FATAL_ERROR)
endif()

function(ask_python python code result)
  execute_process(COMMAND "${python}" -c "${code}" OUTPUT_VARIABLE answer ERROR_QUIET
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

list(GET SOLVERBENCH_PYTHONS 0 first)
ask_python("${first}" "import nanobind; print(*nanobind.__path__)" installed)
find_path(nanobind_FOLDER src/nb_combined.cpp NO_CACHE
  HINTS "${installed}" "${PROJECT_BINARY_DIR}/packages/nanobind")

ask_python("${first}" "import jaxlib; print(*jaxlib.__path__)" installed)
find_path(xla_FOLDER xla/ffi/api/ffi.h NO_CACHE PATH_SUFFIXES include
  HINTS "${PROJECT_BINARY_DIR}/packages/jaxlib" "${installed}")
if(SOLVERBENCH_HAS_CUDA)
  add_library(solverbench_python_kernels STATIC cuda/findings.cu cuda/gradient.cu)
  target_include_directories(solverbench_python_kernels PRIVATE .. ../kernels/include)
  target_link_libraries(solverbench_python_kernels PUBLIC CUDA::cudart_static)
  set_target_properties(solverbench_python_kernels PROPERTIES
    POSITION_INDEPENDENT_CODE ON CUDA_RUNTIME_LIBRARY None)
endif()

set(folder "${shared_files}/python")
file(MAKE_DIRECTORY "${folder}")
foreach(package python/solverbench reports/python/bench_plot)
  cmake_path(GET package FILENAME name)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${package}" "${folder}/${name}" SYMBOLIC)
endforeach()

function(add_extension name abi library)
  set(target ${name}.${abi})
  add_library(${target} MODULE ${ARGN})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE nanobind.${abi} solverbench_shared ${library})
  target_compile_definitions(${target} PRIVATE SOLVERBENCH_HAS_XLA=$<BOOL:${xla_FOLDER}>)
  target_include_directories(${target} SYSTEM PRIVATE $<$<BOOL:${xla_FOLDER}>:${xla_FOLDER}>)
  # XLA's C header gives members the names of their types, which pedantic GCC 12 refuses.
  target_compile_options(${target} PRIVATE -Wno-pedantic)
  # A RUNPATH would hide the interpreter's RPATH, and with it the libstdc++ of a conda environment.
  target_link_options(${target} PRIVATE "LINKER:--exclude-libs,ALL,--disable-new-dtags")
  set_target_properties(${target} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${folder}" UNITY_BUILD ${SOLVERBENCH_UNITY}
    CXX_VISIBILITY_PRESET hidden)
  add_dependencies(programs ${target})
  if(SKBUILD)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/solverbench/_tree/lib")
    install(TARGETS ${target} DESTINATION .)
  else()
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/../../../lib")
    install(TARGETS ${target} DESTINATION share/solverbench/python)
  endif()
endfunction()

foreach(python IN LISTS SOLVERBENCH_PYTHONS)
  ask_python("${python}" "import sysconfig; print(sysconfig.get_config_var('SOABI'))" abi)
  ask_python("${python}" "import sysconfig; print(sysconfig.get_path('include'))" headers)
  if(TARGET nanobind.${abi})
    continue()
  elseif(NOT nanobind_FOLDER OR NOT EXISTS "${headers}/Python.h")
    message(${if_missing} "${python} gets no package, for want of its headers or of nanobind")
    continue()
  endif()
  add_library(nanobind.${abi} STATIC "${nanobind_FOLDER}/src/nb_combined.cpp")
  target_include_directories(nanobind.${abi} SYSTEM PUBLIC
    "${headers}" "${nanobind_FOLDER}/include" "${nanobind_FOLDER}/ext/robin_map/include")
  target_compile_options(nanobind.${abi} PRIVATE -w -fno-strict-aliasing -fvisibility=hidden -fPIC)
  add_extension(_solverbench ${abi} solverbench_bench
    host/banded.cpp host/check.cpp host/module.cpp host/reports.cpp host/worker.cpp)
  if(SOLVERBENCH_HAS_CUDA)
    add_extension(_solverbench_cuda ${abi} solverbench_python_kernels cuda/module.cpp)
  endif()
endforeach()
