"""The harness's buffers as each library's arrays, with no copy."""

import contextlib
import warnings
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import numpy as np

Shape = tuple[int, ...]


class NumPy:
    """Also the default for each step that another library does the same way."""

    alignment = 1

    def __init__(self, on_gpu: bool) -> None:
        self.on_gpu = on_gpu

    def view(self, address: int, shape: Shape, dtype: str) -> Any:
        interface = {
            "data": (address, False),
            "shape": shape,
            "typestr": np.dtype(dtype).str,
            "version": 3,
        }
        if self.on_gpu:
            return SimpleNamespace(__cuda_array_interface__=interface)
        return np.asarray(SimpleNamespace(__array_interface__=interface))

    def csr(self, values: Any, columns: Any, starts: Any, n: int) -> Any:
        return import_module("scipy.sparse").csr_matrix((values, columns, starts), shape=(n, n))

    def on_stream(self, stream: int) -> contextlib.AbstractContextManager[Any]:
        # A singular matrix is no cause for a warning here: the judge speaks of it.
        return np.errstate(all="ignore")

    def finish(self, result: Any) -> None:
        """Waits for work that is not on the harness's stream."""

    def owns(self, result: Any) -> bool:
        """Whether it is an array of this library, on the solver's processor."""
        return isinstance(result, np.ndarray)

    def packed(self, array: Any) -> tuple[Any, int]:
        """A row-major array with those values, and its address."""
        array = np.ascontiguousarray(array)
        return array, array.ctypes.data


class CuPy(NumPy):
    def __init__(self, on_gpu: bool) -> None:
        super().__init__(on_gpu)
        self.cupy = import_module("cupy")

    def view(self, address: int, shape: Shape, dtype: str) -> Any:
        return self.cupy.asarray(super().view(address, shape, dtype))

    def csr(self, values: Any, columns: Any, starts: Any, n: int) -> Any:
        sparse = import_module("cupyx.scipy.sparse")
        return sparse.csr_matrix((values, columns, starts), shape=(n, n))

    def on_stream(self, stream: int) -> Any:
        if hasattr(self.cupy.cuda.Stream, "from_external"):  # Since CuPy 14.
            foreign = SimpleNamespace(__cuda_stream__=lambda: (0, stream))
            return self.cupy.cuda.Stream.from_external(foreign)
        return self.cupy.cuda.ExternalStream(stream)

    def owns(self, result: Any) -> bool:
        return isinstance(result, self.cupy.ndarray)

    def packed(self, array: Any) -> tuple[Any, int]:
        array = self.cupy.ascontiguousarray(array)
        return array, array.data.ptr


class Torch(NumPy):
    def __init__(self, on_gpu: bool) -> None:
        super().__init__(on_gpu)
        self.torch = import_module("torch")

    def view(self, address: int, shape: Shape, dtype: str) -> Any:
        # Without the device, older versions would copy a GPU's array to the host.
        device = "cuda" if self.on_gpu else "cpu"
        return self.torch.as_tensor(super().view(address, shape, dtype), device=device)

    def csr(self, values: Any, columns: Any, starts: Any, n: int) -> Any:
        # It warns that CSR is in beta, and that it does not check the indices.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)
            return self.torch.sparse_csr_tensor(starts, columns, values, (n, n))

    def on_stream(self, stream: int) -> Any:
        cuda = self.torch.cuda
        return cuda.stream(cuda.ExternalStream(stream)) if self.on_gpu else contextlib.nullcontext()

    def owns(self, result: Any) -> bool:
        return isinstance(result, self.torch.Tensor) and result.is_cuda == self.on_gpu

    def packed(self, array: Any) -> tuple[Any, int]:
        array = array.resolve_conj().resolve_neg().contiguous()
        return array, array.data_ptr()


class Jax(NumPy):
    alignment = 64

    def __init__(self, on_gpu: bool) -> None:
        super().__init__(on_gpu)
        self.jax = import_module("jax")
        self.jax.config.update("jax_enable_x64", True)

    def view(self, address: int, shape: Shape, dtype: str) -> Any:
        given = super().view(address, shape, dtype)
        array = self.jax.numpy.asarray(given) if self.on_gpu else self.jax.numpy.from_dlpack(given)
        if array.unsafe_buffer_pointer() != address:
            raise RuntimeError("this version of JAX copied an array that it was to view")
        return array

    def csr(self, values: Any, columns: Any, starts: Any, n: int) -> Any:
        sparse = import_module("jax.experimental.sparse")
        return sparse.BCSR((values, columns, starts), shape=(n, n))

    def finish(self, result: Any) -> None:
        self.jax.block_until_ready(result)

    def owns(self, result: Any) -> bool:
        return isinstance(result, self.jax.Array) and all(
            (device.platform != "cpu") == self.on_gpu for device in result.devices()
        )

    def packed(self, array: Any) -> tuple[Any, int]:
        return array, array.block_until_ready().unsafe_buffer_pointer()


LIBRARIES = {"numpy": NumPy, "cupy": CuPy, "torch": Torch, "jax": Jax}
