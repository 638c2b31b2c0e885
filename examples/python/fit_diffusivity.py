"""Finds a rod's diffusivity from its temperatures, by differentiating an implicit solver.

It runs unchanged on a CPU and on a GPU: python3 examples/python/fit_diffusivity.py
"""

import jax
import jax.numpy as jnp
import solverbench as sb
from jax import Array

jax.config.update("jax_enable_x64", True)
CELLS, STEPS, TIME_STEP = 100, 20, 1e-4
CENTRES = (jnp.arange(CELLS) + 0.5) / CELLS
FACES = jnp.arange(1, CELLS) / CELLS
# Eight experiments, which are solved as one batch with one matrix.
STARTS = jnp.cos(jnp.pi * jnp.arange(1, 9)[:, None] * CENTRES)


def temperatures(weights: Array) -> Array:
    """After some steps of backward Euler, with insulated ends."""
    diffusivity = jnp.exp(jnp.polyval(weights, 2 * FACES - 1))
    flux = TIME_STEP * CELLS**2 * diffusivity
    diagonal = 1 + jnp.pad(flux, (1, 0)) + jnp.pad(flux, (0, 1))

    def step(u: Array, _: None) -> tuple[Array, None]:
        return sb.solve_tridiagonal(-flux, diagonal, -flux, u), None

    return jax.lax.scan(step, STARTS, length=STEPS)[0]


def improved(weights: Array, measured: Array) -> Array:
    """One step of Gauss-Newton."""
    jacobian = jax.jacfwd(temperatures)(weights).reshape(-1, len(weights))
    return weights + jnp.linalg.lstsq(jacobian, (measured - temperatures(weights)).ravel())[0]


def main() -> None:
    truth = jnp.array([0.3, -0.5, 0.2, 0.1])
    measured, weights = temperatures(truth), jnp.zeros(4)
    for _ in range(6):
        weights = jax.jit(improved)(weights, measured)
    print(
        f"The fitted weights are {weights}. Their largest error is {abs(weights - truth).max():.1e}"
    )


if __name__ == "__main__":
    main()
