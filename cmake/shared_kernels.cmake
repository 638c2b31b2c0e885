# The kernels as a shared library, which the harness and Python use too. It has a name of its own,
# so that -lsolverbench_kernels finds the static library.
find_package(OpenMP REQUIRED COMPONENTS CXX)
add_library(solverbench_shared SHARED $<TARGET_OBJECTS:solverbench_kernels>)
target_include_directories(solverbench_shared INTERFACE kernels/include)
target_link_libraries(solverbench_shared PRIVATE OpenMP::OpenMP_CXX $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
target_link_options(solverbench_shared PRIVATE
  "LINKER:--no-undefined,--version-script=${CMAKE_CURRENT_LIST_DIR}/exported.map")
set_target_properties(solverbench_shared PROPERTIES
  OUTPUT_NAME solverbench SOVERSION 2 LINKER_LANGUAGE CXX CUDA_RUNTIME_LIBRARY None
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
if(SKBUILD)
  set(without_links NAMELINK_SKIP) # A wheel would hold a copy for each.
endif()
install(TARGETS solverbench_shared LIBRARY DESTINATION ${tree}lib ${without_links})
