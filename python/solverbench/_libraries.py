"""What the kernels need of each library of GPU arrays."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from importlib import import_module
from typing import Any


class CuPy:
    """Also the default for each step that another library does the same way."""

    keeps_its_stream = False

    def __init__(self) -> None:
        self.module: Any = import_module("cupy")
        self.array_type = self.module.ndarray

    def capsule(self, array: Any) -> Any:
        return (array if self.is_plain(array) else array.copy()).__dlpack__(stream=-1)

    def is_plain(self, array: Any) -> bool:
        """Whether a capsule is the array itself, not a copy. CuPy garbles a negative stride."""
        return bool(min(array.strides, default=0) >= 0)

    def on_device_of(self, array: Any) -> AbstractContextManager[Any]:
        """CuPy allocates on the current GPU, and its current stream is that GPU's."""
        device: AbstractContextManager[Any] = array.device
        return device

    def mark_written(self, array: Any) -> None:
        pass

    def needs_recording(self, arrays: Sequence[Any]) -> bool:
        """Whether the library must see the operation, which a write through a pointer hides."""
        return False

    def stream(self, like: Any) -> int:
        return int(self.module.cuda.get_current_stream().ptr)

    def workspace(self, like: Any, count: int) -> Any:
        return self.capsule(self.module.empty(count, "uint8"))

    def contiguous(self, array: Any) -> Any:
        return self.module.ascontiguousarray(array)

    def contiguous_copy(self, array: Any) -> Any:
        return array.copy(order="C")

    def as_int32(self, array: Any) -> Any:
        return array.astype("int32")

    def csr_parts(self, matrix: Any) -> tuple[Any, Any, Any] | None:
        is_csr = getattr(matrix, "format", None) == "csr"
        return (matrix.data, matrix.indices, matrix.indptr) if is_csr else None


class Torch(CuPy):
    def __init__(self) -> None:
        self.module = import_module("torch")
        self.array_type = self.module.Tensor
        self.to_capsule = import_module("torch.utils.dlpack").to_dlpack

    def capsule(self, array: Any) -> Any:
        return self.to_capsule(
            array if self.is_plain(array) else array.resolve_conj().resolve_neg()
        )

    def is_plain(self, array: Any) -> bool:
        return not (array.is_conj() or array.is_neg())

    def on_device_of(self, array: Any) -> AbstractContextManager[Any]:
        return nullcontext()

    def mark_written(self, array: Any) -> None:
        self.module.autograd.graph.increment_version(array)

    def needs_recording(self, arrays: Sequence[Any]) -> bool:
        torch = self.module
        forward = torch.autograd.forward_ad
        tensors = [array for array in arrays if isinstance(array, torch.Tensor)]
        if forward._current_level >= 0 and any(
            forward.unpack_dual(tensor).tangent is not None for tensor in tensors
        ):
            raise NotImplementedError("the kernels have no forward-mode derivative")
        return bool(
            (torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors))
            or torch.jit.is_tracing()
            or torch._C._len_torch_dispatch_stack() > 0
        )

    def stream(self, like: Any) -> int:
        # As Triton asks: a Stream object costs as much as a launch. The kernels refuse an array on
        # the CPU, by its name.
        return self.module._C._cuda_getCurrentRawStream(like.get_device()) if like.is_cuda else 0

    def workspace(self, like: Any, count: int) -> Any:
        return self.capsule(like.new_empty(count, dtype=self.module.uint8))

    def contiguous(self, array: Any) -> Any:
        return array.contiguous()

    def contiguous_copy(self, array: Any) -> Any:
        return array.clone(memory_format=self.module.contiguous_format)

    def as_int32(self, array: Any) -> Any:
        return array.int()

    def csr_parts(self, matrix: Any) -> tuple[Any, Any, Any] | None:
        if matrix.layout != self.module.sparse_csr:
            return None
        return matrix.values(), matrix.col_indices(), matrix.crow_indices()


class Jax(CuPy):
    """It shows no stream. So the kernels wait for its arrays, and finish before they return."""

    keeps_its_stream = True

    def __init__(self) -> None:
        self.module = import_module("jax.numpy")
        self.array_type = self.module.ndarray

    def capsule(self, array: Any) -> Any:
        return array.block_until_ready().__dlpack__()

    def on_device_of(self, array: Any) -> AbstractContextManager[Any]:
        return nullcontext()

    def stream(self, like: Any) -> int:
        return 0

    def workspace(self, like: Any, count: int) -> Any:
        return self.capsule(self.module.empty(count, "uint8", device=like.device))

    def contiguous(self, array: Any) -> Any:
        return array

    def contiguous_copy(self, array: Any) -> Any:
        return self.module.array(array, copy=True)

    def csr_parts(self, matrix: Any) -> tuple[Any, Any, Any] | None:
        # CSC has the same attributes.
        sparse = import_module("jax.experimental.sparse")
        is_csr = isinstance(matrix, sparse.CSR | sparse.BCSR)
        return (matrix.data, matrix.indices, matrix.indptr) if is_csr else None


def library_for(array: object, argument: str) -> CuPy:
    kind: Any = type(array)
    return _library_for(kind, argument)


@cache
def _library_for(kind: type, argument: str) -> CuPy:
    libraries = {"cupy": CuPy, "cupyx": CuPy, "torch": Torch, "jax": Jax, "jaxlib": Jax}
    for base in kind.__mro__:
        if library := libraries.get(base.__module__.partition(".")[0]):
            if "Tracer" in kind.__name__:
                raise TypeError(
                    f"{argument}: the kernels cannot be traced by jax.jit, grad or vmap"
                )
            return library()
    raise TypeError(f"{argument}: it is a {kind.__name__}, not an array of CuPy, PyTorch or JAX")
