"""The sparse triangular solver, on arrays of CuPy, PyTorch and JAX."""

from functools import partial
from typing import Any

from ._errors import SingularMatrixError
from ._libraries import NUMPY, gpu_kernels, library_of


class TriangularSolver:
    """Solves on the GPU with one triangle of a CSR matrix, whose other triangle is ignored.

    The pattern is analysed once. This and `update` raise SingularMatrixError for a zero on the
    diagonal, and so they wait for the GPU. `solve` does not. In PyTorch, x is differentiable in b
    and in the values.
    """

    def __init__(self, A: Any, lower: bool = True, unit_diagonal: bool = False) -> None:
        self._library = library = library_of([A])
        if library is NUMPY:
            raise TypeError(f"A: it is a {type(A).__name__}, not a matrix of CuPy, PyTorch or JAX")
        parts = library.csr_parts(A)
        if parts is None or len(A.shape) != 2 or A.shape[0] != A.shape[1] or parts[0].ndim != 1:
            raise ValueError("A: it must be a square matrix in CSR format")
        values, *indices = parts
        if len(values) >= 2**31:
            raise ValueError("A: it has more entries than 32-bit indices can count")
        self.n, self.lower, self.unit_diagonal = A.shape[0], bool(lower), bool(unit_diagonal)
        self._is_torch = library.module.__name__ == "torch"
        with library.on_device_of(values):
            narrow = (library.converted(a, library.module.int32, a) for a in indices)
            self.pattern = [library.contiguous(array) for array in narrow]
        # By whether it is the conjugate transpose: the analysis, and the values that it holds.
        self._analyses: dict[bool, Any] = {}
        self._held: dict[bool, Any] = {}
        self.update(values)

    def update(self, values: Any) -> None:
        """Take new values, in the order in which A stores them."""
        self._require_array("values", values)
        # A backward pass needs them as they are now.
        self._values = values.clone() if self._is_torch else values
        self._held.clear()
        if not self._is_torch:
            self._load(False, values)
        elif not self._library.module._C._are_functorch_transforms_active():
            self._load(False, self._values.detach())

    def solve(self, b: Any) -> Any:
        """b is a vector, or has a right-hand side in each column."""
        self._require_array("b", b)
        if b.ndim not in (1, 2) or b.shape[0] != self.n:
            raise ValueError(f"b: its shape is {tuple(b.shape)}, but A has {self.n} rows")
        if not self._is_torch:
            return self.solve_with(self._values, False, b)
        from ._torch_triangular import solve_recorded

        return solve_recorded(self, self._values, b)

    def solve_with(self, values: Any, adjoint: bool, b: Any) -> Any:
        """For the rules of differentiation, which may need earlier values."""
        library, held = self._library, self._held.get(adjoint)
        if held is None or (self._is_torch and held.data_ptr() != values.data_ptr()):
            self._load(adjoint, values)
        with library.on_device_of(b):
            columns = library.contiguous(b.T if b.ndim == 2 else b)
            x = library.module.empty_like(columns)
            self._analyses[adjoint].solve(
                library.capsule(columns),
                library.capsule(x),
                library.keeps_its_stream,
                library.stream(b),
                partial(library.workspace, b),
            )
        return x.T if b.ndim == 2 else x

    def _load(self, adjoint: bool, values: Any) -> None:
        library = self._library
        self._held.pop(adjoint, None)
        with library.on_device_of(values):
            packed, stream = library.contiguous(values), library.stream(values)
            if adjoint not in self._analyses:
                arrays = map(library.capsule, (packed, *self.pattern))
                self._analyses[adjoint] = gpu_kernels().Triangle(
                    *arrays, self.lower, self.unit_diagonal, adjoint, stream
                )
            zero_row = self._analyses[adjoint].update(library.capsule(packed), stream)
        if zero_row >= 0:
            raise SingularMatrixError(f"the diagonal entry of row {zero_row} is zero or missing")
        self._held[adjoint] = values

    def _require_array(self, name: str, array: Any) -> None:
        if not isinstance(array, self._library.array_type):
            raise TypeError(f"{name}: it is a {type(array).__name__}, not an array of A's library")
