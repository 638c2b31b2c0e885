"""The banded solve under JAX's transformations."""

import subprocess
import sys

import pytest

np = pytest.importorskip("numpy")
libraries = pytest.importorskip("libraries")
jax = pytest.importorskip("jax")
sb = pytest.importorskip("solverbench")
jnp = jax.numpy
pytestmark = pytest.mark.unsanitized


@pytest.fixture(params=["cpu", "cuda"])
def array(request):
    own = libraries.library(request, "jax", request.param)
    with jax.default_device(jax.devices(request.param)[0]):
        yield own


def by_dense_matrices(diagonals, b, lower, periodic):
    n = b.shape[-1]
    places = [jnp.roll(jnp.eye(n), k, 1) if periodic else jnp.eye(n, k=k) for k in range(-lower, 9)]
    A = sum(d[..., None] * place for d, place in zip(diagonals, places, strict=False))
    return jnp.linalg.solve(jnp.broadcast_to(A, (*b.shape, n)), b[..., None])[..., 0]


def stepped(f):
    return lambda A, b: jax.lax.scan(lambda x, _: (f(A, x), None), b, length=3)[0]


def squared(f):
    return lambda A, b: (abs(f(A, b)) ** 2).sum()


def mapped(in_axes):
    def transform(f):
        def call(A, b):
            A = A if in_axes[0] is None else [jnp.stack([d, 2 * d]) for d in A]
            return jax.vmap(f, in_axes)(A, b if in_axes[1] is None else jnp.stack([b, -b], 1))

        return call

    return transform


TRANSFORMS = {
    "jit": lambda f: f,
    "vmap_b": mapped((None, 1)),
    "vmap_matrix": mapped((0, None)),
    "grad_of_scan": lambda f: jax.grad(squared(stepped(f)), (0, 1)),
    "vmap_of_grad": lambda f: mapped((0, 1))(jax.grad(squared(f), (0, 1))),
    "jacfwd": lambda f: jax.jacfwd(f, (0, 1), holomorphic=True),
    "jacrev": lambda f: jax.jacrev(f, (0, 1), holomorphic=True),
    "hessian": lambda f: jax.hessian(lambda A, b: (f(A, b) ** 2).sum(), holomorphic=True),
}


@pytest.mark.parametrize("name", ["jit", "vmap_matrix", "grad_of_scan", "vmap_of_grad"])
def test_a_shift_and_a_real_matrix_agree_with_a_dense_solve(array, name):
    matrix = [*map(array, [*libraries.drawn(3, (5,), dominant=1), *libraries.drawn(1, (2, 1))])]
    b = array(libraries.drawn(1, (2, 5), "complex128")[0])
    ours = TRANSFORMS[name](lambda A, b: sb.solve_tridiagonal(*A[:3], b, shift=A[3]))
    theirs = TRANSFORMS[name](lambda A, b: by_dense_matrices([A[0], A[1] + A[3], A[2]], b, 1, 0))
    found, wanted = (jax.tree.leaves(jax.jit(f)(matrix, b)) for f in (ours, theirs))
    for one, other in zip(found, wanted, strict=True):
        assert one.dtype == other.dtype
        np.testing.assert_allclose(one, other, atol=1e-12)


@pytest.mark.parametrize("name", TRANSFORMS)
@pytest.mark.parametrize(
    ("lower", "count", "periodic", "own"),
    [(1, 3, False, (2, 5)), (2, 5, True, (5,)), (1, 4, False, (1, 5))],
)
def test_transformations_agree_with_a_dense_solve(array, name, lower, count, periodic, own):
    diagonals = [*map(array, libraries.drawn(count, own, "complex128", lower))]
    b = array(libraries.drawn(1, (2, 5), "complex128")[0])
    ours = jax.jit(TRANSFORMS[name](lambda A, b: sb.solve_banded(A, b, lower, periodic=periodic)))
    theirs = jax.jit(TRANSFORMS[name](lambda A, b: by_dense_matrices(A, b, lower, periodic)))
    jax.tree.map(
        lambda x, y: np.testing.assert_allclose(x, y, atol=1e-12),
        ours(diagonals, b),
        theirs(diagonals, b),
    )


def test_gradients_agree_with_finite_differences(array):
    dl, d, du, b = map(array, libraries.drawn(4, (3, 6, 2), dominant=1))
    check_grads = pytest.importorskip("jax.test_util").check_grads
    check_grads(
        lambda dl, d, r, b: sb.solve_tridiagonal(dl, d, r, b, axis=1),
        (dl[:, 1:], d[:1], du[0, 0, 0], b),
        2,
    )


def test_a_singular_system_shows_as_nan_in_a_trace(array):
    d = array(np.array([[1.0, 1], [0, 0]]))
    x = jax.jit(lambda d: sb.solve_tridiagonal(0, d, 0, 3))(d)
    np.testing.assert_equal(np.asarray(x), [[3, 3], [np.nan] * 2])


@pytest.mark.parametrize("kind", ["Auto", "Explicit"])
@pytest.mark.parametrize("own", [(8, 6, 4), (6,)])
def test_a_batch_that_is_sharded_is_not_gathered(request, kind, own):
    libraries.library(request, "jax", "cpu")
    types = (getattr(jax.sharding.AxisType, kind),) * 2
    mesh = jax.make_mesh((2, 2), ("i", "j"), types, devices=jax.devices("cpu"))
    spread = jax.NamedSharding(mesh, jax.P("i", None, "j"))
    diagonals, (b,) = libraries.drawn(3, own, dominant=1), libraries.drawn(1, (8, 6, 4))
    given = [jax.device_put(a, spread) if a.ndim == 3 else a for a in (*diagonals, b)]

    def solve(*arrays):
        return sb.solve_tridiagonal(*arrays, axis=1)

    with jax.set_mesh(mesh):
        for function in (solve, jax.grad(lambda *arrays: (solve(*arrays) ** 2).sum(), 3)):
            assert "all-gather" not in jax.jit(function).lower(*given).compile().as_text()
        x = jax.jit(solve)(*given)
    assert x.sharding.is_equivalent_to(spread, 3)
    np.testing.assert_allclose(x, solve(*diagonals, b))


def test_a_system_that_is_split_between_devices_is_still_right(request):
    libraries.library(request, "jax", "cpu")
    mesh = jax.sharding.Mesh(jax.devices("cpu"), "i")
    arrays = libraries.drawn(4, (3, 8), dominant=1)
    given = [jax.device_put(a, jax.NamedSharding(mesh, jax.P(None, "i"))) for a in arrays]
    np.testing.assert_allclose(jax.jit(sb.solve_tridiagonal)(*given), sb.solve_tridiagonal(*arrays))


def test_an_unchanged_program_can_use_our_kernels(array):
    program = f"""if True:
        import jax, importlib.util, numpy as np, solverbench as sb
        jax.config.update("jax_default_device", jax.devices("{array.device}")[0])
        dl, d, du, b = np.random.default_rng(1).uniform(1, 2, (4, 3, 9)).astype("float32")
        dl[:, 0] = du[:, -1] = 0
        solve = lambda d: jax.lax.linalg.tridiagonal_solve(dl, d + 4, du, np.stack([b, b], -1))
        both = jax.jit(lambda d: (solve(d), jax.grad(lambda d: solve(d).sum())(d)))
        before = both(d)
        sb.jax.use_for_tridiagonal_solve()
        assert "solverbench" in both.lower(d).as_text()
        for theirs, ours in zip(before, both(d)):
            np.testing.assert_allclose(ours, theirs, atol=1e-5)
        if importlib.util.find_spec("lineax"):
            import lineax
            A = lineax.TridiagonalLinearOperator(d[0] + 4, dl[0, 1:], du[0, :-1])
            solve = jax.jit(lambda b: lineax.linear_solve(A, b).value)
            assert "solverbench" in solve.lower(b[0]).as_text()
            np.testing.assert_allclose(solve(b[0]), before[0][0, :, 0], atol=1e-5)"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_example_fits_its_coefficient(array, root, monkeypatch):
    monkeypatch.setenv("JAX_PLATFORMS", array.device)
    output = subprocess.check_output([sys.executable, root / "examples/python/fit_diffusivity.py"])
    assert float(output.split()[-1]) < 1e-3
