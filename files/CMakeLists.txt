find_package(ZLIB REQUIRED)

add_library(solverbench_files STATIC
  diagonals_file.cpp file_writer.cpp matrix_facts.cpp matrix_market_read.cpp
  matrix_market_write.cpp plain_numbers.cpp save_problem.cpp sparse_matrix.cpp text_reader.cpp)
target_link_libraries(solverbench_files PUBLIC solverbench_core PRIVATE ZLIB::ZLIB)
