"""What only a GPU's arrays can show: streams, graphs, and the sparse triangle."""

import threading
from importlib import import_module

import pytest

np = pytest.importorskip("numpy")
sparse = pytest.importorskip("scipy.sparse")
sb = pytest.importorskip("solverbench")
libraries = pytest.importorskip("libraries")
drawn, on_host = libraries.drawn, libraries.on_host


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


def test_views_and_mixed_diagonals(on_gpu):
    (b,) = drawn(1, (6, 7, 8, 9))
    dl, d, du = drawn(3, (5, 3, 6, 7), dominant=1)
    view = (slice(1, None), slice(1, None, 2), slice(1, -1), slice(1, -1))
    for axis in range(4):
        line = np.linspace(0, 1, dl.shape[axis])
        x = sb.solve_tridiagonal(on_gpu(line), on_gpu(d), on_gpu(du), on_gpu(b)[view], axis)
        assert residual([line, d, du], 1, on_host(x), b[view], axis, False) < 1e-14


def test_without_pivoting_a_zero_pivot_is_reported(on_gpu):
    ones, zeros, b = (on_gpu(np.full((3, 8), value)) for value in (1.0, 0.0, 2.0))
    x = sb.solve_tridiagonal(ones, zeros, ones, b)
    assert residual([np.ones(8), np.zeros(8), np.ones(8)], 1, on_host(x), on_host(b), 1, False) == 0
    with pytest.raises(sb.SingularMatrixError, match="3 of the 3 systems.*pivot=True"):
        sb.solve_tridiagonal(ones, zeros, ones, b, pivot=False)
    x = sb.solve_tridiagonal(zeros, zeros, zeros, b, check=False)
    assert not np.isfinite(on_host(x)).any()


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
    with pytest.raises(ValueError, match="not on the same device as b"):
        sb.solve_tridiagonal(dl, d.cpu(), du, inside, axis=1)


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
