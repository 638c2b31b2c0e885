# One line for each adapter. FOLDER/FILE.cpp defines `Catalog FOLDER_FILE()`. Cases run in this
# order, and neighbours with one layout share their buffers. After `=` stands a routine that a
# machine may lack; SOLVERBENCH_HAS_ROUTINE tells the adapter whether it was found.
set(adapters
  cusparse/gtsv2
  cusparse/gtsv2_strided_batch
  native/banded
  cusparse/gtsv_interleaved_batch
  cusparse/gpsv_interleaved_batch
  native/triangular
  cusparse/spsv
  cusparse/spsm
  cusparse/bsrsv2=cusparseDbsrsv2_solve
  cusparse/spmv
  cusparse/bsrmv=cusparseDbsrxmv
  cusparse/gemvi=cusparseDgemvi
  cusparse/dense_to_sparse
  cusolver/csrlsv=cusolverSpDcsrlsvqr
  cusolver/csrqr_batched=cusolverSpDcsrqrsvBatched
  cusolver/rf=cusolverRfRefactor
  cudss/direct=cudssExecute
  cusparse/preconditioned=cusparseDcsrilu02
  cusolver/getrf
  cublas/getrf_batched
  cpu/lapack_gtsv
  cpu/lapack_gbsv
  cpu/eigen
  cpu/eigen_product
)

set(headers)
if(SOLVERBENCH_HAS_CUDA AND SOLVERBENCH_DEPRECATED)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND "/cus*.h" OUTPUT_VARIABLE patterns)
  file(GLOB headers ${patterns})
endif()
set(declared "")
foreach(header IN LISTS headers)
  file(STRINGS "${header}" lines REGEX "cus(parse|olver)[A-Za-z0-9_]+\\(")
  string(APPEND declared "${lines}")
endforeach()
if(SOLVERBENCH_HAS_CUDSS)
  string(APPEND declared "cudssExecute(")
endif()

set(sources)
foreach(line IN LISTS adapters)
  string(REGEX MATCH "^([^=]+)=?(.*)$" line "${line}")
  set(adapter "${CMAKE_MATCH_1}")
  string(FIND "${declared}" "${CMAKE_MATCH_2}(" place)
  if(CMAKE_MATCH_2 AND place EQUAL -1)
    set_source_files_properties(${adapter}.cpp PROPERTIES COMPILE_OPTIONS -USOLVERBENCH_HAS_ROUTINE)
  endif()
  list(APPEND sources ${adapter}.cpp)
  string(REPLACE "/" "_" function "${adapter}")
  string(APPEND declarations "Catalog ${function}();\n")
  string(APPEND functions "${function}, ")
endforeach()
configure_file(catalog.cpp.in catalog.cpp @ONLY)

find_path(LAPACKE_INCLUDE_DIR lapacke.h PATH_SUFFIXES lapacke openblas REQUIRED)
find_library(LAPACKE_LIBRARY NAMES lapacke openblas REQUIRED)

add_library(solverbench_solvers STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/catalog.cpp"
  krylov.cpp plugin/adapter.cpp plugin/library.cpp)
target_include_directories(solverbench_solvers SYSTEM PRIVATE "${LAPACKE_INCLUDE_DIR}")
target_link_libraries(solverbench_solvers
  PUBLIC solverbench_core solverbench_plugin
  PRIVATE solverbench_reference "${LAPACKE_LIBRARY}" ${CMAKE_DL_LIBS})
target_compile_definitions(solverbench_solvers
  PUBLIC SOLVERBENCH_HAS_CUDA=$<BOOL:${SOLVERBENCH_HAS_CUDA}>
  PRIVATE SOLVERBENCH_HAS_ROUTINE DISABLE_CUSPARSE_DEPRECATED DISABLE_CUSOLVER_DEPRECATED)
if(SOLVERBENCH_HAS_CUDA)
  target_link_libraries(solverbench_solvers
    PUBLIC CUDA::cudart_static CUDA::cusparse CUDA::cusolver CUDA::cublas solverbench_kernels)
endif()
if(SOLVERBENCH_HAS_CUDSS)
  target_link_libraries(solverbench_solvers PRIVATE cudss)
endif()

add_library(solverbench_plugin INTERFACE)
target_include_directories(solverbench_plugin INTERFACE "${PROJECT_SOURCE_DIR}/include")
