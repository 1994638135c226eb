"""How well a set of parents explains a node, and exact samples of DAGs weighted by that."""

from __future__ import annotations

import math
from functools import cache, cached_property, lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cdviz.eccs.edges import Edges, members
from cdviz.effects.regression import TINY, Regressions
from cdviz.sem.data import Floats

Ints: TypeAlias = NDArray[np.int64]


class Scores:
    """The BIC of node v with parents S: −(N/2) ln RSS(v | S) − (|S|/2) ln N, for N rows."""

    def __init__(self, regressions: Regressions) -> None:
        self._regressions = regressions
        self.toggle_gains = lru_cache(maxsize=4096)(self._toggle_gains)

    def _score(self, unexplained: Floats, parent_count: Ints | int) -> Floats:
        rows = self._regressions.rows
        score: Floats = -rows / 2 * np.log(unexplained) - parent_count / 2 * math.log(rows)
        return score

    def _toggle_gains(self, v: int, parents: int) -> list[float]:
        """For each node, what v's score gains if that node joins or leaves its parents."""
        regressions, given = self._regressions, members(parents)
        now, after = regressions.unexplained_by_toggle(v, given)
        counts = np.full(regressions.size, len(given) + 1)
        counts[list(given)] -= 2
        gains: list[float] = (self._score(after, counts) - self._score(now, len(given))).tolist()
        return gains

    @cached_property
    def table(self) -> Floats:
        """The score of every node (rows) with every bitset of parents (columns)."""
        rest = self._regressions.columns[np.newaxis]
        for v in range(self._regressions.size):
            # Gram-Schmidt on all subsets at once: those with v follow those without it.
            unit = rest[:, v] / np.linalg.norm(rest[:, v], axis=1, keepdims=True)
            along = np.einsum("svk,sk->sv", rest, unit)
            rest = np.concatenate([rest, rest - along[:, :, np.newaxis] * unit[:, np.newaxis]])
        unexplained = np.maximum(np.einsum("svk,svk->vs", rest, rest), TINY**2)
        return self._score(unexplained, _subsets(len(unexplained)).sum(axis=0))

    def sample(self, edges: Edges, count: int, seed: int) -> Ints:
        """Draw DAGs that honour the settled pairs, each as one bitset of parents per node.

        The prior is uniform over pairs of an order and a DAG that fits it. The draws are exact,
        by the dynamic programme of Koivisto and Sood (2004), in O(n² 2ⁿ) time and memory.
        """
        n = len(edges.parents)
        rng, nodes, subsets = np.random.default_rng(seed), np.arange(n), np.arange(1 << n)
        fixed, banned = (
            transposed(np.array(heads))[:, None] for heads in (edges.fixed, edges.banned)
        )
        allowed = (subsets & fixed == fixed) & (subsets & banned == 0)
        # sums[j][v, U] adds up the parent sets within U that agree with U from bit j upwards.
        sums = [np.where(allowed, self.table, -np.inf)]
        for j in range(n):
            halves = sums[-1].reshape(n, -1, 2, 1 << j).copy()
            halves[:, :, 1] = np.logaddexp(halves[:, :, 0], halves[:, :, 1])
            sums.append(halves.reshape(n, -1))

        totals = np.zeros(1 << n)
        for sets, last, earlier in _layers(n):
            totals[sets] = np.logaddexp.reduce(totals[earlier] + sums[n][last, earlier], axis=1)

        parents, draws = np.zeros((count, n), dtype=np.int64), np.arange(count)
        left = np.full((count, 1), (1 << n) - 1)
        for _ in range(n):
            earlier = left & ~(1 << nodes)
            weights = np.where(earlier == left, -np.inf, totals[earlier] + sums[n][nodes, earlier])
            last = (weights + rng.gumbel(size=weights.shape)).argmax(axis=1)
            parents[draws, last] = earlier[draws, last]
            left = earlier[draws, last][:, None]
        # Each node now holds all its predecessors, and drops them at random one bit at a time.
        for j in reversed(range(n)):
            without = parents & ~(1 << j)
            chance = np.exp(sums[j][nodes, without] - sums[j + 1][nodes, parents])
            parents = np.where(rng.random(parents.shape) < chance, without, parents)
        return parents


def transposed(bitsets: Ints) -> Ints:
    """Turn bitsets of parents into bitsets of children, or back, along the last axis."""
    ids = np.arange(bitsets.shape[-1])
    result: Ints = ((bitsets[..., None, :] >> ids[:, None] & 1) << ids).sum(axis=-1)
    return result


def _subsets(n: int) -> Ints:
    """Whether each node (rows) is in each bitset (columns)."""
    return np.arange(1 << n) >> np.arange(n)[:, None] & 1


@cache
def _layers(n: int) -> list[tuple[Ints, Ints, Ints]]:
    """For each size: the sets of that size, their members, and each set without that member."""
    inside = _subsets(n).T
    layers = []
    for size in range(1, n + 1):
        sets = np.flatnonzero(inside.sum(axis=1) == size)
        last = inside[sets].nonzero()[1].reshape(-1, size)
        layers.append((sets, last, sets[:, None] ^ 1 << last))
    return layers
