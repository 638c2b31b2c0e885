"""The solves under PyTorch's autograd, torch.func and tracers."""

from importlib import import_module
from types import SimpleNamespace

import pytest

libraries = pytest.importorskip("libraries")
torch = pytest.importorskip("torch")
sb = pytest.importorskip("solverbench")
pytestmark = [pytest.mark.unsanitized, pytest.mark.filterwarnings("ignore")]


@pytest.fixture(params=["cpu", "cuda"])
def array(request):
    return libraries.library(request, "torch", request.param)


def system(array, dtype="float64"):
    return [*map(array, libraries.drawn(4, (3, 40), dtype, dominant=1))]


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize(
    ("lower", "count", "periodic"), [(1, 3, False), (1, 3, True), (2, 5, True), (1, 7, False)]
)
def test_derivatives_agree_with_finite_differences(array, dtype, lower, count, periodic):
    for own, axis in (((2, 4, 2), 0), ((4,), 1), ((1, 4, 2), 1), ((2, 1, 2), 2)):
        arrays = [*libraries.drawn(1, (2, 4, 2), dtype), *libraries.drawn(count, own, dtype, lower)]
        inputs = [array(a).requires_grad_() for a in arrays]

        def solve(b, *diagonals, axis=axis):
            return sb.solve_banded(diagonals, b, lower, axis, periodic=periodic)

        assert torch.autograd.gradcheck(solve, inputs, check_forward_ad=True, fast_mode=True)
        assert torch.autograd.gradgradcheck(solve, inputs, fast_mode=True)


@pytest.mark.parametrize("of_matrix", ["float64", "complex128"])
def test_derivatives_of_a_shift_and_of_a_real_matrix(array, of_matrix):
    arrays = [*libraries.drawn(3, (4,), of_matrix, 1), *libraries.drawn(1, (2, 3), of_matrix)]
    arrays += libraries.drawn(1, (2, 4, 3), "complex128")
    inputs = [array(a).requires_grad_() for a in arrays]

    def solve(dl, d, du, shift, b):
        return sb.solve_tridiagonal(dl, d, du, b, 1, shift=shift)

    assert torch.autograd.gradcheck(solve, inputs, check_forward_ad=True, fast_mode=True)
    assert torch.autograd.gradgradcheck(solve, inputs, fast_mode=True)
    mapped = torch.func.vmap(solve, (None, None, None, 0, None))
    *diagonals, shift, b = inputs
    both = mapped(*diagonals, torch.stack([shift, -shift]), b)
    torch.testing.assert_close(both[1], solve(*diagonals, -shift, b))


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_the_gradient_of_a_matrix_that_many_systems_share(array, axis):
    b = array(libraries.drawn(1, (70, 80, 90))[0])
    diagonals = [
        array(a).requires_grad_() for a in libraries.drawn(3, (b.shape[axis],), dominant=1)
    ]
    loss = sb.solve_tridiagonal(*diagonals, b, axis).square().sum()
    composed = torch.autograd.grad(loss, diagonals, create_graph=True)
    torch.testing.assert_close(torch.autograd.grad(loss, diagonals), composed)


def test_a_gradient_that_is_not_finite_passes_through(array):
    dl, d, du, b = (a.detach().requires_grad_() for a in system(array))
    sb.solve_tridiagonal(dl, d, du, b).backward(torch.full_like(b, torch.inf))
    assert not b.grad.isfinite().any()


def test_torch_func_agrees_with_a_dense_solve(array):
    dl, d, du, b = (a[:, :5] for a in system(array))

    def ours(d, b):
        return sb.solve_tridiagonal(dl[0, 1:], d, -0.5, b)

    def theirs(d, b):
        return torch.linalg.solve(
            d.diag() + dl[0, 1:].diag(-1) + torch.full_like(dl[0, 1:], -0.5).diag(1), b
        )

    func = torch.func
    for transform in (
        lambda f: func.vmap(f)(d, b),
        lambda f: func.vmap(f, (None, 1))(d[0], b.T),
        lambda f: func.vmap(f, (0, None))(d, b[0]),
        lambda f: func.vmap(func.grad(lambda d, b: f(d, b).square().sum(), (0, 1)))(d, b),
        lambda f: func.jacrev(f, (0, 1))(d[0], b[0]),
        lambda f: func.jacfwd(f, (0, 1))(d[0], b[0]),
        lambda f: func.hessian(lambda d: f(d, b[0]).square().sum())(d[0]),
    ):
        torch.testing.assert_close(transform(ours), transform(theirs))


def test_it_compiles_whole_with_its_gradient(array):
    dl, d, du, b = system(array)

    def loss(d):
        return sb.solve_tridiagonal(dl[:, 1:], d, 0.5, b).square().sum()

    compiled = torch.compile(loss, fullgraph=True, backend="aot_eager")
    d.requires_grad_()
    torch.testing.assert_close(torch.autograd.grad(compiled(d), d), torch.autograd.grad(loss(d), d))


def test_a_trace_replays_the_solve(array):
    dl, d, du, b = system(array)

    def solve(side):
        return sb.solve_tridiagonal(dl, d, du, side)

    make_fx = import_module("torch.fx.experimental.proxy_tensor").make_fx
    for traced in (torch.jit.trace(solve, b), make_fx(solve)(b)):
        assert torch.allclose(traced(3 * b), 3 * solve(b))


def test_writing_to_out_invalidates_an_earlier_gradient(array):
    dl, d, du, b = system(array)
    loss = (torch.ones_like(b, requires_grad=True) * b).sum()
    sb.solve_tridiagonal(dl, d, du, b, out=b)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_a_conjugate_or_negative_view_is_solved_in_place(array):
    dl, d, du, b = system(array, "complex128")
    for view in (b.clone().conj(), torch._neg_view(b.clone())):
        expected = sb.solve_tridiagonal(dl, d, du, view.clone())
        assert sb.solve_tridiagonal(dl, d, du, view, out=view) is view
        assert torch.allclose(view, expected)


def test_an_out_that_overlaps_b_in_part_is_refused(array):
    dl, d, du, b = (a[0] for a in system(array))
    with pytest.raises(ValueError, match="overlaps b in part"):
        sb.solve_tridiagonal(dl[1:], d[1:], du[1:], b[1:], out=b[:-1])


def dense_triangle(matrix, lower, unit):
    """In place of the GPU's solver, so that the rules can be tested without one."""

    def solve_with(values, adjoint, b):
        whole = torch.sparse_csr_tensor(*pattern[::-1], values, matrix.shape).to_dense()
        return torch.linalg.solve_triangular(
            whole.mH if adjoint else whole, b, upper=lower == adjoint, unitriangular=unit
        )

    pattern = [matrix.col_indices(), matrix.crow_indices()]
    solver = SimpleNamespace(
        pattern=pattern, lower=lower, unit_diagonal=unit, solve_with=solve_with
    )
    return lambda values, b: import_module("solverbench._torch_triangular").solve_recorded(
        solver, values, b
    )


@pytest.mark.parametrize(("lower", "unit"), [(True, False), (False, True)])
def test_a_sparse_triangle_is_differentiable(array, lower, unit):
    whole, b = map(array, libraries.drawn(2, (5, 5), "complex128"))
    matrix = (whole * (whole.real > -0.3) + 4 * torch.eye(5, device=array.device)).to_sparse_csr()
    if array.device == "cpu":
        solve = dense_triangle(matrix, lower, unit)
    else:
        solver = sb.TriangularSolver(matrix, lower, unit)

        def solve(values, b):
            solver.update(values)
            return solver.solve(b)

    values = matrix.values().clone()
    torch.testing.assert_close(
        torch.vmap(lambda side: solve(values, side))(b), solve(values, b.T).T
    )
    inputs = [values.requires_grad_(), b[:, :2].clone().requires_grad_()]
    assert torch.autograd.gradcheck(solve, inputs, check_forward_ad=True, fast_mode=True)
    assert torch.autograd.gradgradcheck(solve, inputs, fast_mode=True)
