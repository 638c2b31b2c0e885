find_package(nlohmann_json REQUIRED)

add_library(solverbench_reports STATIC
  advice.cpp answer.cpp cause_text.cpp comparison.cpp comparison_view.cpp exports.cpp findings.cpp
  history.cpp merge.cpp migration.cpp noise.cpp output_file.cpp ranking.cpp ranking_table.cpp
  rankings_view.cpp report_file.cpp sentences.cpp shared_properties.cpp steps.cpp table.cpp
  trend.cpp view.cpp write_lock.cpp)
target_link_libraries(solverbench_reports PUBLIC solverbench_core nlohmann_json::nlohmann_json)

configure_file(python/bench-plot "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bench-plot" COPYONLY)
