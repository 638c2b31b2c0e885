"""The banded solve as an operator of PyTorch, for autograd and torch.compile."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ._kernels import along, solve_now


def _forward(
    diagonals: list[Tensor],
    b: Tensor,
    names: str,
    lower: int,
    axis: int,
    pivoting: int,
    periodic: bool,
    check: bool,
) -> Tensor:
    # The compiler relies on the strides that `_shape_only` gives.
    out = torch.empty_like(b)
    return solve_now(diagonals, names.split(), b, lower, axis, pivoting, periodic, out, check)


def _shape_only(diagonals: list[Tensor], b: Tensor, *_: Any) -> Tensor:
    return torch.empty_like(b)


def _remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    diagonals, _, *ctx.settings = inputs
    ctx.save_for_backward(output, *diagonals)


def _backward(ctx: Any, gradient: Tensor) -> tuple[Any, ...]:
    """b's gradient solves Aᴴ·y = the given one, and that of A(i, j) is −y[i]·conj(x[j])."""
    x, *diagonals = ctx.saved_tensors
    names, lower, axis, pivoting, periodic, check = ctx.settings
    views = list(enumerate((along(diagonal, x, axis) for diagonal in diagonals), -lower))
    adjoint = [view.roll(offset, axis).conj_physical() for offset, view in reversed(views)]
    y = operator(adjoint, gradient, names, len(views) - 1 - lower, axis, pivoting, periodic, check)
    n = x.shape[axis]
    rows = along(torch.arange(n, device=x.device), x, axis)
    of_diagonals = []
    for (offset, view), diagonal in zip(views, diagonals, strict=True):
        whole = -y * x.roll(-offset, axis).conj()
        if not periodic:
            whole = torch.where((rows >= -offset) & (rows < n - offset), whole, 0)
        of_diagonals.append(whole.sum_to_size(view.shape).reshape(diagonal.shape))
    return of_diagonals, y, *[None] * len(ctx.settings)


operator = torch.library.custom_op("solverbench::solve_banded", _forward, mutates_args=())
operator.register_fake(_shape_only)
operator.register_autograd(_backward, setup_context=_remember)


def solve_as_operator(
    diagonals: Sequence[Any],
    names: Sequence[str],
    b: Tensor,
    lower: int,
    axis: int,
    pivoting: int,
    periodic: bool,
    out: Tensor | None,
    check: bool,
) -> Tensor:
    for name, diagonal in zip(names, diagonals, strict=True):
        if not isinstance(diagonal, Tensor):
            raise TypeError(
                f"{name}: it is a {type(diagonal).__name__}, not an array of b's library"
            )
    x = operator(list(diagonals), b, " ".join(names), lower, axis, pivoting, periodic, check)
    return x if out is None else out.copy_(x)
