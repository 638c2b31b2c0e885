"""The banded solve as a primitive of JAX."""

from collections.abc import Sequence
from functools import cache, partial
from importlib import import_module
from typing import Any

import _solverbench
import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental.custom_partitioning import custom_partitioning
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir
from jax.sharding import NamedSharding, PartitionSpec

from . import _rules
from ._direct import refuse_singular, shape_of_matrices
from ._errors import NotBuiltError
from ._libraries import TYPE_NAMES, NumPy, gpu_kernels
from ._operands import REAL_MATRIX, Band

__all__ = ["use_for_tridiagonal_solve"]
PLATFORMS = ("cpu", "cuda")


class Jax(NumPy):
    # So a sparse triangle waits for its arrays, and finishes before it returns.
    keeps_its_stream = True

    def converted(self, value: Any, dtype: Any, like: Any) -> Any:
        return jnp.asarray(value, jax.dtypes.canonicalize_dtype(dtype))

    def records(self, arrays: Sequence[Any]) -> bool:
        return True

    def solve_recorded(self, matrix: Sequence[Any], b: Any, band: Band, out: Any) -> Any:
        if out is not None:
            raise ValueError("out: JAX's arrays cannot be changed")
        x = _solve(matrix, b, band._replace(check=False))
        is_checked = band.check and not isinstance(x, jax.core.Tracer)
        if is_checked and (count := int(_count_unsolved(x, band.axis))):
            refuse_singular(count, b, band)
        return x

    def capsule(self, array: Any) -> Any:
        if isinstance(array, jax.core.Tracer):
            raise TypeError("TriangularSolver cannot be traced by jax.jit, grad or vmap")
        return array.block_until_ready().__dlpack__()

    def stream(self, like: Any) -> int:
        return 0

    def workspace(self, like: Any, count: int) -> Any:
        return self.capsule(jnp.empty(count, "uint8", device=like.device))

    def contiguous(self, array: Any) -> Any:
        return array

    def csr_parts(self, matrix: Any) -> tuple[Any, Any, Any] | None:
        # CSC has the same attributes.
        sparse = import_module("jax.experimental.sparse")
        is_csr = isinstance(matrix, sparse.CSR | sparse.BCSR)
        return (matrix.data, matrix.indices, matrix.indptr) if is_csr else None


JAX = Jax(jnp)
_primitive = Primitive("solverbench_solve_banded")


def _solve(matrix: Sequence[Any], b: Any, band: Band) -> Any:
    return _primitive.bind(*matrix, b, band=band) if b.size else b


_count_unsolved = jax.jit(lambda x, axis: (~jnp.isfinite(x).all(axis)).sum(), static_argnums=1)


@cache
def _kernels(platform: str) -> Any:
    kernels = _solverbench if platform == "cpu" else gpu_kernels()
    if not hasattr(kernels, "xla_handler"):
        raise NotBuiltError("solverbench was built without jaxlib's headers; install it with pip")
    name = "cpu" if platform == "cpu" else "CUDA"
    jax.ffi.register_ffi_target("solverbench_solve_banded", kernels.xla_handler, platform=name)
    return kernels


def _solve_on_one_device(platform: str, band: Band, *arrays: Any) -> Any:
    *matrix, b = arrays
    diagonals, shifts = band.split(matrix)
    options = band.options + (REAL_MATRIX if matrix[0].dtype != b.dtype else 0)
    settings = {"lower": band.lower, "axis": band.axis, "options": options}
    of_shift = [1 if k == band.axis else size for k, size in enumerate(b.shape)]
    for shape in (shape_of_matrices(diagonals, b, band.axis), b.shape):
        shapes = [*[shape] * len(diagonals), *[of_shift] * len(shifts), b.shape]
        size = _kernels(platform).xla_workspace(
            TYPE_NAMES.index(b.dtype.name), shapes, *settings.values()
        )
        if size is not None:
            break
    workspace = jax.ShapeDtypeStruct((size,), np.uint8)
    call = jax.ffi.ffi_call(_primitive.name, [jax.ShapeDtypeStruct(b.shape, b.dtype), workspace])
    operands = map(jnp.broadcast_to, arrays, shapes)
    return call(*operands, **{name: np.int32(value) for name, value in settings.items()})[0]


def _solve_sharded(platform: str, band: Band, *arrays: Any) -> Any:
    """Each device solves its own systems, so a batch that is sharded is not gathered."""
    ndim = arrays[-1].ndim

    def solve(*own: Any) -> Any:
        return _solve_on_one_device(platform, band, *own)

    def is_split(array: Any, k: int) -> bool:
        return bool(k != band.axis and array.shape[k] > 1)

    def partition(mesh: Any, operands: Sequence[Any], x: Any) -> tuple[Any, ...]:
        spec = [*getattr(x.sharding, "spec", ()), *[None] * ndim]
        shardings = tuple(
            NamedSharding(
                mesh, PartitionSpec(*(spec[k] if is_split(a, k) else None for k in range(ndim)))
            )
            for a in operands
        )
        return mesh, solve, shardings[-1], shardings

    # The axes that one name stands for are sharded alike, and the others are whole.
    names = [
        [f"batch{k}" if is_split(array, k) else f"whole{number}_{k}" for k in range(ndim)]
        for number, array in enumerate(arrays)
    ]
    sharded = custom_partitioning(solve)
    sharded.def_partition(
        partition,
        sharding_rule=f"{', '.join(map(' '.join, names))} -> {' '.join(names[-1])}",
        need_replication_factors=tuple(n for own in names for n in own if n.startswith("whole")),
    )
    return sharded(*arrays)


def _lower(platform: str, context: Any, *arrays: Any, band: Band) -> Any:
    # JAX names no devices where the solve is hidden in another primitive, as in lineax.
    has_devices = getattr(context.module_context.axis_context, "device_assignment", True)
    solve = partial(_solve_sharded if has_devices else _solve_on_one_device, platform, band)
    return mlir.lower_fun(solve, multiple_results=False)(context, *arrays)


def _jvp(arrays: Sequence[Any], tangents: Sequence[Any], band: Band) -> tuple[Any, Any]:
    x = _primitive.bind(*arrays, band=band)
    given = [None if type(tangent) is ad.Zero else tangent for tangent in tangents]
    return x, _rules.tangent_of_x(JAX, _solve, arrays[:-1], x, given, band)


def _transpose(cotangent: Any, *arrays: Any, band: Band) -> list[Any]:
    """The solve is linear in b alone."""
    y = _rules.solve_transposed(JAX, _solve, arrays[:-1], ad.instantiate_zeros(cotangent), band)
    return [*[None] * len(arrays[:-1]), y]


def _map(arrays: Sequence[Any], axes: Sequence[Any], band: Band) -> tuple[Any, int]:
    return _rules.solve_mapped(JAX, _solve, arrays, axes, band), 0


def _type_of_x(*arrays: Any, band: Band) -> Any:
    return arrays[-1].update(weak_type=False)


def _give_devices_to_lowering(primitive: Any) -> None:
    """custom_partitioning needs them, and JAX cannot see it inside a lowering rule."""
    import_module("jax._src.dispatch").prim_requires_devices_during_lowering.add(primitive)


_give_devices_to_lowering(_primitive)
_primitive.def_impl(jax.jit(_primitive.bind, static_argnames="band"))
_primitive.def_abstract_eval(_type_of_x)
ad.primitive_jvps[_primitive] = _jvp
ad.primitive_transposes[_primitive] = _transpose
batching.primitive_batchers[_primitive] = _map
for _platform in PLATFORMS:
    _lowering = partial(_lower, _platform)
    mlir.register_lowering(_primitive, _lowering, platform=_platform, cacheable=False)


@cache
def use_for_tridiagonal_solve() -> None:
    """Make `jax.lax.linalg.tridiagonal_solve`, and so lineax, run our kernels from now on."""
    theirs = jax.lax.linalg.tridiagonal_solve_p
    lowerings = import_module("jax._src.interpreters.mlir")._platform_specific_lowerings

    def solve(dl: Any, d: Any, du: Any, b: Any) -> Any:
        return _solve([a[..., None] for a in (dl, d, du)], b, Band(1, b.ndim - 2, 0, False))

    def lower(their_rule: Any, context: Any, *arrays: Any, **settings: Any) -> Any:
        if settings.get("perturb_singular"):
            return their_rule(context, *arrays, **settings)
        return mlir.lower_fun(solve, multiple_results=False)(context, *arrays)

    _give_devices_to_lowering(theirs)
    for platform in PLATFORMS:
        rule = partial(lower, lowerings[platform][theirs].rule)
        mlir.register_lowering(theirs, rule, platform=platform, cacheable=False)
    jax.clear_caches()
