"""The banded solves on each library's arrays, against NumPy and SciPy."""

import pytest

np = pytest.importorskip("numpy")
linalg = pytest.importorskip("scipy.linalg")
sb = pytest.importorskip("solverbench")
libraries = pytest.importorskip("libraries")
dense, drawn, on_host = libraries.dense, libraries.drawn, libraries.on_host
pytestmark = pytest.mark.unsanitized


@pytest.fixture(params=libraries.ALL)
def array(request):
    return libraries.library(request, *request.param.split("-"))


def in_a_random_view(array, values, random):
    """The same values, in memory whose axes are permuted and have gaps."""
    order, step = random.permutation(values.ndim), random.integers(1, 3)
    stored = array(values.transpose(order).repeat(step, -1))[..., ::step]
    back = [int(k) for k in np.argsort(order)]
    return stored.permute(back) if hasattr(stored, "permute") else stored.transpose(back)


@pytest.mark.parametrize("seed", range(40))
def test_random_shapes_strides_axes_and_bands(array, seed):
    random = np.random.default_rng(seed)
    lower, upper = [(1, 1), (2, 2), (1, 1), random.integers(0, 7, 2)][seed % 4]
    periodic = seed % 4 < 2 and seed % 3 == 0
    dtype = random.choice(["float32", "float64", "complex64", "complex128"])
    shape = [int(random.choice([1, 2, 3, 9, 20])) for _ in range(random.integers(0, 4))]
    n, axis = int(random.choice([1, 2, 3, 5, 17, 40])), int(random.integers(0, len(shape) + 1))
    shared = random.random(len(shape)) < 0.4
    diagonals = drawn(
        lower + upper + 1, (*np.where(shared, 1, shape).astype(int), n), dtype, lower, seed
    )
    if seed % 5 == 0:  # Some rows need pivoting.
        diagonals[lower][..., :: max(2, n // 2)] *= 1e-3 if lower and upper and n > 3 else 1
    (b,) = drawn(1, (*shape, n), dtype)
    given = [in_a_random_view(array, np.moveaxis(a, -1, axis), random) for a in (*diagonals, b)]
    x = sb.solve_banded(given[:-1], given[-1], lower, axis, periodic=periodic)
    assert type(x) is type(given[-1]) and x.dtype == given[-1].dtype
    x, A = np.moveaxis(on_host(x), axis, -1), dense(diagonals, lower, periodic)
    scale = abs(A).sum(-1).max(-1) * abs(x).max(-1) * np.finfo(dtype).eps
    assert (abs((A @ x[..., None])[..., 0] - b).max(-1) < 30 * scale).all()
    assert (np.moveaxis(on_host(given[-1]), axis, -1) == b).all()


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("hard_rows", [[], [0], [20000], [-1], range(0, 40000, 37)])
@pytest.mark.parametrize(("count", "batch"), [(3, 1), (5, 2), (3, 19)])
def test_long_systems_with_a_few_hard_rows(count, batch, hard_rows, in_place):
    *diagonals, b = drawn(count + 1, (batch, 40000), dominant=count // 2)
    diagonals[count // 2][-1, list(hard_rows)] = 1e-13
    x = b.copy()
    x = sb.solve_banded(diagonals, x, count // 2, out=x if in_place else None)
    sb.assert_solves(tuple(diagonals), b, x)


@pytest.mark.parametrize("seed", range(24))
def test_a_shift_for_each_system_and_a_real_matrix(array, seed):
    random = np.random.default_rng(seed)
    count, dtype = [3, 3, 5, 7][seed % 4], ["float64", "complex128", "complex64"][seed % 3]
    of_matrix = dtype if seed % 5 == 0 else np.finfo(dtype).dtype.name
    shape = [int(random.choice([1, 3, 8])) for _ in range(random.integers(1, 4))]
    n, axis = int(random.choice([2, 9, 70])), int(random.integers(0, len(shape) + 1))
    diagonals, (b,) = drawn(count, (n,), of_matrix, count // 2, seed), drawn(1, (*shape, n), dtype)
    (shift,) = drawn(1, (*np.where(random.random(len(shape)) < 0.3, 1, shape), 1), of_matrix)
    given, side = (in_a_random_view(array, np.moveaxis(a, -1, axis), random) for a in (shift, b))
    given = given if seed % 2 else given.squeeze(axis)
    x = sb.solve_banded([*map(array, diagonals)], side, count // 2, axis, shift=given)
    assert x.dtype == side.dtype
    wanted = np.linalg.solve(
        dense(diagonals, count // 2) + shift[..., None] * np.eye(n), b[..., None]
    )
    found = np.moveaxis(on_host(x), axis, -1)
    np.testing.assert_allclose(found, wanted[..., 0], atol=10 * np.finfo(dtype).eps)
    assert sb.check(tuple(diagonals), side, x, axis, shift=given)
    assert not sb.check(tuple(diagonals), side, x, axis)


def test_a_shift_that_does_not_fit_is_named(array):
    b = array(np.ones((3, 5)))
    for shape, cause in (((3, 5), "length 1 along axis 1"), ((5,), "one number for each system")):
        with pytest.raises(ValueError, match=f"shift: .*{cause}"):
            sb.solve_tridiagonal(1, 4, 1, b, shift=array(np.ones(shape)))


@pytest.mark.parametrize("systems", [3, 70_000])
def test_singular_systems_are_counted(array, systems):
    shift = np.ones(systems)
    shift[[0, -1]] = 0
    with pytest.raises(sb.SingularMatrixError, match=f"^2 of the {systems} systems"):
        sb.solve_tridiagonal(-1, [1, 2, 1], -1, array(np.ones((systems, 3))), shift=array(shift))


def test_what_people_type(array):
    dl, d, du, b = drawn(4, (3, 6), dominant=1)
    A = dense([dl, d, du], 1)

    def expect(matrices, sides, dtype, *arguments):
        x = on_host(sb.solve_tridiagonal(*arguments))
        assert x.dtype == dtype
        wanted = np.linalg.solve(matrices, np.broadcast_to(sides, x.shape)[..., None])[..., 0]
        np.testing.assert_allclose(x, wanted, atol=1e-5)

    toeplitz, single = dense([-1, np.full(6, 4), -2], 1), b.astype("float32")
    expect(toeplitz, b, "float32", -1, np.float64(4), -2.0, array(single))
    expect(toeplitz, b, "float64", [-1] * 5, np.full(6, 4.0), -2, array(single))
    expect(toeplitz, np.arange(6), "float64", -1, 4, -2, array(np.arange(6)))
    expect(A, b, "float64", array(dl[:, 1:]), array(d), array(du[:, :-1]), array(b))
    expect(A, b[0], "float64", array(dl), array(d), array(du), array(b[0]))
    expect(A, 1.0, "float64", array(dl), array(d), array(du), 1)
    expect(A, b, "float64", array(dl), d, array(du.astype("float32")), array(single))
    expect(A, 1j * b, "complex128", array(dl), array(d), array(du), array(1j * b))
    assert sb.solve_tridiagonal(1, 4, 1, array(b[:0])).shape == (0, 6)


def test_arrays_as_numpy_may_hold_them():
    dl, d, du, b = drawn(4, (3, 6), dominant=1)
    wanted = sb.solve_tridiagonal(dl, d, du, b)
    fields = np.zeros(b.shape, [("flag", "i1"), ("value", "f8")])
    fields["value"] = b
    reversed_ = b[:, ::-1].copy()[:, ::-1]
    for side in (b.astype(">f8"), fields["value"], reversed_, b.tolist(), np.asfortranarray(b)):
        np.testing.assert_allclose(sb.solve_tridiagonal(dl, d, du, side), wanted)
    b.flags.writeable = False
    with pytest.raises(ValueError, match="^out: it is read-only"):
        sb.solve_tridiagonal(dl, d, du, b, out=b)


def test_a_wrong_argument_is_named(array):
    a = array(np.ones((3, 8)))
    for error, words, arguments in [
        (ValueError, r"^dl: its shape \(3, 6\)", (a[:, 2:], a, a, a)),
        (ValueError, r"^d: its shape \(3, 7\)", (a, a[:, 1:], a, a)),
        (ValueError, "^dl: .*corners included", (a[:, 1:], a, a, a, -1, None, True)),
        (TypeError, "^du: the type <U1", (a, a, "x", a)),
        (ValueError, "^axis: 2", (a, a, a, a, 2)),
    ]:
        with pytest.raises(error, match=words):
            sb.solve_tridiagonal(*arguments)
    for words, arguments in [
        ("^lower", ([a] * 3, a, 3)),
        ("^diagonals", ([a] * 40, a, 1)),
        ("^periodic", ([a] * 4, a, 1, -1, True, True)),
    ]:
        with pytest.raises(ValueError, match=words):
            sb.solve_banded(*arguments)
    with pytest.raises(TypeError, match="solverbench.scipy.solve_banded"):
        sb.solve_banded((1, 1), a, a[0])


def test_it_pivots_by_default_and_reports_a_singular_system(array):
    ones, zeros = (array(np.full((3, 8), value)) for value in (1.0, 0.0))
    sb.assert_solves((ones, zeros, ones), ones, sb.solve_tridiagonal(ones, zeros, ones, ones))
    with pytest.raises(sb.SingularMatrixError, match="3 of the 3 systems"):
        sb.solve_tridiagonal(zeros, zeros, zeros, ones)
    assert np.isnan(on_host(sb.solve_tridiagonal(zeros, zeros, zeros, ones, check=False))).all()


@pytest.mark.parametrize("periodic", [False, True])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_pressure_equation_needs_no_pinning_but_a_consistent_b(array, dtype, periodic):
    middle = np.full(300, 2, dtype)
    middle[[0, -1]] = 2 if periodic else 1
    b = np.zeros((4, 300), dtype)
    b[:, 0], b[:, 100] = 1, -1
    x = sb.solve_tridiagonal(-1, array(middle), -1, array(b), periodic=periodic)
    sb.assert_solves((-1, middle, -1), b, x, periodic=periodic)
    b[1, 100] = 0
    with pytest.raises(sb.SingularMatrixError, match="1 of the 4 systems"):
        sb.solve_tridiagonal(-1, array(middle), -1, array(b), periodic=periodic)


@pytest.mark.parametrize("n", [512, 1024])
@pytest.mark.parametrize("stretch", [0.5, 2.0])
def test_a_smooth_source_is_consistent_in_single_precision(array, n, stretch):
    faces = np.tanh(stretch * np.linspace(-1, 1, n + 1))
    widths, centres = np.diff(faces), (faces[1:] + faces[:-1]) / 2
    flux = np.r_[0, 1 / np.diff(centres), 0]
    dl, du = (-flux[:-1] / widths).astype("float32"), (-flux[1:] / widths).astype("float32")
    wave = np.cos(np.pi * centres / faces[-1])
    b = (wave - np.average(wave, weights=widths)).astype("float32")
    matrix = [array(diagonal) for diagonal in (dl, -(dl + du), du)]
    x = on_host(sb.solve_tridiagonal(*matrix, array(b)))
    exact = wave * (faces[-1] / np.pi) ** 2
    assert np.ptp(x - exact) < 0.02 * np.ptp(exact)
    with pytest.raises(sb.SingularMatrixError):
        sb.solve_tridiagonal(*matrix, array(b + 0.5))


@pytest.mark.parametrize("conservative", [False, True])
@pytest.mark.parametrize("speed", [-0.02, 0.02])
@pytest.mark.parametrize(("lower", "matrices"), [(1, 1), (1, 17), (2, 17), (3, 17)])
@pytest.mark.parametrize("order", "CF")
def test_convection_between_walls_needs_a_consistent_b(conservative, speed, lower, matrices, order):
    diagonals = [np.zeros((matrices, 4000), order=order) for _ in range(2 * lower + 1)]
    dl, d, du = diagonals[lower - 1 : lower + 2]
    dl[:, 1:], du[:, :-1] = -1 - max(speed, 0), -1 + min(speed, 0)
    d[:] = -(np.roll(dl, -1, 1) + np.roll(du, 1, 1)) if conservative else -(dl + du)
    (x,) = drawn(1, (17, 4000))
    b = np.asarray(dl * np.roll(x, 1, 1) + d * x + du * np.roll(x, -1, 1), order=order)
    for pivot in (None, True):
        x = sb.solve_banded(diagonals, b, lower, pivot=pivot)
        sb.assert_solves(tuple(diagonals), b, x, lower=lower)
        with pytest.raises(sb.SingularMatrixError, match="17 of the 17"):
            sb.solve_banded(diagonals, b + 1, lower, pivot=pivot)


@pytest.mark.parametrize("width", [2, 3])
def test_a_wide_stencil_with_constant_convection_gets_a_solution(array, width):
    n = 1000
    offsets = range(-width, width + 1)
    inside = [np.clip(np.arange(n) + k, 0, n - 1) == np.arange(n) + k for k in offsets]
    diagonals = [np.tile(-1.0 * has_neighbour, (200, 1)) for has_neighbour in inside]
    diagonals[width - 1] *= 1 + np.linspace(0.5, 3, 200)[:, None]
    diagonals[width][:] = 0
    diagonals[width] = -sum(diagonals)
    (x,) = drawn(1, (200, n))
    b = sum(diagonal * np.roll(x, -k, 1) for k, diagonal in zip(offsets, diagonals, strict=True))
    found = on_host(sb.solve_banded([array(diagonal) for diagonal in diagonals], array(b), width))
    assert np.ptp(found - x, axis=1).max() < 1e-6


@pytest.mark.parametrize(("lower", "upper"), [(1, 1), (2, 0), (0, 1), (3, 5), (0, 0)])
@pytest.mark.parametrize("shape", [(7,), (7, 3), (7, 7), (2, 1)])
def test_the_call_of_scipy(array, lower, upper, shape):
    ab = np.array(drawn(lower + upper + 1, shape[:1], dominant=upper))
    (b,) = drawn(1, shape)
    wanted = linalg.solve_banded((lower, upper), ab, b)
    x = sb.scipy.solve_banded((lower, upper), array(ab), array(b))
    np.testing.assert_allclose(on_host(x), wanted, atol=1e-14)
    both = sb.scipy.solve_banded((lower, upper), array(np.stack([ab, 2 * ab])), array(b))
    np.testing.assert_allclose(on_host(both), [wanted, wanted / 2], atol=1e-14)


def test_check_takes_what_the_solves_take_and_names_the_system(array):
    b = array(drawn(1, (2, 9, 3))[0])
    matrix = (-1, np.linspace(3, 4, 9), np.ones(8), 0.5)
    x = on_host(sb.solve_banded(matrix, b, 1, axis=1)).copy()
    sb.assert_solves(matrix, b, x, axis=1, lower=1)
    x[1, 4, 2] += 1
    assert "system [1, 2]" in sb.check(matrix, b, x, axis=1, lower=1).reason
