"""Flags choose cases, and bad ones are refused before anything runs."""

import re
import subprocess

import pytest
from conftest import BIN

LAPACK = "--filter=lapack_gtsv/f64"


def shapes(bench, *flags):
    return [name.split("/", 4)[4] for name in bench.names(LAPACK, *flags)]


@pytest.mark.parametrize("pattern", ["(.*)*", "(.*.*.*)+", ".*.*.*.*.*.*.*", "(.?){50}", "(.|.)*"])
@pytest.mark.unsanitized
def test_a_filter_that_would_take_minutes_is_refused(bench, pattern):
    assert bench("--list", f"--filter={pattern}[XYZ]").refused("--filter", "too long to match")


def test_empty_alternatives_in_a_filter_cost_nothing(bench):
    assert bench("--list", "--filter=(|){50}[XYZ]").refused("--filter", "matches no case")


@pytest.mark.unsanitized
def test_a_filter_with_several_wildcards_is_not_refused(bench):
    assert bench.names("--suite=full", "--filter=.*(gtsv|gpsv).*f64.*n:1025.*")


def test_names_are_unique_and_of_the_stable_form(bench):
    names = bench.names("--suite=full")
    assert len(names) == len(set(names))
    assert set(bench.names()) < set(names)
    assert "gtsv/cusparse_gtsv2/f64/dominant/n:1025/batch:1/rhs:1" in names


def test_the_quick_suite_straddles_1024_in_every_shape_and_type(bench):
    names = set(bench.names("--filter=gtsv"))
    for value_type in ("f32", "f64", "c64", "c128"):
        for n in (1023, 1024, 1025):
            for shape in ("batch:1/rhs:1", "batch:48/rhs:1", "batch:1/rhs:48"):
                assert f"gtsv/lapack_gtsv/{value_type}/dominant/n:{n}/{shape}" in names


def test_shapes_are_the_product_of_the_lists(bench):
    assert shapes(bench, "--n=3..4,3,8..33x2") == [
        f"n:{n}/batch:1/rhs:1" for n in (3, 4, 8, 16, 32)
    ]
    assert shapes(bench, "--n=7", "--batch=2,3", "--rhs=5") == [
        "n:7/batch:2/rhs:5",
        "n:7/batch:3/rhs:5",
    ]
    assert shapes(bench, "--rhs=2") == [f"n:{n}/batch:1/rhs:2" for n in (1023, 1024, 1025)]


def test_google_benchmark_flags_are_aliases(bench):
    listed = bench("--benchmark_list_tests=true", "--benchmark_filter=lapack_gtsv/f64").out
    assert listed.splitlines() == bench.names(LAPACK)
    assert bench(LAPACK, "--n=4", "--benchmark_out=r.json").cases[0]["status"] == "pass"
    assert sorted(bench.names("--filter=-f32") + bench.names("--filter=f32")) == sorted(
        bench.names("--filter=all")
    )


def test_an_empty_value_does_not_swallow_the_next_flag(bench):
    run = bench("--label=", "--out=r.json", LAPACK, "--n=4")
    assert run.report["context"]["label"] == ""


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--filter=gstv", "did you mean gtsv?"),
        ("--filter=nopivto", "did you mean nopivot?"),
        ("--filter=(", "--filter: '(' is not a regular expression"),
        ("--filter=a{77777777777777777777}", "is not a regular expression"),
        ("--matrix=poison", "did you mean poisson?"),
        ("--matrix=absent.mtx", "absent.mtx: No such file"),
        ("--filtre=gtsv", "did you mean --filter?"),
        ("shwo", "did you mean show?"),
        ("--n=0", "--n: '0'"),
        ("--n=1,,2", "--n: ''"),
        ("--n=9..3", "backwards"),
        ("--batch=-1", "--batch: '-1'"),
        ("--rhs=1..8x1", "--rhs: '1'"),
        ("--n=1..1000000000", "limit of 1000000 cases"),
        ("--n=1..9999 --batch=1..9999 --rhs=1..9999", "limit of 1000000 cases"),
        ("--type=f16", "--type: 'f16' is not one of f32, f64, c64, c128"),
        ("--timeout=nan", "--timeout"),
        ("--seed=-1", "--seed"),
        ("--cache=hot", "--cache"),
        ("--layout=strided", "--layout goes with --diagonals"),
        ("--diagonals=d.txt --n=4", "--layout"),
        ("--base=2", "--base: '2'"),
        ("--shard=2/2", "no shard 2 of 2"),
        ("--shard=auto", "neither Slurm nor mpirun"),
        ("--resume", "--resume needs"),
        ("--expect=absent.txt", "absent.txt: No such file"),
        ("--baseline=absent.json", "absent.json: No such file"),
        ("--b=b.mtx", "--b goes with --matrix=FILE"),
        ("--out=absent/r.json", "absent/r.json: cannot write"),
        ("--out=.", "cannot write"),
        ("--out=/proc/r.json", "cannot write"),
        ("--require-gpu", "--require-gpu: no GPU"),
        ("generate --matrix=poison --n=4 --out=x", "did you mean poisson?"),
        ("generate --matrix=poisson --out=x", "--n"),
    ],
)
def test_bad_usage_is_refused_and_leaves_nothing(bench, no_gpu, flags, words):
    run = bench(*flags.split())
    assert run.refused(words)
    assert run.out == ""
    assert list(bench.folder.iterdir()) == []


def test_a_case_too_large_for_memory_is_skipped_with_its_size(bench):
    run = bench.run(LAPACK, "--n=4,1000000000000", "--batch=1,1000000000000")
    assert run.status == 0
    assert [case["status"] for case in run.cases] == ["pass", "skipped", "skipped", "skipped"]
    assert "TiB of host memory" in run.cases[2]["reason"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("csrsv2", "SpSV replaced it"),
        ("csrmvEx", "SpMV replaced it"),
        ("cusparseCsrmvEx", "SpMV replaced it"),
        ("cusparseDcsrsm2_solve", "SpSM replaced it"),
        ("cusparseSgtsv", "--filter=cusparse_gtsv2/"),
        ("cusparseSgtsv_nopivot", "--filter=cusparse_gtsv2_nopivot"),
        ("gtsvStridedBatch", "--filter=cusparse_gtsv2_strided_batch"),
        ("cusparseDdense2csr", "DenseToSparse replaced it"),
        ("cusolverSpDcsrlsvchol", "--filter=cusolver_csrlsvchol"),
        ("cusolverSpZcsrlsvluHost", "--filter=cusolver_csrlsvlu_host"),
        ("cusparseSpSV_solve", "--filter=cusparse_spsv"),
        ("cusparseDenseToSparse_convert", "--filter=cusparse_dense_to_sparse"),
        ("cusparseDgtsv2StridedBatch", "--filter=cusparse_gtsv2_strided_batch"),
        ("cublasDgetrsBatched", "--filter=cublas_getrf_batched"),
        ("cusolverRfRefactor", "--filter=cusolver_rf"),
        ("dgtsv", "--filter=lapack_gtsv"),
    ],
)
def test_the_name_of_a_routine_leads_to_a_filter_that_works(bench, name, words):
    run = bench(f"--filter={name}")
    assert run.refused(words)
    assert bench.names(re.search(r"--filter=\S+", run.err)[0])


def test_the_page_of_solvers_has_their_descriptions(bench, root):
    page = (root / "docs/solvers.md").read_text()
    available = (BIN.parent / "generated/solvers/available.hpp").read_text()
    # An older cuSPARSE gives these no phase for analysis, as the page says.
    for routine, solvers in (
        ("SPSV_UPDATE", "spsv_(csr|coo)"),
        ("SPSM_UPDATE", "spsm_csr"),
        ("SPMV_PREPROCESS", "spmv_csr_alg[12]"),
    ):
        if "HAS_CUDA 1" in available and f"HAS_{routine} 0" in available:
            page = re.sub(f"(`cusparse_{solvers}` .*)analyze, ", r"\1", page)
    assert bench("solvers").out in page


def test_help_and_version(bench):
    assert "--filter=gtsv" in bench("--help").out
    assert bench("--version").out.startswith("solverbench 1.")


def test_recipes_are_listed_by_a_command_of_their_own(bench):
    assert re.search(r"^poisson +\S", bench("recipes").out, re.MULTILINE)
    assert "poisson" not in bench("--help").out


def test_a_flag_before_its_command_is_refused(bench):
    assert bench("--filter=gtsv", "show", "r.json").refused("--filter", "put the command first")


@pytest.mark.parametrize(
    ("routine", "wanted"),
    [
        ("dbsrsv2_solve", "cusparse_bsrsv2"),
        ("scsrmv_mp", "cusparse_spmv"),
        ("zgttrf", "lapack_gttrf"),
    ],
)
def test_a_routine_is_known_with_the_letter_of_its_type(bench, routine, wanted):
    assert bench("--list", f"--filter={routine}").refused(f"--filter={wanted}")


def test_the_program_loads_no_solver_library():
    needed = subprocess.check_output(["ldd", BIN / "bench"], text=True)
    assert "libstdc++" in needed
    assert not re.search("libcu|blas|lapack", needed)
