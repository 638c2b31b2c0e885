find_package(ZLIB REQUIRED)

add_library(solverbench_files STATIC
  batch_answer.cpp binary_reader.cpp diagonals_file.cpp diagonals_read.cpp file_format.cpp
  file_writer.cpp matrix_facts.cpp matrix_file.cpp matrix_market_read.cpp matrix_market_write.cpp
  npy_file.cpp number_table.cpp petsc_file.cpp save_problem.cpp sparse_matrix.cpp system_files.cpp
  system_store.cpp table_line.cpp table_names.cpp table_read.cpp text_reader.cpp)
target_link_libraries(solverbench_files PUBLIC solverbench_core PRIVATE ZLIB::ZLIB)
