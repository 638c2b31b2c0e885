find_package(Eigen3 REQUIRED NO_MODULE)

add_library(solverbench_reference STATIC
  band_lu.cpp cholesky.cpp claims.cpp condition.cpp diagnosis.cpp fill_in.cpp iterative.cpp judge.cpp
  other_layouts.cpp other_matrices.cpp outside_answer.cpp pivot_growth.cpp
  printed_digits.cpp product.cpp
  reference.cpp residual.cpp rounding.cpp rule.cpp singularity.cpp sparse_lu.cpp suspect.cpp
  system_lu.cpp triangular.cpp unfilled_input.cpp)
target_link_libraries(solverbench_reference PUBLIC solverbench_core PRIVATE Eigen3::Eigen)
# With Eigen 5, GCC prints a page about how complex floats were passed before GCC 4.4.
target_compile_options(solverbench_reference PRIVATE -Wno-psabi)
