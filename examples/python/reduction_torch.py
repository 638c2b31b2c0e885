"""Parallel cyclic reduction in PyTorch, for dominant matrices of any size.

bench --plugin=examples/python/reduction_torch.py --filter=^gtsv/ --n=1025 --batch=48

Cyclic reduction is not backward stable, so it fails on matrices that are barely dominant, such as
Poisson's, and is not advised. Add --expect=examples/python/reduction_torch.txt, which lists them.
"""

import solverbench as sb
import torch


@sb.solver(family="gtsv", arrays="torch")
def torch_reduction(
    dl: torch.Tensor, d: torch.Tensor, du: torch.Tensor, b: torch.Tensor
) -> torch.Tensor:
    left, right, x = dl / d, du / d, b / d
    left[:, 0] = right[:, -1] = 0
    step = 1
    # What rolls round from the other end of a system meets a zero.
    while step < b.shape[1]:
        scale = 1 / (1 - left * right.roll(step, 1) - right * left.roll(-step, 1))
        x = (x - left * x.roll(step, 1) - right * x.roll(-step, 1)) * scale
        left, right = -left * left.roll(step, 1) * scale, -right * right.roll(-step, 1) * scale
        step *= 2
    return x
