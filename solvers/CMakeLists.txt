# One line for each adapter. FOLDER/FILE.cpp defines `Catalog FOLDER_FILE()`. Cases run in this
# order, and neighbours with one layout share their buffers. The quick sparse solvers come first,
# since they set the time budget of the others.
set(adapters
  cusparse/gtsv2
  cusparse/gtsv2_strided_batch
  native/banded
  textbook/thomas
  cusparse/gtsv_interleaved_batch
  cusparse/gpsv_interleaved_batch
  cusparse/periodic
  native/triangular
  cusparse/spsv
  cusparse/spsm
  cusparse/bsrsv2
  cusparse/spmv
  cusparse/mixed_spmv
  cusparse/bsrmv
  cusparse/gemvi
  cusparse/dense_to_sparse
  jacobi/on_gpu
  jacobi/on_cpu
  petsc/ksp
  cusparse/preconditioned
  cusolver/csrlsv
  cusolver/csrqr_batched
  cusolver/rf
  cudss/direct
  cusolver/getrf
  cusolver/gesv
  cublas/getrf_batched
  cpu/banded
  cpu/lapack_gtsv
  cpu/lapack_gttrf
  cpu/lapack_pttrf
  cpu/lapack_periodic
  cpu/lapack_gbsv
  suitesparse/direct
  cpu/eigen
  cpu/eigen_product
  cpu/mixed_spmv
)

# The module that holds the code of each folder's adapters. Those of the others load their own.
set(cpu_adapters "^cpu/|/on_cpu")
set(native_adapters "^(native|textbook)/")
set(nvidia_adapters "^(cusparse|cusolver|cublas)/|/on_gpu")
set(cudss_adapters "^cudss/")

# Compiles the adapters that match into the target, with a catalog of them.
function(add_adapters target pattern)
  list(FILTER adapters INCLUDE REGEX "${pattern}")
  foreach(adapter IN LISTS adapters)
    set(home "")
    foreach(module cpu native nvidia cudss)
      if(adapter MATCHES "${${module}_adapters}")
        set(home ${module})
      endif()
    endforeach()
    target_sources(${target} PRIVATE ${adapter}.cpp)
    string(REPLACE "/" "_" function "${adapter}")
    string(APPEND declarations "Catalog ${function}();\n")
    string(APPEND functions "std::pair(&${function}, std::string(\"${home}\")), ")
  endforeach()
  configure_file(catalog.cpp.in ${target}_catalog.cpp @ONLY)
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${target}_catalog.cpp")
  target_include_directories(${target} PUBLIC "${PROJECT_BINARY_DIR}/generated")
  target_include_directories(${target} SYSTEM PRIVATE "${LAPACKE_INCLUDE_DIR}")
  target_compile_definitions(${target} PRIVATE DISABLE_CUSPARSE_DEPRECATED DISABLE_CUSOLVER_DEPRECATED)
endfunction()

find_path(LAPACKE_INCLUDE_DIR lapacke.h PATH_SUFFIXES lapacke openblas REQUIRED)
find_library(LAPACKE_LIBRARY NAMES lapacke openblas REQUIRED)

add_library(solverbench_solvers STATIC module.cpp plugin/adapter.cpp plugin/library.cpp)
add_adapters(solverbench_solvers ".")
target_compile_definitions(solverbench_solvers PRIVATE SOLVERBENCH_ONLY_DESCRIBES)
# The optimiser drops the adapters' code, and with it each use of their libraries.
target_compile_options(solverbench_solvers PRIVATE -O1)
target_link_libraries(solverbench_solvers PUBLIC solverbench_core solverbench_plugin ${CMAKE_DL_LIBS}
  $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
target_include_directories(solverbench_solvers PRIVATE "${PROJECT_SOURCE_DIR}/kernels/include")

function(add_module name source)
  add_library(solverbench_${name} MODULE ${source})
  target_link_libraries(solverbench_${name} PRIVATE solverbench_core ${ARGN})
  target_link_options(solverbench_${name} PRIVATE "LINKER:--exclude-libs,ALL")
  # NVIDIA's libraries are seldom on the loader's path.
  set_target_properties(solverbench_${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${shared_files}" CXX_VISIBILITY_PRESET hidden
    INSTALL_RPATH "$ORIGIN/../../lib" INSTALL_RPATH_USE_LINK_PATH ON CUDA_RUNTIME_LIBRARY None
    UNITY_BUILD ${SOLVERBENCH_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  if(SOLVERBENCH_PORTABLE)
    # An old-style run path also serves the libraries that these load in turn.
    target_link_options(solverbench_${name} PRIVATE LINKER:--disable-new-dtags)
    set_target_properties(solverbench_${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH OFF
      INSTALL_RPATH "$ORIGIN/../../lib;$ORIGIN/../../../../nvidia/cu${CUDAToolkit_VERSION_MAJOR}/lib")
  endif()
  add_dependencies(programs solverbench_${name})
  if(name MATCHES "petsc|suitesparse")
    # Binary packages leave them out; `cmake --install build --component modules` adds them.
    set(apart COMPONENT modules EXCLUDE_FROM_ALL)
  endif()
  install(TARGETS solverbench_${name} DESTINATION ${tree}share/solverbench ${apart})
endfunction()

add_module(cpu module_entry.cpp solverbench_reference solverbench_shared "${LAPACKE_LIBRARY}")
add_adapters(solverbench_cpu "${cpu_adapters}")
if(SOLVERBENCH_HAS_CUDA)
  add_module(native module_entry.cpp solverbench_shared CUDA::cudart_static)
  add_adapters(solverbench_native "${native_adapters}")
  target_sources(solverbench_native PRIVATE textbook/thomas_loop.cu)
  add_module(nvidia module_entry.cpp
    solverbench_shared CUDA::cudart_static CUDA::cusparse CUDA::cusolver CUDA::cublas)
  add_adapters(solverbench_nvidia "${nvidia_adapters}|native/triangular")
  target_sources(solverbench_nvidia
    PRIVATE krylov.cpp cusparse/corner_kernels.cu cusparse/narrowing.cu jacobi/kernels.cu)
endif()
if(cudss_FOUND)
  add_module(cudss module_entry.cpp cudss::cudss CUDA::cudart_static)
  add_adapters(solverbench_cudss "${cudss_adapters}")
  target_include_directories(solverbench_solvers SYSTEM PRIVATE "${cudss_INCLUDE_DIR}")
endif()
if(has_petsc)
  add_module(petsc petsc/module.cpp PkgConfig::PETSc $<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX>)
  target_compile_definitions(solverbench_measure PRIVATE SOLVERBENCH_PETSC_VERSION="${PETSc_VERSION}")
endif()
if(has_suitesparse)
  add_module(suitesparse suitesparse/module.cpp "${CHOLMOD_LIBRARY}" "${UMFPACK_LIBRARY}" "${KLU_LIBRARY}")
  target_include_directories(solverbench_suitesparse SYSTEM PRIVATE "${SuiteSparse_INCLUDE_DIR}")
endif()

add_library(solverbench_plugin INTERFACE)
target_include_directories(solverbench_plugin INTERFACE "${PROJECT_SOURCE_DIR}/include")
