# Programs with the mistakes that `bench trace` finds; see docs/trace.md.
foreach(name launch_limit general_to_spsv repeated_analysis one_at_a_time correct)
  add_executable(trace-${name} ${name}.cu)
  target_compile_options(trace-${name} PRIVATE -g)
  target_link_libraries(trace-${name} PRIVATE CUDA::cusparse)
endforeach()
