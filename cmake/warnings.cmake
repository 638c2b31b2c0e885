# Descriptions and options name only the fields that differ from the defaults.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Werror=undef;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>")
if(SOLVERBENCH_WERROR)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()
if(SOLVERBENCH_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${SOLVERBENCH_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${SOLVERBENCH_SANITIZE})
endif()
