# All that ./run and ./run-tests need, with no root. A GPU also needs NVIDIA's driver.
#   conda env create -f environment.yml && conda activate solverbench
name: solverbench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc=14
  - gxx=14
  - gfortran=14
  - cmake
  - ninja
  - cuda-version>=12.8
  - cuda-nvcc
  - cuda-cudart-static
  - cuda-nvtx-dev
  - libcublas-dev
  - libcusolver-dev
  - libcusparse-dev
  - libnvjitlink-dev
  - libcudss-dev>=0.7
  - petsc=*=real*
  - suitesparse
  - pkg-config
  - benchmark
  - cli11
  - eigen
  - fmt
  - gtest
  - openblas
  - nlohmann_json
  - pcre2
  - zlib
  - python
  - nanobind
  - cloudpickle
  - jinja2
  - jsonschema
  - matplotlib-base
  - pytest
  - pytest-xdist
