# shellcheck shell=bash
# Sourced by ./run and ./run-tests. Finds what is missing, installs it, and builds.
# It writes to standard error only, and touches the network only to install.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
missing=()

need_command() { command -v "$2" >/dev/null || missing+=("$1"); }

need_header() {
  # CXXFLAGS holds several words, such as a conda environment's include folder.
  # shellcheck disable=SC2086
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$2" |
    "${CXX:-c++}" ${CXXFLAGS:-} -E -x c++ - >/dev/null 2>&1 || missing+=("$1")
}

# Prints the first Python that has all the given modules. apt installs for the system's alone.
python_with() {
  local python
  for python in python3 /usr/bin/python3; do
    if "$python" -c "import $1" 2>/dev/null; then
      command -v "$python"
      return
    fi
  done
  return 1
}

need_build_packages() {
  need_command g++ "${CXX:-c++}"
  need_command cmake cmake
  need_command ninja-build ninja
  need_header libeigen3-dev eigen3/Eigen/Core
  need_header libbenchmark-dev benchmark/benchmark.h
  need_header nlohmann-json3-dev nlohmann/json.hpp
  need_header libcli11-dev CLI/CLI.hpp
  need_header libfmt-dev fmt/format.h
  need_command pkg-config pkg-config
  need_header libpcre2-dev pcre2.h
  need_header zlib1g-dev zlib.h
  need_header liblapacke-dev lapacke.h
}

# Any BLAS works, but the reference one would make the CPU look slow.
need_fast_blas() { need_header libopenblas-dev openblas_config.h; }

user_python=${SOLVERBENCH_PYTHON:-python3}

need_python_packages() {
  # Importing matplotlib would cost each run half a second.
  python_with 'importlib.util as u; assert u.find_spec("matplotlib") and u.find_spec("jinja2")' \
    >/dev/null || missing+=(python3-matplotlib python3-jinja2)
  [[ -d $root/build/packages/nanobind ]] && return
  python_with 'os, sysconfig as s; os.stat(s.get_path("include") + "/Python.h")' >/dev/null ||
    missing+=(python3-dev)
  python_with pip >/dev/null || missing+=(python3-pip)
}

# Few systems have a package of it.
fetch_nanobind() {
  [[ -d $root/build/packages/nanobind ]] || "$user_python" -c 'import nanobind' 2>/dev/null ||
    "$(python_with pip)" -m pip install -q --retries=1 --target="$root/build/packages" 'nanobind>=2' >&2
}

cannot_install() {
  echo "Could not install these Debian packages: $*" >&2
  echo "Install your system's equivalents or, with no root, use conda-forge:" >&2
  echo "  conda env create -f $root/environment.yml && conda activate solverbench" >&2
  return 2
}

install_missing() {
  local packages=("${missing[@]}") as_root=()
  missing=()
  ((${#packages[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  if ! command -v apt-get >/dev/null || ! command -v "${as_root[0]:-env}" >/dev/null; then
    cannot_install "${packages[@]}"
    return
  fi
  echo "Installing with apt: ${packages[*]}" >&2
  # One unreachable source must not stop packages from the others.
  "${as_root[@]}" apt-get update -qq -o Acquire::Retries=1 >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${packages[@]}" >&2 ||
    cannot_install "${packages[@]}"
}

# build TARGET [CMAKE_OPTION...] configures on the first use, for another Python, or given options.
build() {
  local target=$1 pythons
  shift
  pythons="$("$user_python" -c 'import sys; print(sys.executable)' 2>/dev/null);/usr/bin/python3" || true
  if (($#)) || [[ ! -f $root/build/build.ninja ]]; then
    cmake -S "$root" --preset "${SOLVERBENCH_PRESET:-default}" "$@" >&2 || return 2
  fi
  grep -qxF "SOLVERBENCH_PYTHONS:STRING=$pythons" "$root/build/CMakeCache.txt" ||
    cmake -S "$root" -B "$root/build" -DSOLVERBENCH_PYTHONS:STRING="$pythons" >&2 || return 2
  local plan
  plan=$(ninja -C "$root/build" -n "$target" 2>&1) || true
  [[ $plan == *"no work to do"* ]] || ninja -C "$root/build" "$target" >&2 || return 2
}
