"""bench check names what a wrong answer solves, and blames nothing that is right."""

import json

import pytest
from conftest import plugin

np = pytest.importorskip("numpy")

N = 9
RANDOM = np.random.default_rng(14)
FULL = RANDOM.uniform(-1, 1, (N, N)) + 6 * np.eye(N)
LOWER, STRICT = np.tril(FULL), np.tril(FULL, -1)
BAND = np.triu(np.tril(FULL, 1), -1)
PERIODIC = BAND + 0.5 * np.eye(N, k=N - 1) - 0.75 * np.eye(N, k=1 - N)
B, COLUMNS = RANDOM.uniform(-1, 1, N), RANDOM.uniform(-1, 1, (N, 3))
solve = np.linalg.solve


def poisson(n):
    """The matrix, b = 1 and the solution."""
    i = np.arange(1, n + 1)
    return 2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1), np.ones(n), i * (n + 1 - i) / 2


@pytest.fixture
def check(bench):
    def run(*flags):
        done = bench("check", *flags, "--x=x.txt", "--format=json")
        verdict = json.loads(done.out)
        assert done.status == {"pass": 0, "fail": 1}.get(verdict["status"], 2)
        return verdict | {"text": " ".join([verdict["reason"], *verdict["notes"]])}

    def on_matrix(a, b, x, *flags, digits=(17, 17, 17), extra=()):
        lines = [f"{i + 1} {j + 1} {a[i, j]:.{digits[0]}g}" for i, j in np.argwhere(a)]
        lines += extra
        head = f"%%MatrixMarket matrix coordinate real general\n{len(a)} {len(a)} {len(lines)}\n"
        (bench.folder / "A.mtx").write_text(head + "\n".join(lines))
        np.savetxt(bench.folder / "b.txt", b, fmt=f"%.{digits[1]}g")
        np.savetxt(bench.folder / "x.txt", x, fmt=f"%.{digits[2]}g")
        return run("--matrix=A.mtx", "--b=b.txt", *flags)

    def on_periodic_diagonals(x):
        rows = np.arange(N)
        diagonals = [PERIODIC[rows, (rows + k) % N] for k in (-1, 0, 1)]
        np.savetxt(bench.folder / "d.txt", np.transpose([*diagonals, B]))
        np.savetxt(bench.folder / "x.txt", x)
        return run("--diagonals=d.txt", f"--n={N}", "--layout=strided")

    on_matrix.periodic = on_periodic_diagonals
    return on_matrix


MISTAKES = [
    (LOWER, STRICT + np.eye(N), "unit_diagonal_taken", "with a unit diagonal"),
    (STRICT, STRICT + np.eye(N), "unit_diagonal_taken", "--diag=unit"),
    (STRICT.T, STRICT.T + np.eye(N), "unit_diagonal_taken", "--diag=unit"),
    (FULL, STRICT + np.eye(N), "unit_diagonal_taken", "lower triangle with a unit diagonal"),
    (LOWER, LOWER + STRICT.T, "half_stored", "symmetric matrix of which the file holds only"),
    (FULL, LOWER + STRICT.T, "mirrored_triangle", "lower triangle, mirrored"),
    (LOWER, np.diag(np.diag(FULL)), "diagonal_only", "CSC is given for CSR"),
    (PERIODIC, BAND, "corners_ignored", "without its periodic corners"),
]


@pytest.mark.parametrize("digits", [17, 7])
@pytest.mark.parametrize(("given", "solved", "cause", "words"), MISTAKES)
def test_the_system_that_x_solves_is_named(check, given, solved, cause, words, digits):
    verdict = check(given, B, solve(solved, B), digits=(17, 17, digits))
    assert (verdict["status"], verdict["cause"]) == ("fail", cause)
    assert words in verdict["text"]


@pytest.mark.parametrize(
    ("given", "flags", "meant"),
    [
        (STRICT, "--diag=unit", STRICT + np.eye(N)),
        (np.tril(BAND), "--diag=unit", np.tril(BAND, -1) + np.eye(N)),
        (FULL, "--fill=upper", np.triu(FULL)),
        (FULL, "--fill=lower --diag=unit --op=t", STRICT.T + np.eye(N)),
        (FULL, "--op=t", FULL.T),
        (BAND, "--op=c", BAND.T),
    ],
)
def test_the_options_choose_the_system(check, given, flags, meant):
    assert check(given, B, solve(meant, B), *flags.split())["status"] == "pass"
    assert check(given, B, solve(meant, B))["status"] == "fail"


def test_an_option_that_the_solver_ignored_is_named(check):
    assert check(LOWER, B, solve(LOWER, B), "--diag=unit")["cause"] == "unit_diagonal_ignored"
    assert check(FULL, B, solve(LOWER, B), "--fill=upper")["cause"] == "lower_triangle"
    assert check(FULL, B, solve(FULL, B), "--op=t")["cause"] == "transpose"


@pytest.mark.parametrize(("stored", "read"), ["CF", "FC"])
def test_b_in_the_other_order_is_named(check, stored, read):
    x = solve(FULL, COLUMNS.ravel(stored).reshape(COLUMNS.shape, order=read))
    for answer in (x, x.ravel(read).reshape(x.shape, order=stored)):
        assert "b was taken for row-major" in check(FULL, COLUMNS, answer)["reason"]


def test_nonzero_ends_are_never_dropped_in_silence(check):
    ignored = check.periodic(solve(BAND, B))
    assert ignored["status"] == "pass"
    assert "left out" in ignored["text"]
    assert "--periodic" in ignored["text"]
    assert "x solves the periodic system" in check.periodic(solve(PERIODIC, B))["reason"]


def test_duplicates_are_counted_in_a_note(check):
    verdict = check(FULL, B, solve(FULL, B), extra=[f"{i} {i} 1" for i in range(1, 9)])
    assert verdict["status"] == "fail"
    assert verdict["notes"][0].startswith("8 duplicate entries of the matrix were summed")


def test_a_singular_matrix_names_its_row(check):
    for matrix, zeros in ((LOWER, np.s_[4, 4]), (FULL, np.s_[:, 4]), (FULL, np.s_[4, :])):
        singular = matrix.copy()
        singular[zeros] = 0
        verdict = check(singular, B, B)
        assert verdict["cause"] == "singular"
        assert "row 4" in verdict["reason"]


@pytest.mark.parametrize(
    ("n", "factor", "status", "words"),
    [(1025, 5, "fail", "5 times"), (2048, -1, "outside_contract", "sign")],
)
def test_a_multiple_of_the_solution_never_passes(check, n, factor, status, words):
    a, b, x = poisson(n)
    verdict = check(a, b, factor * x, "--type=f32")
    assert verdict["residual_ratio"] < 60
    assert verdict["status"] == status
    assert words in verdict["text"]


def test_few_digits_excuse_only_an_answer_near_the_solution(check):
    a, b, x = poisson(100)
    assert "is right to its 3 significant digits" in check(a, b, x, digits=(17, 17, 3))["reason"]
    negated = check(a, b, -x, digits=(17, 17, 3))
    assert negated["status"] == "fail"
    assert "every sign is wrong" in negated["reason"]
    assert check(a, b, x + 30 * np.sin(np.arange(100) / 32), digits=(17, 17, 3))["status"] == "fail"


@pytest.mark.parametrize(("digits", "array"), [((17, 6, 17), "b"), ((6, 17, 17), "A")])
def test_the_digits_of_the_inputs_count_too(check, digits, array):
    verdict = check(FULL, B, solve(FULL, B), digits=digits)
    assert verdict["status"] == "outside_contract"
    assert verdict["reason"].startswith(f"{array} was printed with too few digits")
    assert check(FULL, B, solve(FULL, B) + 1e-3, digits=digits)["status"] == "fail"


def test_an_iterate_is_not_taken_for_single_precision(check):
    x = solve(FULL, B) * (1 + 4e-8 * np.cos(np.arange(N)))
    verdict = check(FULL, B, x)
    assert (verdict["status"], verdict["cause"]) == ("fail", None)
    assert "meets a tolerance of 1e-07" in verdict["text"]
    assert check(FULL, B, x, "--tolerance=1e-7")["status"] == "pass"
    assert check(FULL, B, x, "--tolerance=1e-8")["status"] == "fail"


def test_a_source_that_ends_halfway_is_only_a_note(check):
    a, b, _ = poisson(512)
    b[256:] = 0
    verdict = check(a, b, solve(a, b))
    assert verdict["status"] == "pass"
    assert verdict["notes"][0].startswith("b is zero from row 256 on")


def test_an_indefinite_matrix_is_no_evidence_of_a_bad_pivot(check):
    bordered = np.block([[np.zeros((1, 1)), np.ones((1, N))], [np.ones((N, 1)), FULL]])
    b = np.r_[1, B]
    x = solve(bordered, b)
    rough = check(bordered, b, x + 1e-7 * np.cos(np.arange(N + 1)))
    assert (rough["status"], rough["cause"]) == ("fail", None)
    assert "x meets a tolerance of 1e-06" in rough["text"]
    assert (
        check(bordered, b, x + 0.02 * np.sin(np.arange(N + 1)), "--tolerance=1e-5")["cause"] is None
    )


def test_equations_that_are_met_are_not_called_right_rows(check):
    a, b, _ = poisson(40)
    verdict = check(a, b, solve(a, np.r_[b[:-1], 3]))
    assert verdict["reason"].startswith("only the last equation is unmet")
    verdict = check(a, b, np.r_[solve(a[:32, :32], b[:32]), np.zeros(8)])
    assert verdict["reason"].startswith("x was not written from row 32 on")
    assert check(a, b, solve(a, np.r_[b[:20], 3 * b[20:]]))["cause"] is None


def test_a_fault_in_the_last_row_is_not_taken_for_a_layout(bench):
    flags = ("--filter=/last_row_twice/f64", "--matrix=identity", "--n=8", "--batch=3")
    (case,) = bench.run(plugin("real_mistakes"), "--suite=validate", *flags).cases
    assert case["reason"].startswith("the last row of each system is wrong")


def test_binary_input_is_never_said_to_be_printed(bench, check_arrays):
    b = np.round(1000 * COLUMNS, 3)
    verdict = check_arrays(FULL.astype("f").astype("d"), b, solve(FULL, b))
    assert (verdict["status"], verdict["cause"]) == ("outside_contract", "single_precision_input")
    assert verdict["reason"].startswith("A holds only single precision")
    verdict = check_arrays(np.round(FULL, 5), b, solve(FULL, b))
    assert (verdict["status"], verdict["cause"]) == ("fail", None)


@pytest.mark.parametrize("size", [3e-5, 1e-5])
def test_a_small_x_that_was_printed_with_fixed_decimals_has_too_few_digits(check, size):
    x = size * B
    assert check(FULL, FULL @ x, np.round(x, 6))["cause"] == "few_digits"
    assert check(FULL, FULL @ x, np.round(x[::-1], 6))["status"] == "fail"


def shifted(lower, upper):
    """BAND as MATLAB's spdiags builds it from diagonals that were meant to lie by rows."""
    dl, du = np.r_[0.4, np.diag(BAND, -1)], np.r_[np.diag(BAND, 1), -0.6]
    below, above = dl[:-1] if lower else dl[1:], du[1:] if upper else du[:-1]
    return np.diag(below, -1) + np.diag(np.diag(BAND)) + np.diag(above, 1)


@pytest.mark.parametrize(
    ("given", "x", "cause"),
    [
        (BAND, solve(shifted(True, True), B), "shifted_diagonal"),
        (BAND, solve(shifted(False, True), B), "shifted_diagonal"),
        (FULL, solve(FULL, solve(FULL, B)), "solved_twice"),
        (LOWER + STRICT.T, solve(LOWER + LOWER.T, B), "diagonal_doubled"),
        (FULL, solve(FULL, B)[RANDOM.permutation(N)], "permuted"),
    ],
)
def test_mistakes_around_the_solve_are_named(check, given, x, cause):
    assert check(given, B, x)["cause"] == cause


def test_a_dropped_imaginary_part_is_named(check_arrays):
    b = B + 1j * B[::-1]
    for a in (FULL, FULL + 1j * BAND):
        verdict = check_arrays(a, b, solve(a, b).real)
        assert (verdict["cause"], "real part" in verdict["reason"]) == ("real_part", True)
