# A stand-in for the driver, cuSPARSE and cuSOLVER, and a program that links it.
set_property(DIRECTORY PROPERTY LINK_OPTIONS)
add_library(cusparse_stand_in SHARED stand_in.c)
set_target_properties(cusparse_stand_in PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/plugins")
add_executable(linked-to-stand-in linked.c)
target_compile_options(linked-to-stand-in PRIVATE -g)
target_link_libraries(linked-to-stand-in PRIVATE cusparse_stand_in ${CMAKE_DL_LIBS})
