"""The banded solve in PyTorch: under autograd, torch.func, tracing and torch.compile."""

from collections.abc import Sequence
from functools import partial
from math import prod
from typing import Any

import torch
from torch import Tensor
from torch.utils.dlpack import to_dlpack

from . import _rules
from ._direct import solve_now
from ._libraries import TYPE_NAMES, NumPy, gpu_kernels
from ._operands import Band, common_shape


class Torch(NumPy):
    def __init__(self) -> None:
        super().__init__(torch)
        self.types = [getattr(torch, name) for name in TYPE_NAMES]

    def converted(self, value: Any, dtype: Any, like: Any) -> Any:
        if isinstance(value, Tensor):
            return value.to(like.device if value.ndim == 0 else value.device, dtype)
        if isinstance(value, int | float | complex):
            return torch.full((), value, dtype=dtype, device=like.device)
        return torch.tensor(value.copy(), dtype=dtype, device=like.device)

    def capsule(self, array: Any) -> Any:
        return to_dlpack(array if self.is_plain(array) else array.resolve_conj().resolve_neg())

    def is_plain(self, array: Any) -> bool:
        return not (array.is_conj() or array.is_neg())

    def device_call(self, like: Any) -> tuple[Any, ...]:
        if not like.is_cuda:
            return super().device_call(like)
        return gpu_kernels(), self.stream(like), partial(self.workspace, like)

    def prepare_to_write(self, array: Any) -> None:
        torch.autograd.graph.increment_version(array)

    def is_tracing(self) -> bool:
        return bool(
            torch.compiler.is_compiling()
            or torch.jit.is_tracing()
            or torch._C._len_torch_dispatch_stack() > 0
        )

    def records(self, arrays: Sequence[Any]) -> bool:
        # An operator costs more than a small solve, so it is used only where it is needed.
        return bool(
            self.is_tracing()
            or torch.autograd.forward_ad._current_level >= 0
            or torch._C._are_functorch_transforms_active()
            or (torch.is_grad_enabled() and any(getattr(a, "requires_grad", 0) for a in arrays))
        )

    def solve_recorded(self, matrix: Sequence[Any], b: Any, band: Band, out: Any) -> Any:
        x = _solve(matrix, b, band)
        return x if out is None else out.copy_(x)

    def stream(self, like: Any) -> int:
        # As Triton asks: a Stream object costs as much as a launch.
        return torch._C._cuda_getCurrentRawStream(like.get_device()) if like.is_cuda else 0

    def workspace(self, like: Any, count: int) -> Any:
        return self.capsule(like.new_empty(count, dtype=torch.uint8))

    def contiguous(self, array: Any) -> Any:
        return array.contiguous()

    def contiguous_copy(self, array: Any) -> Any:
        return array.clone(memory_format=torch.contiguous_format)

    def arange(self, count: int, like: Any) -> Any:
        return torch.arange(count, device=like.device)

    def csr_parts(self, matrix: Any) -> tuple[Any, Any, Any] | None:
        if matrix.layout != torch.sparse_csr:
            return None
        return matrix.values(), matrix.col_indices(), matrix.crow_indices()


TORCH = Torch()


def _solve(matrix: Sequence[Tensor], b: Tensor, band: Band) -> Any:
    # The compiler and the tracer take an operator, and only a Function has all the derivatives.
    if torch.compiler.is_compiling() or torch.jit.is_tracing():
        return _operator(list(matrix), b, *band)
    if type(b) is Tensor and not TORCH.records([b, *matrix]):
        return solve_now(TORCH, [a.detach() for a in matrix], b.detach(), band)
    return _Solve.apply(band, b, *matrix)


def _forward(
    matrix: list[Tensor], b: Tensor, lower: int, axis: int, options: int, check: bool
) -> Tensor:
    # The compiler relies on the strides of empty_like.
    return solve_now(TORCH, matrix, b, Band(lower, axis, options, check), torch.empty_like(b))


def _fused_gradients(diagonals: Sequence[Tensor], y: Tensor, x: Tensor, band: Band) -> list[Any]:
    """In one kernel, which also does most of the sum over the systems that share a matrix."""
    own, axis = common_shape(diagonals), band.axis
    outer, n, inner = prod(x.shape[:axis]), x.shape[axis], prod(x.shape[axis + 1 :])
    shape, enough_threads = list(x.shape), 2**18
    if prod(own[axis + 1 :]) == 1:
        shape[axis + 1 :] = [min(inner, max(32, enough_threads // (n * outer)))]
    inner_parts = prod(shape[axis + 1 :])
    if prod(own[:axis]) == 1:
        shape[:axis] = [min(outer, max(1, enough_threads // (n * inner_parts)))]
    sums = x.new_empty(len(diagonals), prod(shape) // (n * inner_parts), n, inner_parts)
    packed = (TORCH.capsule(a.contiguous().view(outer, n, inner)) for a in (y, x))
    gpu_kernels().band_gradient(
        *packed, to_dlpack(sums), band.lower, band.periodic, TORCH.stream(x)
    )
    kept = [*x.shape[:axis], n, *x.shape[axis + 1 :]]
    for part, sizes in ((1, slice(0, axis)), (3, slice(axis + 1, None))):
        if prod(own[sizes]) == 1:
            sums = sums.sum(part, keepdim=True) if sums.shape[part] > 1 else sums
            kept[sizes] = own[sizes]
    return list(sums.view(len(diagonals), *kept))


def _gradients(
    saved: Sequence[Tensor], gradient: Tensor, band: Band, wanted: bool
) -> tuple[Any, list[Any]]:
    """b's gradient y solves Aᴴ·y = the given one, and that of A(i, j) is −y[i]·conj(x[j])."""
    x, *matrix = saved
    # A gradient that is not finite must pass through, since loss scaling looks for it.
    band = band._replace(check=False)
    y = _rules.solve_transposed(TORCH, _solve, [a.conj() for a in matrix], gradient, band)
    if not wanted:
        return y, [None] * len(matrix)
    whole = []
    if type(y) is Tensor and y.is_cuda and y.numel() and not TORCH.records([x, y]):
        whole = _fused_gradients(band.split(matrix)[0], y, x, band)
    if offsets := band.offsets(matrix)[len(whole) :]:
        negated = -y
        whole += [_rules.band_term(TORCH, negated, x.conj(), k, band) for k in offsets]
    sums = [term.sum_to_size(a.shape) for term, a in zip(whole, matrix, strict=True)]
    return y, sums if matrix[0].is_complex() else [term.real for term in sums]


def _remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    matrix, _, *band = inputs
    ctx.band = Band(*band)
    ctx.save_for_backward(output, *matrix)


def _backward(ctx: Any, gradient: Tensor) -> tuple[Any, ...]:
    y, of_matrix = _gradients(ctx.saved_tensors, gradient, ctx.band, True)
    return of_matrix, y, *[None] * len(ctx.band)


_operator = torch.library.custom_op("solverbench::solve_banded", _forward, mutates_args=())
_operator.register_fake(lambda matrix, b, *band: torch.empty_like(b))
_operator.register_autograd(_backward, setup_context=_remember)


class _Solve(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(band: Band, b: Tensor, *matrix: Tensor) -> Any:
        if type(b) is Tensor and not TORCH.is_tracing():
            return solve_now(TORCH, [a.detach() for a in matrix], b.detach(), Band(*band))
        return _operator(list(matrix), b, *band)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        ctx.band, _, *matrix = inputs
        ctx.save_for_backward(output, *matrix)
        ctx.save_for_forward(output, *matrix)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Any, ...]:
        wanted = any(ctx.needs_input_grad[2:])
        y, of_matrix = _gradients(ctx.saved_tensors, gradient, ctx.band, wanted)
        return None, y, *of_matrix

    @staticmethod
    def jvp(ctx: Any, _: None, of_b: Tensor, *of_matrix: Tensor) -> Any:
        x, *matrix = ctx.saved_tensors
        return _rules.tangent_of_x(TORCH, _solve, matrix, x, [*of_matrix, of_b], ctx.band)

    @staticmethod
    def vmap(_: Any, axes: tuple[Any, ...], band: Band, b: Tensor, *matrix: Tensor) -> Any:
        return _rules.solve_mapped(TORCH, _solve, [*matrix, b], [*axes[2:], axes[1]], band), 0
