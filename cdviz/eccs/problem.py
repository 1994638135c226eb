"""The ATE of a graph, and of each graph one edit away from it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, TypeAlias

from cdviz.eccs.edges import Claim, Edges, members, sweep
from cdviz.eccs.scores import Scores
from cdviz.effects.regression import NO_EFFECT, Fit, Regressions

NO_PATH = -1
"""Stands for the adjustment set of a graph with no directed path from treatment to outcome."""


class Problem:
    """The data, the treatment and the outcome. Estimates are kept by adjustment set."""

    def __init__(
        self, regressions: Regressions, treatment: int, outcome: int, labels: Sequence[str]
    ) -> None:
        self.regressions, self.labels = regressions, labels
        self.treatment, self.outcome = treatment, outcome
        self.fit = cache(self._fit)
        self.ate: Callable[[int], float] = cache(lambda chosen: self.fit(chosen).value)
        self.p_value: Callable[[int], float] = cache(lambda chosen: self.fit(chosen).p_value)

    def __reduce__(self) -> tuple[type[Problem], tuple[object, ...]]:
        """The caches cannot be pickled, so a copy starts its own."""
        return Problem, (self.regressions, self.treatment, self.outcome, self.labels)

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.regressions)

    def _fit(self, chosen: int) -> Fit:
        if chosen == NO_PATH:
            return NO_EFFECT
        return self.regressions.fit(self.treatment, self.outcome, members(chosen))

    def optimal_set(self, parents: Sequence[int], children: Sequence[int]) -> int:
        """The optimal adjustment set of a graph, as a bitset."""
        below = sweep(children, self.treatment)
        if not below >> self.outcome & 1:
            return NO_PATH
        return self.set_between(parents, below, sweep(parents, self.outcome, below))

    def set_between(self, parents: Sequence[int], below: int, above: int) -> int:
        """The same, given what is ``below`` the treatment and ``above`` the outcome."""
        if not below & above:
            return NO_PATH
        chosen = 0
        for v in members(below & above & ~(1 << self.treatment)):
            chosen |= parents[v]
        return chosen & ~below

    def ate_of(self, edges: Edges) -> float:
        return self.ate(self.optimal_set(edges.parents, edges.children))


class Nearby:
    """The optimal set after any one edit to ``edges``, mostly in constant time.

    It keeps each node's descendants and ancestors, itself included. Only an edit among the
    descendants of the treatment can change the causal paths; any other moves one parent at most.
    """

    def __init__(self, problem: Problem, edges: Edges) -> None:
        self.problem, self.edges = problem, edges
        self.descendants, self.ancestors = _closures(edges.parents, edges.children)
        self._below = self.descendants[problem.treatment]
        self._above = self.ancestors[problem.outcome]
        self._causal = self._below & self._above & ~(1 << problem.treatment)
        self.chosen = problem.set_between(edges.parents, self._below, self._above)
        self.ate = problem.ate(self.chosen)

    def closes_cycle(self, a: int, b: int) -> bool:
        """Whether ``a`` → ``b`` would, once ``b`` → ``a`` is gone."""
        return self.edges.children[b] & self.ancestors[a] & ~(1 << a) != 0

    def adding(self, a: int, b: int) -> int:
        below, above = self._below, self._above
        if not below >> a & 1:
            return self.chosen | 1 << a if self._causal >> b & 1 else self.chosen
        if not above >> b & 1:
            return self.chosen
        below, above = below | self.descendants[b], above | self.ancestors[a]
        return self.problem.set_between(self.edges.parents, below, above)

    def removing(self, a: int, b: int) -> int:
        if not self._causal >> b & 1:
            return self.chosen
        if not self._below >> a & 1:
            is_only_link = self.edges.children[a] & self._causal == 1 << b
            return self.chosen & ~(1 << a) if is_only_link else self.chosen
        edges = self.edges.copy()
        edges.unlink(a, b)
        return self.problem.optimal_set(edges.parents, edges.children)

    def after(self, a: int, b: int, joined: bool) -> int:
        """The optimal set once a claim is settled, with any cycle repaired."""
        children = self.edges.children
        if not joined:
            if children[a] >> b & 1:
                return self.removing(a, b)
            return self.removing(b, a) if children[b] >> a & 1 else self.chosen
        if children[a] >> b & 1:
            return self.chosen
        if not self.descendants[b] >> a & 1:
            return self.adding(a, b)
        if not self._below >> a & 1:  # the cycle lies wholly outside the treatment's descendants
            return self.chosen
        edges = self.edges.copy()
        edges.cut(b, a, self.ancestors[a])
        edges.link(a, b)
        return self.problem.optimal_set(edges.parents, edges.children)

    def edits_of(self, a: int, b: int) -> list[Claim]:
        """The single edits to an unsettled pair that leave an acceptable graph."""
        edges = self.edges
        if edges.children[b] >> a & 1:
            a, b = b, a
        if edges.children[a] >> b & 1:
            if edges.banned[b] >> a & 1 or self.closes_cycle(b, a):
                return [Claim(a, b, False)]
            return [Claim(a, b, False), Claim(b, a, True)]
        claims = []
        if not (edges.banned[a] >> b | self.descendants[b] >> a) & 1:
            claims.append(Claim(a, b, True))
        if not (edges.banned[b] >> a | self.descendants[a] >> b) & 1:
            claims.append(Claim(b, a, True))
        return claims

    def single_edits(self) -> Iterator[tuple[Claim, float]]:
        """Every acceptable addition, removal and flip, with the ATE that it leads to."""
        ate, after = self.problem.ate, self.after
        for pair in self.edges.open_pairs():
            for claim in self.edits_of(*pair):
                yield claim, ate(after(*claim))


def _closures(parents: Sequence[int], children: Sequence[int]) -> tuple[list[int], list[int]]:
    descendants = [1 << v for v in range(len(parents))]
    ancestors = descendants[:]
    order, done = [v for v, tails in enumerate(parents) if not tails], 0
    for v in order:
        done |= 1 << v
        for child in members(children[v]):
            ancestors[child] |= ancestors[v]
            if not parents[child] & ~done:
                order.append(child)
    for v in reversed(order):
        for parent in members(parents[v]):
            descendants[parent] |= descendants[v]
    return descendants, ancestors


@dataclass(frozen=True)
class Plan:
    """What a strategy wants to ask, one claim a round, and why.

    The later claims are served ``"always"``, or only ``"while applied"``, which is while the graph
    took up each earlier one. ``chances`` gives the data's belief in a → b, b → a and no edge.
    """

    claims: tuple[Claim, ...]
    reason: str
    served: Literal["always", "while applied"] = "while applied"
    chances: tuple[float, float, float] | None = None


Strategy: TypeAlias = Callable[[Problem, Edges, int], Plan | None]
"""Takes a seed as its last argument, and gives None when it has no question."""


def moves(before: float, after: float) -> bool:
    """Whether two estimates differ by more than rounding."""
    return abs(after - before) > 1e-12 * abs(before)
