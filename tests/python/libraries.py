"""Each library of arrays, on each device that it has here."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest
from solverbench._host_arrays import as_numpy as on_host

__all__ = ["dense", "drawn", "on_host"]
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=4"


def drawn(count, shape, dtype="float64", dominant=None, seed=1):
    parts = np.random.default_rng(seed).uniform(-1, 1, (2, count, *shape))
    arrays = (parts[0] + 1j * parts[1] if dtype.startswith("c") else parts[0]).astype(dtype)
    if dominant is not None:
        arrays[dominant] += 2 * count
    return list(arrays)


def dense(diagonals, lower, periodic=False):
    """The matrices of diagonals that lie along their last axis."""
    diagonals = np.broadcast_arrays(*diagonals)
    n = diagonals[0].shape[-1]
    matrices = np.zeros((*diagonals[0].shape, n), np.result_type(*diagonals, np.float64))
    for offset, diagonal in enumerate(diagonals, -lower):
        for row in range(n):
            if periodic or 0 <= row + offset < n:
                matrices[..., row, (row + offset) % n] += diagonal[..., row]
    return matrices


@dataclass
class Library:
    module: Any
    device: str

    def __call__(self, array):
        name = self.module.__name__
        if name == "torch":
            return self.module.tensor(np.array(array), device=self.device)
        if name == "jax":
            return self.module.device_put(array, self.module.devices(self.device)[0])
        return self.module.asarray(array)


def library(request, name, device):
    module = pytest.importorskip(name)
    if device == "cuda":
        request.getfixturevalue("gpu")
        pytest.importorskip("_solverbench_cuda")
    if name == "jax":
        module.config.update("jax_enable_x64", True)
    return Library(module, device)


ALL = ["numpy-cpu", "torch-cpu", "jax-cpu", "cupy-cuda", "torch-cuda", "jax-cuda"]
