"""Calls of the stand-in library, for the programs that tests/cli/test_trace.py traces."""

import ctypes
import os
from types import SimpleNamespace

import numpy as np
import scipy.sparse

library = ctypes.CDLL(os.environ["STAND_IN"])
random = np.random.default_rng(1)
Hook = ctypes.CFUNCTYPE(ctypes.c_int)


def call(name, work, *arguments):
    """`work()` is what the routine does."""
    hook = Hook(lambda: work() or 0)
    ctypes.c_void_p.in_dll(library, "hook").value = ctypes.cast(hook, ctypes.c_void_p).value
    return getattr(library, name)(None, *(getattr(a, "ctypes", a) for a in arguments))


def band(count, n, width=1, dtype="float64"):
    """The diagonals and b, with the shape (count, n)."""
    arrays = random.uniform(-1, 1, (2 * width + 2, count, n)).astype(dtype)
    arrays[width] += 5
    return arrays * (1 + 1j) if arrays.dtype.kind == "c" else arrays


def thomas(dl, d, du, x):
    d = d + 0 * x
    with np.errstate(all="ignore"):
        for i in range(1, x.shape[1]):
            factor = dl[:, i] / d[:, i - 1]
            d[:, i] -= factor * du[:, i - 1]
            x[:, i] -= factor * x[:, i - 1]
        x[:, -1] /= d[:, -1]
        for i in range(x.shape[1] - 2, -1, -1):
            x[:, i] = (x[:, i] - du[:, i] * x[:, i + 1]) / d[:, i]


def strided(arrays, work=thomas, n=None):
    count, stride = arrays[0].shape
    name = f"cusparse{'SDCZ'['fdFD'.index(arrays.dtype.char)]}gtsv2StridedBatch"
    n = n or stride
    return call(name, lambda: work(*arrays[..., :n]), n, *arrays, count, stride, None)


def interleaved(arrays, work=thomas):
    stored = np.ascontiguousarray(arrays.transpose(0, 2, 1))
    name = "cusparseDgtsvInterleavedBatch" if len(arrays) == 4 else "cusparseDgpsvInterleavedBatch"
    _, count, n = arrays.shape
    return call(name, lambda: work(*stored.transpose(0, 2, 1)), 0, n, *stored, count, None)


def gtsv2(dl, d, du, b):
    return call(
        "cusparseDgtsv2",
        lambda: thomas(dl, d, du, b),
        b.shape[1],
        len(b),
        dl,
        d,
        du,
        b,
        b.shape[1],
        None,
    )


def fields(*values):
    return np.array([v.ctypes.data if hasattr(v, "ctypes") else v for v in values], np.int64)


def triangle(whole, upper=False, coo=False, base=0):
    a = scipy.sparse.csr_matrix(whole)
    rows, columns = (
        (a.tocoo().row if coo else a.indptr) + np.int64(base),
        a.indices + np.int64(base),
    )
    rows, columns = rows.astype(np.int64), columns.astype(np.int64)
    descriptor = fields(3 if coo else 1, upper, 0, len(whole), a.nnz, rows, columns, a.data, base)
    return SimpleNamespace(
        a=a, kept=(rows, columns), descriptor=descriptor, upper=upper, analysis=np.zeros(1)
    )


def take_values(t):
    t.copy = (np.triu if t.upper else np.tril)(t.a.toarray())


def analyse(t):
    call(
        "cusparseSpSV_analysis",
        lambda: take_values(t),
        0,
        np.ones(1),
        t.descriptor,
        None,
        None,
        1,
        0,
        t.analysis,
        None,
    )


def update(t):
    call("cusparseSpSV_updateMatrix", lambda: take_values(t), t.analysis, t.a.data, 0)


def solve(t, operation=0):
    b, x = random.uniform(-1, 1, (2, len(t.copy)))

    def work():
        x[:] = np.linalg.solve(t.copy.T if operation else t.copy, 2.5 * b)

    call(
        "cusparseSpSV_solve",
        work,
        operation,
        np.full(1, 2.5),
        t.descriptor,
        fields(b),
        fields(x),
        1,
        0,
        t.analysis,
    )


WHOLE = random.uniform(-1, 1, (12, 12)) + 9 * np.eye(12)
