import numpy as np


class NotBuiltError(RuntimeError):
    """This installation lacks the GPU's kernels, or the calls for JAX."""


class SingularMatrixError(np.linalg.LinAlgError):
    """A system has no solution, or a pivot was zero or not finite."""
