"""Estimating a difference of precision matrices directly, by a lasso (Jiang et al. 2018)."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from cdviz.errors import CdvizError, DataError
from cdviz.sem.data import Floats

MOST_ROUNDS = 2000
_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Lasso:
    """The settings of the published PreDITEr (Varıcı et al. 2022). They depend on the data's units.

    ``pruning``, ``subsets`` and ``parents`` are the penalties λ of its three steps; ``parents``
    defaults to ``subsets``. Entries below ``threshold`` count as zero. With ``whole_rows``, any
    entry in a node's row keeps it through pruning, not only the diagonal one.

    >>> Lasso(pruning=0.3, subsets=0.3, parents=0.2, threshold=0.01).whole_rows
    False
    """

    pruning: float = 0.2
    subsets: float = 0.1
    parents: float | None = None
    threshold: float = 0.005
    whole_rows: bool = False

    def __post_init__(self) -> None:
        for value in (self.pruning, self.subsets, self.parents or 0, self.threshold):
            _check_penalty(value)


def lasso_difference(first: ArrayLike, second: ArrayLike, penalty: float) -> Floats:
    """A sparse estimate of first⁻¹ − second⁻¹ that inverts neither matrix (Jiang et al. 2018).

    It minimises tr(Dᵀ S₁ D S₂)/2 − tr(D (S₂ − S₁)) + penalty × Σ|Dᵢⱼ| by ADMM, and is then made
    symmetric. Each of at most 2,000 rounds costs O(p³).

    >>> lasso_difference(np.eye(2), np.diag([2.0, 1.05]), 0.1).round(3).tolist()
    [[0.45, 0.0], [0.0, 0.0]]
    """
    _check_penalty(penalty)
    first, second = checked_covariances(first, second)
    return np.asarray(solve_lassos(first[None], second[None], penalty)[0][0], float)


def solve_lassos(first: Floats, second: Floats, penalty: float) -> tuple[Floats, bool]:
    """Solve a stack of problems together, and say whether all of them converged."""
    (a, left), (b, right) = np.linalg.eigh(first), np.linalg.eigh(second)
    # The step ρ does not move the minimum. At the scale of the spectrum it gets there soonest.
    curvature = a[:, :, None] * b[:, None, :]
    typical = np.log(np.maximum(curvature, 1e-6 * np.median(curvature) + 1e-300))
    step = np.exp(typical.mean(axis=(1, 2), keepdims=True))
    pull, gap, limit = step / (curvature + step), (second - first) / step, penalty / step
    answers, sparse, dual = np.zeros((3, *gap.shape))
    open_ids = np.arange(len(gap))
    for _ in range(MOST_ROUNDS):
        rotated = left.swapaxes(1, 2) @ (gap - dual + sparse) @ right
        dense = left @ (rotated * pull) @ right.swapaxes(1, 2)
        previous, total = sparse, dense + dual
        dual = np.clip(total, -limit, limit)
        answers[open_ids] = sparse = total - dual
        residual = np.maximum(abs(dense - sparse), abs(sparse - previous))
        going = residual.max(axis=(1, 2)) > _TOLERANCE
        if not going.all():
            open_ids, left, right, pull, gap, limit, sparse, dual = (
                array[going] for array in (open_ids, left, right, pull, gap, limit, sparse, dual)
            )
            if not len(open_ids):
                break
    return (answers + answers.swapaxes(1, 2)) / 2, not len(open_ids)


def checked_covariances(first: ArrayLike, second: ArrayLike) -> tuple[Floats, Floats]:
    """Two finite, symmetric matrices of one size."""
    try:
        one, two = np.asarray(first, float), np.asarray(second, float)
    except (TypeError, ValueError) as error:
        raise DataError(f"A covariance matrix must hold numbers: {error}.") from None
    if one.shape != two.shape or one.shape != one.shape[:1] * 2 or not (one.ndim and one.size):
        raise DataError(
            f"Expected two square matrices of one size, not the shapes {one.shape} and {two.shape}."
        )
    for matrix in (one, two):
        if not np.isfinite(matrix).all() or not np.allclose(matrix, matrix.T):
            raise DataError("A covariance matrix must be finite and symmetric.")
    return one, two


def _check_penalty(value: object) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise CdvizError(f"A penalty or a threshold must be a number from 0 up, not {value!r}.")
