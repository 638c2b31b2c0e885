"""The kernels on users' arrays. They need a GPU, and the package as pip installs it."""

import threading
from importlib import import_module

import pytest

np = pytest.importorskip("numpy")
sparse = pytest.importorskip("scipy.sparse")
sb = pytest.importorskip("solverbench")


@pytest.fixture
def kernels(gpu, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    pytest.importorskip("_solverbench_cuda")


@pytest.fixture
def torch(kernels):
    return pytest.importorskip("torch")


@pytest.fixture(params=["cupy", "torch", "jax"])
def on_gpu(request, kernels):
    library = pytest.importorskip(request.param)
    if request.param == "jax":
        library.config.update("jax_enable_x64", True)
        return library.numpy.asarray
    return (
        library.asarray if request.param == "cupy" else lambda a: library.tensor(a, device="cuda")
    )


def on_host(array):
    return array.cpu().numpy() if hasattr(array, "cpu") else np.asarray(array.tolist())


def drawn(count, shape, dtype="float64", dominant=None):
    parts = np.random.default_rng(1).uniform(-1, 1, (2, count, *shape))
    arrays = (parts[0] + 1j * parts[1] if dtype.startswith("c") else parts[0]).astype(dtype)
    if dominant is not None:
        arrays[dominant] += 2 * count
    return list(arrays)


def residual(diagonals, lower, x, b, axis, periodic):
    x, b = (np.moveaxis(array, axis, -1) for array in (x, b))
    rows = np.arange(x.shape[-1])
    for offset, diagonal in enumerate(diagonals, -lower):
        if diagonal.ndim > 1:
            whole = np.broadcast_to(diagonal, np.moveaxis(x, -1, axis).shape)
            diagonal = np.moveaxis(whole, axis, -1)
        inside = periodic | (rows + offset >= 0) & (rows + offset < len(rows))
        b = b - inside * diagonal * np.roll(x, -offset, -1)
    return np.abs(b).max()


@pytest.mark.parametrize("axis", [0, 1, -1])
@pytest.mark.parametrize(
    ("lower", "count", "periodic"), [(1, 3, True), (2, 5, False), (3, 8, False)]
)
def test_any_axis_with_any_broadcast(on_gpu, axis, lower, count, periodic):
    shape = (9, 14, 11)
    for dtype, limit in (("float32", 1e-5), ("complex128", 1e-14)):
        (b,) = drawn(1, shape, dtype)
        for own in (shape, (shape[axis],), (9, 1, 11), (14, 11)):
            diagonals = drawn(count, own, dtype, dominant=lower)
            given = on_gpu(b)
            x = sb.solve_banded([*map(on_gpu, diagonals)], given, lower, axis, periodic=periodic)
            assert type(x) is type(given) and x.dtype == given.dtype
            assert residual(diagonals, lower, on_host(x), b, axis, periodic) < limit
            assert (on_host(given) == b).all()


def test_views_and_mixed_diagonals(on_gpu):
    (b,) = drawn(1, (6, 7, 8, 9))
    dl, d, du = drawn(3, (5, 3, 6, 7), dominant=1)
    view = (slice(1, None), slice(1, None, 2), slice(1, -1), slice(1, -1))
    for axis in range(4):
        line = np.linspace(0, 1, dl.shape[axis])
        x = sb.solve_tridiagonal(on_gpu(line), on_gpu(d), on_gpu(du), on_gpu(b)[view], axis)
        assert residual([line, d, du], 1, on_host(x), b[view], axis, False) < 1e-14


def test_it_pivots_by_default_and_reports_a_singular_system(on_gpu):
    ones, zeros, b = (on_gpu(np.full((3, 8), value)) for value in (1.0, 0.0, 2.0))
    x = sb.solve_tridiagonal(ones, zeros, ones, b)
    assert residual([np.ones(8), np.zeros(8), np.ones(8)], 1, on_host(x), on_host(b), 1, False) == 0
    with pytest.raises(sb.SingularMatrixError, match="3 of the 3 systems.*pivot=True"):
        sb.solve_tridiagonal(ones, zeros, ones, b, pivot=False)
    x = sb.solve_tridiagonal(zeros, zeros, zeros, b, check=False)
    assert not np.isfinite(on_host(x)).any()


def test_a_wrong_argument_is_named(on_gpu):
    a = on_gpu(np.ones((3, 8)))
    for error, words, arguments in [
        (ValueError, r"^dl: its shape \(3, 7\)", (a[:, 1:], a, a, a)),
        (TypeError, "^du: its type is float32", (a, a, on_gpu(np.ones(8, "float32")), a)),
        (TypeError, "^b: its type is not", (a, a, a, on_gpu(np.ones((3, 8), "int32")))),
        (TypeError, "^d: it is a ndarray", (a, np.ones(8), a, a)),
        (ValueError, "^axis: 2", (a, a, a, a, 2)),
    ]:
        with pytest.raises(error, match=words):
            sb.solve_tridiagonal(*arguments)


def test_what_needs_no_gpu_is_refused_without_one():
    a = np.ones(8)
    with pytest.raises(TypeError, match="^b: it is a ndarray, not an array of CuPy"):
        sb.solve_tridiagonal(a, a, a, a)
    for words, arguments in [
        ("^lower", ([a] * 3, a, 3)),
        ("^diagonals", ([a] * 40, a, 1)),
        ("^periodic", ([a] * 4, a, 1, -1, True, True)),
    ]:
        with pytest.raises(ValueError, match=words):
            sb.solve_banded(*arguments)


def test_in_place_inside_a_halo_and_on_the_current_stream(torch):
    (given,), diagonals = drawn(1, (12, 13, 14)), drawn(3, (11,), dominant=1)
    dl, d, du, start = (torch.tensor(array, device="cuda") for array in (*diagonals, given))
    u = torch.zeros_like(start)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(50_000_000)
        inside = u.copy_(start)[1:-1, 1:-1, 1:-1]
        assert sb.solve_tridiagonal(dl, d, du, inside, axis=1, out=inside, check=False) is inside
        found = on_host(u)
    interior = (slice(1, -1),) * 3
    assert residual(diagonals, 1, found[interior], given[interior], 1, False) < 1e-14
    found[interior] = given[interior]
    assert (found == given).all()
    with pytest.raises(ValueError, match="^d: it is not on a GPU"):
        sb.solve_tridiagonal(dl, d.cpu(), du, inside, axis=1)


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize(
    ("lower", "count", "periodic"), [(1, 3, False), (1, 3, True), (2, 5, True), (1, 5, False)]
)
def test_gradients(torch, dtype, lower, count, periodic):
    for own, axis in (((5, 2), 0), ((5,), 0), ((2,), 1)):
        arrays = [*drawn(1, (5, 2), dtype), *drawn(count, own, dtype, dominant=lower)]
        inputs = [torch.tensor(array, device="cuda", requires_grad=True) for array in arrays]

        def solve(b, *diagonals, axis=axis):
            return sb.solve_banded(diagonals, b, lower, axis, periodic=periodic)

        assert torch.autograd.gradcheck(solve, inputs)


def test_compiled_and_in_a_graph(torch):
    arrays = [torch.tensor(a, device="cuda") for a in drawn(4, (3, 70000), dominant=1)]
    expected = sb.solve_tridiagonal(*arrays)
    compiled = torch.compile(lambda *given: 2 * sb.solve_tridiagonal(*given), fullgraph=True)
    assert torch.equal(compiled(*arrays), 2 * expected)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        x = sb.solve_tridiagonal(*arrays)
    arrays[3] *= 2
    graph.replay()
    assert torch.equal(x, 2 * expected)


def csr_on_gpu(A, on_gpu):
    parts = [on_gpu(part) for part in (A.data, A.indices, A.indptr)]
    library = type(parts[0]).__module__
    if library.startswith("torch"):
        values, columns, starts = parts
        return import_module("torch").sparse_csr_tensor(
            starts.long(), columns.long(), values, A.shape
        )
    if library.startswith("cupy"):
        return import_module("cupyx.scipy.sparse").csr_matrix(tuple(parts), A.shape)
    return import_module("jax.experimental.sparse").BCSR(tuple(parts), shape=A.shape)


@pytest.mark.parametrize("lower", [True, False])
def test_a_triangle_is_solved_and_updated(on_gpu, lower):
    whole = (sparse.random(200, 200, 0.03, random_state=1) + 9 * sparse.eye(200)).tocsr()
    A = (sparse.tril if lower else sparse.triu)(whole, format="csr")
    triangle = sb.TriangularSolver(csr_on_gpu(whole, on_gpu), lower=lower)
    for shape in ((200,), (200, 3)):
        (b,) = drawn(1, shape)
        assert np.abs(A @ on_host(triangle.solve(on_gpu(b))) - b).max() < 1e-14
    triangle.update(on_gpu(2 * whole.data))
    x = triangle.solve(on_gpu(b))
    sb.assert_solves(csr_on_gpu(2 * A, on_gpu), on_gpu(b), x)
    with pytest.raises(ValueError, match="^values: its shape"):
        triangle.update(on_gpu(whole.data[1:]))
    with pytest.raises(sb.SingularMatrixError, match="row 0"):
        triangle.update(on_gpu(0 * whole.data))
    with pytest.raises(sb.SingularMatrixError):
        triangle.solve(on_gpu(b))


def torch_system(torch, dtype="float64"):
    return [torch.tensor(a, device="cuda") for a in drawn(4, (3, 40), dtype, dominant=1)]


def test_writing_to_out_invalidates_an_earlier_gradient(torch):
    dl, d, du, b = torch_system(torch)
    weight = torch.ones_like(b, requires_grad=True)
    loss = (weight * b).sum()
    sb.solve_tridiagonal(dl, d, du, b, out=b)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_a_conjugate_or_negative_view_is_solved_in_place(torch):
    dl, d, du, b = torch_system(torch, "complex128")
    for view in (b.clone().conj(), torch._neg_view(b.clone())):
        expected = sb.solve_tridiagonal(dl, d, du, view)
        assert sb.solve_tridiagonal(dl, d, du, view, out=view) is view
        assert torch.allclose(view, expected)


def test_a_tangent_is_not_dropped(torch):
    dl, d, du, b = torch_system(torch)
    forward = torch.autograd.forward_ad
    with forward.dual_level(), pytest.raises(NotImplementedError, match="forward-mode"):
        sb.solve_tridiagonal(dl, d, du, forward.make_dual(b, b))


@pytest.mark.filterwarnings("ignore")
def test_a_trace_replays_the_solve(torch):
    dl, d, du, b = torch_system(torch)

    def solve(side):
        return sb.solve_tridiagonal(dl, d, du, side)

    make_fx = import_module("torch.fx.experimental.proxy_tensor").make_fx
    for traced in (torch.jit.trace(solve, b), make_fx(solve)(b)):
        assert torch.allclose(traced(3 * b), 3 * solve(b))


@pytest.mark.filterwarnings("ignore")
def test_a_triangle_does_not_detach_a_gradient(torch):
    triangle = sb.TriangularSolver(torch.eye(4, device="cuda").to_sparse_csr())
    with pytest.raises(NotImplementedError, match="b: TriangularSolver cannot be differentiated"):
        triangle.solve(torch.ones(4, device="cuda", requires_grad=True))


def test_a_triangle_refuses_the_csc_of_jax(kernels):
    jax_sparse = pytest.importorskip("jax.experimental.sparse")
    with pytest.raises(ValueError, match="CSR format"):
        sb.TriangularSolver(jax_sparse.CSR.fromdense(np.tri(4, dtype="float32")).T)


def test_reversed_and_managed_arrays_of_cupy(kernels):
    cupy = pytest.importorskip("cupy")
    arrays = drawn(4, (3, 40), dominant=1)
    expected = sb.solve_tridiagonal(*map(cupy.asarray, arrays))
    views = [cupy.asarray(a[:, ::-1].copy())[:, ::-1] for a in arrays]
    assert cupy.allclose(sb.solve_tridiagonal(*views), expected)
    sb.solve_tridiagonal(*views, out=views[3])
    assert cupy.allclose(views[3], expected)
    with cupy.cuda.using_allocator(cupy.cuda.malloc_managed):
        assert cupy.allclose(sb.solve_tridiagonal(*map(cupy.asarray, arrays)), expected)


def test_an_out_that_overlaps_b_in_part_is_refused(torch):
    dl, d, du, b = (array[0] for array in torch_system(torch))
    with pytest.raises(ValueError, match="overlaps b in part"):
        sb.solve_tridiagonal(dl[1:], d[1:], du[1:], b[1:], out=b[:-1])


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_pressure_equation_needs_no_pinning_but_a_consistent_b(on_gpu, dtype):
    beside, middle = np.full(300, -1, dtype), np.array([1, *[2] * 298, 1], dtype)
    matrix = [on_gpu(diagonal) for diagonal in (beside, middle, beside)]
    b = np.zeros((2, 300), dtype)
    b[:, 0], b[:, -1] = 1, -1
    x = on_host(sb.solve_tridiagonal(*matrix, on_gpu(b)))
    assert np.allclose(np.diff(x), -1, atol=0.01)
    b[1, -1] = 0
    with pytest.raises(sb.SingularMatrixError, match="1 of the 2 systems"):
        sb.solve_tridiagonal(*matrix, on_gpu(b))


def test_a_triangle_lets_other_threads_run_while_it_waits(kernels):
    cupy = pytest.importorskip("cupy")
    matrix = import_module("cupyx.scipy.sparse").identity(5, format="csr")
    solver = sb.TriangularSolver(matrix)
    flags = np.frombuffer(cupy.cuda.alloc_pinned_memory(8), np.int32, 2)
    flags[:] = 0
    wait_for_the_host = cupy.RawKernel(
        """extern "C" __global__ void wait(volatile int* flags) {
             for (int polls = 0; polls < 5000000 && !flags[1]; ++polls) flags[1] = flags[0];
           }""",
        "wait",
    )
    wait_for_the_host((1,), (1,), (flags.ctypes.data,))
    threading.Timer(0.1, flags.put, (0, 1)).start()
    solver.update(matrix.data)
    assert flags[1] == 1


def test_running_out_of_memory_does_not_fail_the_next_call(torch):
    matrix = torch.eye(5, device="cuda").to_sparse_csr()
    rows = torch.arange(3_000_001, dtype=torch.int32, device="cuda")
    large = torch.sparse_csr_tensor(rows, rows[:-1], torch.ones(3_000_000, device="cuda"))
    sb.TriangularSolver(large)
    hog = torch.empty(torch.cuda.mem_get_info()[0] - 40_000_000, dtype=torch.uint8, device="cuda")
    with pytest.raises(RuntimeError, match="kernels failed: out of memory"):
        sb.TriangularSolver(large)
    del hog
    torch.cuda.empty_cache()
    b = torch.ones(5, device="cuda")
    assert torch.equal(sb.TriangularSolver(matrix).solve(b), b)


def test_arrays_may_be_on_a_gpu_that_is_not_the_current_one(torch):
    if torch.cuda.device_count() < 2:
        pytest.skip("only one GPU")
    zeros, ones = (torch.full((8,), value, device="cuda:1") for value in (0.0, 1.0))
    assert torch.equal(sb.solve_tridiagonal(zeros, ones, zeros, ones), ones)
    assert torch.cuda.current_device() == 0
