# The recorder, which `bench trace` preloads into a program. It brings no C++ runtime that could
# displace the program's own, and no sanitizer. Its dlsym needs the optimiser.
set_property(DIRECTORY PROPERTY LINK_OPTIONS)
add_library(solverbench_recorder MODULE
  observation.cpp process_log.cpp routines.cpp sample_file.cpp symbols.cpp)
target_include_directories(solverbench_recorder PRIVATE ..)
target_compile_options(solverbench_recorder PRIVATE -O2 -fno-sanitize=all)
target_link_libraries(solverbench_recorder PRIVATE ${CMAKE_DL_LIBS} pthread)
target_link_options(solverbench_recorder PRIVATE -static-libstdc++ -static-libgcc
  "LINKER:--gc-sections,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exported.map")
set_target_properties(solverbench_recorder PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${shared_files}" CXX_VISIBILITY_PRESET hidden)
add_dependencies(programs solverbench_recorder)
install(TARGETS solverbench_recorder DESTINATION ${tree}share/solverbench)
