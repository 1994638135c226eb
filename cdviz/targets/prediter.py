"""PreDITEr (Varıcı et al. 2022): prune, then search subsets for entries that vanish.

For a set S of observed nodes, Δ_S is the inverse of their covariance matrix before, minus after.
Its diagonal entry for v is zero when v, regressed on the rest of S, is left with the same variance
in both settings. A node is an effective target just when no S makes its entry zero.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cdviz.errors import CdvizError, DataError, listing
from cdviz.graphs.names import Node
from cdviz.progress import SECONDS_BEFORE_BAR
from cdviz.sem.data import DataMatrix, Floats, column_names, constant_columns
from cdviz.targets.findings import Findings, Step, given_text
from cdviz.targets.lasso import MOST_ROUNDS, Lasso, checked_covariances, solve_lassos

Differences: TypeAlias = Callable[[np.ndarray], Floats]
"""Δ_S for each row S of an array of ids, with exact zeros."""

MOST_EXACT_SUBSETS = 2**17
MOST_LASSO_SUBSETS = 2**13
_BATCH = 2048
_ROUNDING = 1e-10


def from_covariances(
    before: ArrayLike,
    after: ArrayLike,
    names: Sequence[Node] | None = None,
    *,
    max_subsets: int = MOST_EXACT_SUBSETS,
) -> Findings:
    """Run PreDITEr on exact covariance matrices, where it makes no mistake (Varıcı et al. 2022).

    It tries every subset of the changed nodes, smallest first. If there are more than
    ``max_subsets`` it stops there, and the result is not ``complete``. Use `estimate` on samples.
    Costs O(p³), and one small inverse per subset.

    >>> found = from_covariances([[1, 1], [1, 2]], [[1, 1], [1, 3]], names="ab")
    >>> found, found.parents_or_spouses
    (<Findings: target b>, {'b': frozenset({'a'})})
    """
    labels = [tuple(getattr(matrix, "columns", ())) for matrix in (before, after)]
    if all(labels) and labels[0] != labels[1]:
        raise DataError("The two covariance matrices must have the same columns, in one order.")
    first, second = checked_covariances(before, after)
    names = column_names((labels[0] or range(len(first))) if names is None else names)
    if not len(first) == len(names) == len(set(names)):
        raise DataError(f"Expected {len(first)} different names, not {listing(map(repr, names))}.")
    try:
        np.linalg.cholesky([first, second])
    except np.linalg.LinAlgError:
        raise DataError("A covariance matrix must be positive definite.") from None

    def differences(subsets: np.ndarray) -> Floats:
        return exact_differences(first, second, subsets)

    changed = np.flatnonzero(np.diag(differences(np.arange(len(names))[None])[0]))
    return _Search(names, changed.tolist(), max_subsets).run(differences, differences)


def exact_differences(first: Floats, second: Floats, subsets: np.ndarray) -> Floats:
    """Δ_S for each row of ``subsets``. What differs only by rounding, in any units, is zero."""
    one, two = (np.linalg.inv(_blocks(matrix, subsets)) for matrix in (first, second))
    scale = np.sqrt(np.diagonal(one + two, axis1=1, axis2=2))
    return np.where(abs(one - two) > _ROUNDING * scale[:, :, None] * scale[:, None], one - two, 0)


def from_samples(before: DataMatrix, after: DataMatrix, lasso: Lasso, max_subsets: int) -> Findings:
    """The published estimator. Its moments are not centred, which is how it sees a mean shift."""
    for table in before, after:
        if len(varying := np.flatnonzero(~constant_columns(table.values))):
            names = tuple(table.names[v] for v in varying)
            DataMatrix(names, table.values[:, varying]).refuse_collinear()
    with np.errstate(over="ignore", invalid="ignore"):  # refused on the next line
        first, second = (table.values.T @ table.values / table.rows for table in (before, after))
    checked_covariances(first, second)
    notes: dict[str, None] = {}

    def with_penalty(penalty: float) -> Differences:
        def differences(subsets: np.ndarray) -> Floats:
            found, done = solve_lassos(_blocks(first, subsets), _blocks(second, subsets), penalty)
            if not done:
                notes[f"Some lassos had not converged after {MOST_ROUNDS} rounds."] = None
            return np.where(abs(found) < lasso.threshold, 0, found)

        return differences

    whole = with_penalty(lasso.pruning)(np.arange(len(first))[None])[0]
    changed = np.flatnonzero(whole.any(axis=1) if lasso.whole_rows else np.diag(whole))
    if len(passed := np.setdiff1d(np.flatnonzero(whole[changed].any(axis=0)), changed)):
        dropped = listing(before.names[v] for v in passed)
        note = f"Pruning dropped possible parents ({dropped}); Lasso(whole_rows=True) keeps them."
        notes[note] = None
    for_targets = with_penalty(lasso.subsets)
    for_parents = for_targets if lasso.parents is None else with_penalty(lasso.parents)
    search = _Search(before.names, changed.tolist(), max_subsets)
    return search.run(for_targets, for_parents, notes)


def _blocks(matrix: Floats, subsets: np.ndarray) -> Floats:
    blocks: Floats = matrix[subsets[:, :, None], subsets[:, None, :]]
    return blocks


class _Search:
    """The subsets of the changed nodes, and the first that makes each entry vanish."""

    def __init__(self, names: tuple[Node, ...], changed: list[int], max_subsets: int) -> None:
        if not isinstance(max_subsets, int) or max_subsets < 1:
            raise CdvizError(f"max_subsets must be a whole number from 1 up, not {max_subsets!r}.")
        self.names, self.changed = names, changed
        self.total = 2 ** len(changed) - 1
        self.budget = min(self.total, max_subsets)

    def run(
        self,
        for_targets: Differences,
        for_parents: Differences,
        notes: dict[str, None] | None = None,
    ) -> Findings:
        zeros = self._first_zeros(for_targets)
        cleared = {v: zeros[v, v] for v in self.changed if (v, v) in zeros}
        targets = [v for v in self.changed if v not in cleared]
        if for_parents is not for_targets and targets and cleared:
            zeros = self._first_zeros(for_parents)
        steps = [self._pruning(), *map(self._clearing, cleared, cleared.values())]
        steps += map(self._naming, targets)
        steps += [self._linking(k, j, zeros.get((k, j))) for k in targets for j in cleared]
        names, remarks = self.names, list(notes or ())
        if self.budget < self.total:
            remarks.append(
                f"The search stopped after the {self.budget:,} smallest of the "
                f"2^{len(self.changed)} subsets, so some targets and parents may be false. "
                "Raise max_subsets to go further."
            )
        return Findings(
            names,
            frozenset(self._named(targets)),
            frozenset(self._named(self.changed)),
            {
                names[k]: frozenset(names[j] for j in cleared if (k, j) not in zeros)
                for k in targets
            },
            {names[v]: frozenset(self._named(ids)) - {names[v]} for v, ids in cleared.items()},
            tuple(steps),
            self.budget == self.total,
            tuple(remarks),
        )

    def _batches(self) -> Iterator[np.ndarray]:
        left = self.budget
        for size in range(1, len(self.changed) + 1):
            subsets = combinations(self.changed, size)
            while batch := list(islice(subsets, min(left, _BATCH))):
                left -= len(batch)
                yield np.array(batch)

    def _first_zeros(self, differences: Differences) -> dict[tuple[int, int], list[int]]:
        from tqdm import tqdm

        zeros, unseen = {}, np.ones((len(self.names),) * 2, bool)
        with tqdm(total=self.budget, desc="Subsets", delay=SECONDS_BEFORE_BAR, leave=False) as bar:
            for subsets in self._batches():
                fresh = (differences(subsets) == 0) & unseen[subsets[:, :, None], subsets[:, None]]
                row, i, j = np.nonzero(fresh)
                a, b = subsets[row, i], subsets[row, j]
                unseen[a, b] = False
                for first in np.unique(a * len(unseen) + b, return_index=True)[1]:
                    zeros[int(a[first]), int(b[first])] = subsets[row[first]].tolist()
                bar.update(len(subsets))
        return zeros

    def _named(self, ids: Sequence[int]) -> tuple[Node, ...]:
        return tuple(self.names[v] for v in ids)

    def _pruning(self) -> Step:
        changed = self._named(self.changed)
        reason = (
            f"With every observed node in the subset, only {listing(changed)} "
            f"{'have' if len(changed) > 1 else 'has'} a non-zero entry. No other node is a target."
            if changed
            else "With every observed node in the subset, every diagonal entry is zero: no target."
        )
        return Step("prune", changed, self.names, reason)

    def _clearing(self, v: int, subset: list[int]) -> Step:
        name, given = self.names[v], given_text(self._named([u for u in subset if u != v]))
        reason = f"The entry of {name} vanishes: {given}, it is unchanged. So {name} is no target."
        return Step("clear", (name,), self._named(subset), reason)

    def _naming(self, k: int) -> Step:
        name, count = self.names[k], (self.total + 1) // 2
        where = f"all {count:,} subsets that hold it" if count > 1 else "the only subset"
        where = where if self.budget == self.total else "every subset tried"
        reason = f"The entry of {name} is non-zero in {where}. So {name} is an effective target."
        return Step("target", (name,), self._named(self.changed), reason)

    def _linking(self, k: int, j: int, subset: list[int] | None) -> Step:
        target, other = pair = self._named([k, j])
        start = f"The entry between {target} and {other}"
        if subset is None:
            reason = f"{start} never vanishes. So {other} is a parent or spouse of {target}."
            return Step("parent", pair, self._named(self.changed), reason)
        reason = (
            f"{start} vanishes in the subset of {listing(self._named(subset))}. "
            f"So {other} is neither a parent nor a spouse of {target}."
        )
        return Step("not parent", pair, self._named(subset), reason)
