"""Times the solves from Python beside their rivals, by the wall clock.

python3 scripts/benchmark_python.py cpu    # with taskset -c 0 for one core
python3 scripts/benchmark_python.py gpu
"""

import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
import solverbench as sb

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
os.environ["JAX_PLATFORMS"] = "cpu" if sys.argv[1:] == ["cpu"] else "cuda"
jax, linalg = map(import_module, ("jax", "scipy.linalg"))
jax.config.update("jax_enable_x64", True)
jnp = jax.numpy
GRID = (200, 248, 360)


def microseconds(
    call: Callable[[], Any], wait: Callable[[Any], Any] = jax.block_until_ready
) -> float:
    """The median of 7 runs of calls in a row, with the wait for the last."""

    def seconds(count: int) -> float:
        start = perf_counter()
        for _ in range(count):
            result = call()
        wait(result)
        return (perf_counter() - start) / count

    seconds(1)
    count = min(200, int(0.02 / seconds(1)) + 1)
    return 1e6 * median(seconds(count) for _ in range(7))


def show(work: str, ours: float, **rivals: float) -> None:
    others = (f"{name} {time:,.1f} ({time / ours:.2f} times ours)" for name, time in rivals.items())
    print(f"{work}: {ours:,.1f} µs;", ", ".join(others), flush=True)


def band(width: int, *shape: int) -> Any:
    """The diagonals and b."""
    arrays = np.random.default_rng(1).uniform(-1, 1, (2 * width + 2, *shape))
    arrays[width] += 2 * width + 1
    for k in range(1, width + 1):
        arrays[width - k, ..., :k] = arrays[width + k, ..., -k:] = 0
    return arrays


def by_jax(dl: Any, d: Any, du: Any, b: Any, axis: int = -1) -> Any:
    b = jnp.moveaxis(b, axis, -1)
    given = [a if a.ndim == 1 else jnp.moveaxis(a, axis, -1) for a in (dl, d, du)]
    x = jax.lax.linalg.tridiagonal_solve(
        *(jnp.broadcast_to(a, b.shape) for a in given), b[..., None]
    )
    return jnp.moveaxis(x[..., 0], -1, axis)


def on_the_cpu() -> None:
    for width, batch, n, shares in [
        (1, 7000, 300, False),
        (1, 90_000, 23, False),
        (1, 1, 2_000_000, False),
        (1, 7000, 300, True),
        (2, 5000, 300, False),
        (4, 2000, 300, False),
        (12, 400, 300, False),
        (1, 1, 30, False),
    ]:
        *diagonals, b = band(width, batch, n)
        diagonals = [a[0] if shares or batch == 1 else a for a in diagonals]
        b = b[0] if batch == 1 else b
        # SciPy's best: the batch as one long system, or one matrix with many columns.
        ab = np.stack([np.roll(a.ravel(), k) for k, a in enumerate(diagonals, -width)][::-1])
        sides = b.T if shares else b.ravel()
        rivals = {
            "SciPy": partial(linalg.solve_banded, (width, width), ab, sides, check_finite=False)
        }
        if width == 1:
            rivals["JAX"] = partial(jax.jit(by_jax), *map(jnp.asarray, (*diagonals, b)))
        show(
            f"{2 * width + 1} diagonals, {batch} × {n}{', one matrix' * shares}",
            microseconds(partial(sb.solve_banded, diagonals, b, width)),
            **{name: microseconds(call) for name, call in rivals.items()},
        )


def three_sweeps() -> None:
    def timed(solve: Callable[..., Any], matrices: Any) -> float:
        def step(matrices: Any, u: Any) -> Any:
            for axis, matrix in enumerate(matrices):
                u = solve(*matrix, u, axis=axis)
            return u

        return microseconds(partial(jax.jit(step), matrices, jnp.ones(GRID)))

    shared = [[*jnp.asarray(band(1, n)[:3])] for n in GRID]
    varying = [
        [
            jnp.broadcast_to(jnp.expand_dims(a, [k for k in range(3) if k != axis]), GRID) + 0
            for a in own
        ]
        for axis, own in enumerate(shared)
    ]
    work = {"three sweeps, one matrix": shared, "three sweeps, a matrix for each line": varying}
    theirs = {name: timed(by_jax, matrices) for name, matrices in work.items()}
    *diagonals, _ = jnp.asarray(band(1, 700, 300))
    b = jnp.ones((700, 300, 5))
    ours = partial(
        jax.jit(partial(sb.solve_tridiagonal, axis=1)), *(a[..., None] for a in diagonals), b
    )
    rival = partial(jax.jit(jax.lax.linalg.tridiagonal_solve), *diagonals, b)
    show("700 × 300 with 5 right-hand sides", microseconds(ours), JAX=microseconds(rival))
    sb.jax.use_for_tridiagonal_solve()
    for name, matrices in work.items():
        show(name, timed(sb.solve_tridiagonal, matrices), JAX=theirs[name])
        show(f"{name}, unchanged program", timed(by_jax, matrices), JAX=theirs[name])


def backward_passes() -> None:
    torch = import_module("torch")
    on_gpu = partial(microseconds, wait=lambda _: torch.cuda.synchronize())
    b = torch.rand(45_000, 400, dtype=torch.float64, device="cuda")
    word = on_gpu(partial(torch.empty_like(b).copy_, b)) / 2
    for width, shares in ((1, False), (2, False), (1, True)):
        rows = torch.tensor(band(width, 400)[:-1], device="cuda")
        arrays = [*(a if shares else a.expand_as(b).contiguous() for a in rows), b]
        inputs = [a.clone().requires_grad_() for a in arrays]
        x = sb.solve_banded(inputs[:-1], inputs[-1], width)
        in_torch = on_gpu(partial(torch.autograd.grad, x, inputs, b, retain_graph=True))
        *diagonals, side = map(jnp.from_dlpack, arrays)
        pull_back = jax.vjp(jax.jit(partial(sb.solve_banded, lower=width)), diagonals, side)[1]
        in_jax = microseconds(partial(jax.jit(lambda f, g: f(g)), pull_back, side))
        # It reads x, the gradient and the matrix, and writes the gradients of b and of the matrix.
        limit = word * (3 if shares else 3 + 2 * len(rows))
        show(
            f"limit of backward, {len(rows)} diagonals{', one matrix' * shares}",
            limit,
            PyTorch=in_torch,
            JAX=in_jax,
        )
    small = band(1, 4, 32)
    for name, convert in (
        ("PyTorch", partial(torch.tensor, device="cuda")),
        ("CuPy", import_module("cupy").asarray),
    ):
        solve = partial(sb.solve_tridiagonal, *map(convert, small))
        show(f"4 × 32 from {name}", on_gpu(solve), unchecked=on_gpu(partial(solve, check=False)))


if __name__ == "__main__":
    for benchmark in [on_the_cpu] if sys.argv[1:] == ["cpu"] else [three_sweeps, backward_passes]:
        benchmark()
