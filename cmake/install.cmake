# What `cmake --install` and CPack give. The tree can be moved as a whole.
install(PROGRAMS reports/python/bench-plot DESTINATION bin)
install(DIRECTORY python/solverbench reports/python/bench_plot DESTINATION share/solverbench/python
  PATTERN __pycache__ EXCLUDE)
install(FILES reports/report.schema.json DESTINATION share/solverbench)
install(DIRECTORY include/ DESTINATION include)
install(FILES README.md LICENSE DESTINATION share/doc/solverbench)
install(DIRECTORY docs examples DESTINATION share/doc/solverbench)

include(CMakePackageConfigHelpers)
install(TARGETS solverbench_kernels EXPORT solverbench-targets DESTINATION lib)
configure_file(cmake/solverbench.pc.in solverbench.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/solverbench.pc" DESTINATION lib/pkgconfig)
install(DIRECTORY kernels/include/ DESTINATION include)
install(EXPORT solverbench-targets NAMESPACE solverbench:: DESTINATION lib/cmake/solverbench)
write_basic_package_version_file(solverbench-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/solverbench-config.cmake
  "${PROJECT_BINARY_DIR}/solverbench-config-version.cmake" DESTINATION lib/cmake/solverbench)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The solverbench project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Judges and times GPU linear solvers")
set(CPACK_PACKAGE_DESCRIPTION "A build with CUDA also needs the CUDA Toolkit's libraries.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-jinja2, python3-matplotlib")
include(CPack)
