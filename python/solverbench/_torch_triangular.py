"""The derivatives of a sparse triangular solve in PyTorch."""

from typing import Any

import torch
from torch import Tensor

from ._torch import TORCH


def _entries(solver: Any, adjoint: bool) -> tuple[Tensor, Tensor, Tensor]:
    """Each entry's row and column in the matrix that is solved, and whether the solve uses it."""
    columns, starts = (array.long() for array in solver.pattern)
    rows = torch.repeat_interleave(starts.diff(), output_size=len(columns))
    depth = rows - columns if solver.lower else columns - rows
    is_used = depth >= int(solver.unit_diagonal)
    return (columns, rows, is_used) if adjoint else (rows, columns, is_used)


class _Solve(torch.autograd.Function):  # type: ignore[misc]
    """b and x have two axes."""

    @staticmethod
    def forward(solver: Any, adjoint: bool, values: Tensor, b: Tensor) -> Any:
        return solver.solve_with(values.detach(), adjoint, b.detach()).detach()

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        ctx.solver, ctx.adjoint, values, _ = inputs
        ctx.save_for_backward(values, output)
        ctx.save_for_forward(values, output)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Any, ...]:
        values, x = ctx.saved_tensors
        y = _Solve.apply(ctx.solver, not ctx.adjoint, values, gradient)
        if not ctx.needs_input_grad[2]:
            return None, None, None, y
        rows, columns, is_used = _entries(ctx.solver, ctx.adjoint)
        of_entries = torch.where(is_used, -(y[rows] * x[columns].conj()).sum(1), 0)
        return None, None, of_entries.conj() if ctx.adjoint else of_entries, y

    @staticmethod
    def jvp(ctx: Any, _: None, __: None, of_values: Tensor, of_b: Tensor) -> Any:
        values, x = ctx.saved_tensors
        rows, columns, is_used = _entries(ctx.solver, ctx.adjoint)
        of_entries = torch.where(is_used, of_values.conj() if ctx.adjoint else of_values, 0)
        side = of_b.index_add(0, rows, -of_entries[:, None] * x[columns])
        return _Solve.apply(ctx.solver, ctx.adjoint, values, side)

    @staticmethod
    def vmap(
        info: Any, axes: tuple[Any, ...], solver: Any, adjoint: bool, values: Tensor, b: Tensor
    ) -> Any:
        if axes[2] is not None:
            raise NotImplementedError("values: TriangularSolver can be mapped only over b")
        sides = b.movedim(axes[3], 2)
        return _Solve.apply(solver, adjoint, values, sides.flatten(1)).reshape(sides.shape), 2


def solve_recorded(solver: Any, values: Tensor, b: Tensor) -> Any:
    if TORCH.is_tracing():
        raise NotImplementedError("TriangularSolver cannot be traced; call it outside the trace")
    if not TORCH.records([values, b]):
        return solver.solve_with(values.detach(), False, b)
    return _Solve.apply(solver, False, values, b.reshape(len(b), -1)).reshape(b.shape)
