"""What the solves need of each library of arrays."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from importlib import import_module
from typing import Any

import _solverbench
import numpy as np

from ._errors import NotBuiltError

TYPE_NAMES = ("float32", "float64", "complex64", "complex128")


@cache
def gpu_kernels() -> Any:
    try:
        return import_module("_solverbench_cuda")
    except ModuleNotFoundError as error:
        raise NotBuiltError(
            "solverbench was installed without the GPU's kernels. Install its wheel, or put the "
            "CUDA Toolkit's nvcc on the PATH and build it again."
        ) from error


class NumPy:
    """Also the default for each step that another library does the same way."""

    keeps_its_stream = False

    def __init__(self, module: Any = np) -> None:
        self.module = module
        self.array_type = getattr(module, "Tensor", None) or module.ndarray
        self.types = [np.dtype(name) for name in TYPE_NAMES]

    def converted(self, value: Any, dtype: Any, like: Any) -> Any:
        """A number or an array as this library's, on the device of `like` unless it has one."""
        return self.module.asarray(value, dtype)

    def capsule(self, array: Any) -> Any:
        return array if self.is_plain(array) else array.copy()

    def is_plain(self, array: Any) -> bool:
        """Whether a capsule is the array itself, and not a copy."""
        size = array.itemsize
        is_packed = array.flags.c_contiguous or not any(step % size for step in array.strides)
        return bool(is_packed and array.flags.aligned)

    def device_call(self, like: Any) -> tuple[Any, ...]:
        """The module for that array's device, and the last arguments of its solve."""
        return (_solverbench,)

    def on_device_of(self, *arrays: Any) -> AbstractContextManager[Any]:
        return nullcontext()

    def records(self, arrays: Sequence[Any]) -> bool:
        """Whether the library must see the operation, which a write through a pointer hides."""
        return False

    def prepare_to_write(self, array: Any) -> None:
        if not array.flags.writeable:
            raise ValueError("out: it is read-only")

    def contiguous(self, array: Any) -> Any:
        return self.module.ascontiguousarray(array)

    def contiguous_copy(self, array: Any) -> Any:
        return array.copy(order="C")

    def arange(self, count: int, like: Any) -> Any:
        return self.module.arange(count)

    def csr_parts(self, matrix: Any) -> tuple[Any, Any, Any] | None:
        is_csr = getattr(matrix, "format", None) == "csr"
        return (matrix.data, matrix.indices, matrix.indptr) if is_csr else None


class CuPy(NumPy):
    def capsule(self, array: Any) -> Any:
        return super().capsule(array).__dlpack__(stream=-1)

    def is_plain(self, array: Any) -> bool:
        return bool(min(array.strides, default=0) >= 0)  # CuPy garbles a negative stride.

    def device_call(self, like: Any) -> tuple[Any, ...]:
        return gpu_kernels(), self.stream(like), partial(self.workspace, like)

    def on_device_of(self, *arrays: Any) -> AbstractContextManager[Any]:
        """CuPy allocates on the current GPU, and its current stream is that GPU's."""
        own = [array for array in arrays if isinstance(array, self.array_type)]
        device: AbstractContextManager[Any] = own[-1].device
        return device

    def prepare_to_write(self, array: Any) -> None:
        pass

    def stream(self, like: Any) -> int:
        return int(self.module.cuda.get_current_stream().ptr)

    def workspace(self, like: Any, count: int) -> Any:
        return self.capsule(self.module.empty(count, "uint8"))


def library_of(arguments: Sequence[Any]) -> Any:
    """That of the first array that is not NumPy's."""
    for argument in arguments:
        if type(argument) is np.ndarray:
            continue
        if "torch" in sys.modules and isinstance(argument, sys.modules["torch"].Tensor):
            from ._torch import TORCH  # In a way that torch.compile can follow.

            return TORCH
        if "jax" in sys.modules and (
            isinstance(argument, sys.modules["jax"].Array) or _package_of(argument) == "jax"
        ):
            return import_module("solverbench.jax").JAX
        if _package_of(argument) in ("cupy", "cupyx"):
            return _cupy()
    return NUMPY


def _package_of(argument: Any) -> str:
    return type(argument).__module__.partition(".")[0]


@cache
def _cupy() -> CuPy:
    return CuPy(import_module("cupy"))


NUMPY = NumPy()
