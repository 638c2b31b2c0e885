# Gives the target cudss::cudss, from a conda environment, NVIDIA's pip package or the system.
# The pip package has no CMake files, and no libcudss.so without a version.
execute_process(
  COMMAND python3 -c "import nvidia; print(*nvidia.__path__, sep=';', end='')"
  OUTPUT_VARIABLE pip_folders ERROR_QUIET)
list(TRANSFORM pip_folders APPEND "/cu${CUDAToolkit_VERSION_MAJOR}")
if(cudss_DIR)
  set(given "${cudss_DIR}/../../..")
endif()
find_path(cudss_INCLUDE_DIR cudss.h
  HINTS ${given} $ENV{CONDA_PREFIX} ${pip_folders} PATH_SUFFIXES include)
if(cudss_INCLUDE_DIR)
  find_library(cudss_LIBRARY NAMES cudss libcudss.so.1 libcudss.so.0 NAMES_PER_DIR
    HINTS "${cudss_INCLUDE_DIR}/../lib")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(cudss REQUIRED_VARS cudss_LIBRARY cudss_INCLUDE_DIR)
if(cudss_FOUND)
  add_library(cudss::cudss SHARED IMPORTED)
  set_target_properties(cudss::cudss PROPERTIES
    IMPORTED_LOCATION "${cudss_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${cudss_INCLUDE_DIR}")
endif()
