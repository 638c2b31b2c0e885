"""The user's terms, the optional libraries, the time budget and narrow storage."""

import itertools
import json
import shlex
import shutil
import subprocess

import pytest
from conftest import BIN

LAPLACIAN = ("--matrix=laplacian_2d", "--n=400", "--type=f64")
MODULES = BIN.parent / "share/solverbench"


def module(name):
    if not (MODULES / f"solverbench_{name}.so").exists():
        pytest.skip(f"this build lacks {name}")


def by_solver(run):
    return {case["solver"]: case for case in run.cases}


def test_a_looser_tolerance_takes_fewer_iterations_and_is_in_the_name(bench, validate):
    flags = (*LAPLACIAN, "--filter=general/(cpu|eigen)_(cg|bicgstab)")
    strict = by_solver(bench.run(*flags))
    run = bench.run(*flags, "--tolerance=1e-3")
    validate(run.report)
    assert len(run.cases) == 4 and "Every solver that ran met the tolerance of 0.001" in run.out
    for name, case in by_solver(run).items():
        assert (case["status"], strict[name]["status"], case["tolerance"]) == ("pass", "pass", 1e-3)
        assert case["iterations"] < strict[name]["iterations"] / 2
        assert case["name"] == strict[name]["name"] + "/tolerance:0.001"


def test_the_answer_names_those_that_missed_the_tolerance(bench):
    terms = ("--tolerance=1e-9", "--max-iterations=3")
    run = bench.run(*LAPLACIAN, "--filter=cpu_cg|eigen_ldlt", *terms)
    case = by_solver(run)["cpu_cg_jacobi"]
    assert (run.status, case["cause"], case["iterations"]) == (0, "not_converged", 3)
    assert "met by 1 of the 2 solvers that ran, but not by cpu_cg_jacobi" in run.out
    assert bench.run(*shlex.split(case["reproduce"])[1:]).cases[0]["name"] == case["name"]


def test_a_direct_solver_is_held_to_a_given_tolerance(bench):
    flags = ("--matrix=laplacian_2d", "--n=400", "--type=f32", "--filter=eigen_ldlt")
    assert bench.run(*flags, "--tolerance=1e-12").cases[0]["cause"] == "strict_tolerance"
    assert bench.run(*flags, "--tolerance=1e-4").cases[0]["status"] == "pass"


@pytest.mark.parametrize("flag", ["--tolerance=0", "--tolerance=nan", "--max-iterations=0"])
def test_bad_terms_are_refused(bench, flag):
    assert bench.run(flag).refused(flag.partition("=")[0])


@pytest.mark.parametrize("recipe", ["anisotropic_2d", "elasticity_3d"])
def test_the_new_recipes_are_positive_definite(bench, recipe):
    np, io = pytest.importorskip("numpy"), pytest.importorskip("scipy.io")
    for n in (1, 2, 7, 200, 375):
        bench("generate", f"--matrix={recipe}", "--family=general", f"--n={n}", f"--out={n}")
        A = io.mmread(bench.folder / f"{n}/A.mtx").toarray()
        assert (A == A.T).all() and np.linalg.eigvalsh(A).min() > 0


@pytest.mark.unsanitized
def test_a_hopeless_solver_is_stopped_and_names_its_rival(bench, validate):
    """CG needs n iterations on Poisson's matrix, so it would take minutes even on a fast machine.
    The unknowns are renumbered, so that the matrix is not banded."""
    n = 500_000
    order = [k * 1001 % n + 1 for k in range(n)]
    entries = [f"{i} {i} 2" for i in order]
    entries += [f"{max(pair)} {min(pair)} -1" for pair in itertools.pairwise(order)]
    header = ["%%MatrixMarket matrix coordinate real symmetric", f"{n} {n} {len(entries)}"]
    (bench.folder / "a.mtx").write_text("\n".join([*header, *entries, ""]))
    flags = ("--matrix=a.mtx", "--type=f64", "--tolerance=1e-13", f"--max-iterations={10 * n}")
    run = bench.run(*flags, "--filter=eigen_(ldlt|cg)")
    validate(run.report)
    assert (run.status, run.statuses()) == (0, {"eigen_ldlt": "pass", "eigen_cg": "skipped"})
    assert run.cases[1]["reason"].startswith("slower than eigen_ldlt")


def test_a_product_is_judged_on_its_rounded_matrix(bench, validate, write_matrix):
    def product(rows):
        run = bench.run(f"--matrix={write_matrix('a.mtx', rows)}", "--filter=mixed_f32/f64")
        validate(run.report)
        return run, run.cases[-1]

    run, case = product([[0.1, 0.3], [0.7, 1.1]])
    assert case["status"] == "pass" and 1e-10 < case["rounding_error"] < 1e-6
    assert "rounds the matrix" in run.out
    assert product([[0.5, 0.25], [3.0, 1.0]])[1]["rounding_error"] == 0
    case = product([[1e300, 0.0], [0.0, 1.0]])[1]
    assert case["status"] == "unsupported" and "overflows" in case["reason"]


def test_a_missing_library_is_a_skip_that_says_how_to_get_it(bench, tmp_path):
    modules = tmp_path / "share/solverbench"
    modules.mkdir(parents=True)
    shutil.copy(BIN.parent / "share/solverbench/solverbench_cpu.so", modules)
    (tmp_path / "bin").mkdir()
    bench.path = shutil.copy(bench.path, tmp_path / "bin")
    run = bench.run(*LAPLACIAN, "--filter=petsc_mumps|klu|eigen_ldlt")
    cases = by_solver(run)
    assert run.status == 0 and cases["petsc_mumps"]["status"] == "skipped"
    assert "libpetsc-real-dev" in cases["petsc_mumps"]["reason"]
    assert "libsuitesparse-dev" in cases["klu_lu"]["reason"]
    assert bench.run(*LAPLACIAN, "--filter=_user|ldlt", "--petsc=-pc_type sor").refused("--petsc")


def test_the_program_links_neither_library():
    linked = subprocess.run(["ldd", BIN / "bench"], capture_output=True, text=True).stdout
    assert "libc." in linked and "petsc" not in linked and "cholmod" not in linked


def test_suitesparse_solves_real_and_complex_systems(bench):
    module("suitesparse")
    recipes = [f"--matrix={name}" for name in ("laplacian_2d", "convection_2d", "random_sparse")]
    run = bench.run(
        *recipes,
        "--filter=cholmod|umfpack|klu",
        "--n=65",
        "--rhs=1,3",
        "--gap=3",
        "--type=f64,c128",
    )
    for case in run.cases:
        fits = case["matrix"] == "laplacian_2d" or case["solver"] != "cholmod_cholesky"
        assert case["status"] == ("pass" if fits else "unsupported"), case["reason"]


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("library", "solvers"), [("suitesparse", "cholmod|umfpack|klu"), ("petsc", "petsc")]
)
def test_the_optional_libraries_pass_validate(bench, no_gpu, library, solvers):
    module(library)
    run = bench.run("--suite=validate", f"--filter=/({solvers})_", "--type=f64,c128")
    assert run.status == 0, run.out
    assert sum(case["status"] == "pass" for case in run.cases) > 300


def test_multigrid_takes_fewer_iterations_than_jacobi(bench, validate):
    module("petsc")
    run = bench.run(*LAPLACIAN, "--filter=petsc_[a-z_]*(jacobi|ilu|amg|mumps)/")
    validate(run.report)
    cases = by_solver(run)
    assert len(cases) == 9 and {case["status"] for case in run.cases} <= {"pass", "skipped"}
    assert set(cases["petsc_cg_gamg"]["phases"]) == {"analyze", "factor", "solve"}
    assert cases["petsc_cg_gamg"]["iterations"] < cases["petsc_cg_jacobi"]["iterations"] / 3


def test_the_users_options_are_ranked_printed_and_reproduced(bench, monkeypatch):
    module("petsc")
    monkeypatch.setenv("PETSC_OPTIONS", "-ksp_max_it 1 -pc_type none")
    given = "-ksp_type bcgs -pc_type sor"
    run = bench.run(
        *LAPLACIAN, "--filter=_user_.*[0-9a-f]/f64", f"--petsc={given}", "--tolerance=1e-6"
    )
    (case,) = run.cases
    whole = f"{given} -ksp_norm_type unpreconditioned -ksp_rtol 1e-06 -ksp_max_it 1000"
    assert case["solver"].startswith("petsc_user_bcgs_sor_") and case["status"] == "pass"
    assert case["call"]["options"] == whole and whole in " ".join(run.out.split())
    assert bench.run(*shlex.split(case["reproduce"])[1:]).statuses() == {case["solver"]: "pass"}
    assert json.loads(bench("show", "r.json", "--format=json").out)["advice"]


def test_stopping_early_on_the_users_orders_is_no_pass(bench):
    module("petsc")
    run = bench.run(*LAPLACIAN, "--filter=_user_.*[0-9a-f]/f64", "--petsc=-ksp_rtol 1e-2")
    assert run.cases[0]["cause"] == "not_converged"
    assert "but the true residual is" in run.cases[0]["reason"]


def test_mistyped_options_are_named(bench):
    assert bench.run("--petsc=gamg").refused("--petsc", "does not begin with an option")
    module("petsc")
    flags = (*LAPLACIAN, "--filter=_user_")
    assert bench.run(*flags, "--petsc=-pc_type gamq").refused("--petsc", "gamq")
    assert "PETSc did not use -pc_typ" in bench.run(*flags, "--petsc=-pc_typ gamg").out


def test_the_gpus_iterations_and_narrow_types_pass(bench, gpu):
    solvers = "--filter=cusparse_.*(jacobi|mixed)|cusolver_gesv"
    run = bench.run("--matrix=laplacian_3d", "--n=1,1025", solvers)
    assert {case["status"] for case in run.cases} == {"pass", "unsupported"}
    assert len({case["solver"] for case in run.cases if case["status"] == "pass"}) == 7
