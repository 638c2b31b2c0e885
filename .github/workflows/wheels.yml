# Publishes the wheels to PyPI for a tag such as v1.1.0. PyPI must list this workflow as a trusted
# publisher, with the environment "pypi".
name: Wheels

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    container: nvidia/cuda:13.0.1-devel-ubuntu22.04
    timeout-minutes: 180
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates ccache
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - name: Install what the build needs
        shell: bash
        run: source scripts/setup.sh && need_build_packages && need_fast_blas && install_missing
      - name: Build a wheel for each Python, and try it
        shell: bash
        run: |
          for version in 3.10 3.11 3.12 3.13 3.14; do
            uv python install "$version"
            scripts/build-wheel "$(uv python find --managed-python "$version")"
            uv run --no-project --python "$version" --with dist/*-cp"${version/./}"-*.whl \
              bench --filter=gtsv --n=100 --out=/dev/null
          done
      - uses: actions/upload-artifact@v4
        with:
          name: wheels
          path: dist/*.whl

  publish:
    needs: build
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: wheels
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
