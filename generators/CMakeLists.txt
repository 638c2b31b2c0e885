add_library(solverbench_generators STATIC
  band_recipes.cpp engineering_recipes.cpp
  from_recipe.cpp hard_recipes.cpp make_problem.cpp recipes.cpp sparse_recipes.cpp
  stability_recipes.cpp triangle_recipes.cpp)
target_link_libraries(solverbench_generators PUBLIC solverbench_files)
# A fused multiply-add rounds differently, and a seed must give the same numbers everywhere.
target_compile_options(solverbench_generators PRIVATE -ffp-contract=off)
