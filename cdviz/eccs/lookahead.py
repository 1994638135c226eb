"""Posterior lookahead: ask what is expected to bring the ATE closest to what the data believe."""

import math
from collections.abc import Iterable

import numpy as np

from cdviz.eccs.edges import Claim, Edges
from cdviz.eccs.problem import Nearby, Plan, Problem
from cdviz.eccs.routes import short_route
from cdviz.eccs.scores import Ints, transposed
from cdviz.eccs.single_edits import likely_impact
from cdviz.errors import DataError, LimitError, counted
from cdviz.sem.data import Floats

MOST_NODES_SAMPLED = 13
_SAMPLES = 64
_STALLED = 0.01
_FORWARD, _BACKWARD, _NEITHER = _ANSWERS = range(3)


def best_available(problem: Problem, edges: Edges, seed: int) -> Plan | None:
    """Post2, kept on a route, where exact sampling is fast and sound. Elsewhere, LikImpact."""
    regressions = problem.regressions
    if regressions.size > MOST_NODES_SAMPLED or not regressions.is_full_rank:
        return likely_impact(problem, edges, seed)
    return _Lookahead(problem, edges, seed).plan_on_route() if edges.open_pairs() else None


def look_one_ahead(problem: Problem, edges: Edges, seed: int) -> Plan | None:
    """Post1."""
    return _Lookahead(problem, edges, seed).plan(depth=1) if edges.open_pairs() else None


def look_two_ahead(problem: Problem, edges: Edges, seed: int) -> Plan | None:
    """Post2."""
    return _Lookahead(problem, edges, seed).plan(depth=2) if edges.open_pairs() else None


def _loss(x: Floats, y: Floats) -> Floats:
    size = np.abs(x) + np.abs(y)
    return np.abs(x - y) / np.where(size, size, 1)


def _check_can_sample(problem: Problem) -> None:
    if (size := problem.regressions.size) > MOST_NODES_SAMPLED:
        raise LimitError(
            f"The lookahead takes at most {MOST_NODES_SAMPLED} nodes, and this graph has {size}. "
            "Use the default strategy, which then turns to LikImpact."
        )
    if not problem.regressions.is_full_rank:
        raise DataError(
            "The lookahead needs noise in every column, but some are exact combinations of "
            "others. Use the default strategy, which then turns to LikImpact."
        )


class _Lookahead:
    """Sampled DAGs, each with its ATE and the answer it would give about each unsettled pair."""

    def __init__(self, problem: Problem, edges: Edges, seed: int) -> None:
        _check_can_sample(problem)
        self.problem, self.edges, self.pairs = problem, edges, edges.open_pairs()
        parents = problem.scores.sample(edges, _SAMPLES, seed)
        graphs = zip(parents.tolist(), transposed(parents).tolist(), strict=True)
        effects = np.array([problem.ate(problem.optimal_set(*graph)) for graph in graphs])
        order = effects.argsort(kind="stable")
        self.effects: Floats = effects[order]
        self.answers = self._answers_of(parents[order])
        self.groups = self.answers[:, :, np.newaxis] == np.array(_ANSWERS)
        """Whether each sample gives each pair each answer."""
        self.claims = [
            claim
            for a, b in self.pairs
            for claim in (Claim(a, b, True), Claim(b, a, True), Claim(a, b, False))
        ]
        self.cells = 3 * np.arange(len(self.pairs)) + self.answers
        """The position in ``claims`` of each sample's answer about each pair."""
        self._loss_now = self._losses(edges, np.arange(_SAMPLES)).mean(axis=0)
        self._wrong = (self.answers != self._answers_of(np.array(edges.parents))).mean(axis=0)
        touch = np.isin(self.pairs, [problem.treatment, problem.outcome]).sum(axis=1)
        floor = self._loss_now + 0.5 * self._spread() - 0.002 * self._wrong * (0.5 + touch)
        self._floor: list[float] = floor.tolist()
        """Each pair's cost, but for the loss after a second question."""

    def _answers_of(self, parents: Ints) -> Ints:
        a, b = np.array(self.pairs).T
        forward, backward = parents[..., b] >> a & 1, parents[..., a] >> b & 1
        return np.where(forward, _FORWARD, np.where(backward, _BACKWARD, _NEITHER))

    def _losses(self, edges: Edges, samples: Ints) -> Floats:
        """For each of these samples and each pair, the loss once the sample has answered."""
        ate, after, claims = self.problem.ate, Nearby(self.problem, edges).after, self.claims
        cells = self.cells[samples]
        given = np.flatnonzero(np.bincount(cells.ravel()))
        ates = np.zeros(len(claims))
        ates[given] = [ate(after(*claims[cell])) for cell in given.tolist()]
        return _loss(ates[cells], self.effects[samples, np.newaxis])

    def _spread(self) -> Floats:
        """For each pair, the loss that is left around the median ATE of each answer's samples."""
        ranks = self.groups.cumsum(axis=0)
        low, high = ((ranks > (ranks[-1] - odd) // 2).argmax(axis=0) for odd in (1, 0))
        medians = (self.effects[low] + self.effects[high]).ravel() / 2
        spread: Floats = _loss(medians[self.cells], self.effects[:, np.newaxis]).mean(axis=0)
        return spread

    def _after_second_question(self, pair: int) -> float:
        total = 0.0
        for answer in _ANSWERS:
            samples = np.flatnonzero(self.groups[:, pair, answer])
            if len(samples):
                edges = self.edges.copy()
                edges.settle(self.claims[3 * pair + answer])
                total += self._losses(edges, samples).sum(axis=0).min()
        return total / _SAMPLES

    def _cheapest(self, pairs: Iterable[int], depth: int) -> int:
        best, least, floor = 0, math.inf, self._floor
        for pair in sorted(pairs, key=floor.__getitem__):
            if floor[pair] >= least:  # the second question's loss is never negative
                break
            second = self._loss_now[pair] if depth == 1 else self._after_second_question(pair)
            if floor[pair] + second < least:
                best, least = pair, floor[pair] + second
        return best

    def plan(self, depth: int) -> Plan:
        best = self._cheapest(range(len(self.pairs)), depth)
        return self._explained(best, "this question should bring yours nearest")

    def plan_on_route(self) -> Plan:
        """Where Post2's two questions leave a gap, ask along a route to the median sample's ATE.

        Without that, no question shows progress, and the lookahead can wander for many rounds.
        """
        best = self._cheapest(range(len(self.pairs)), depth=2)
        if self._after_second_question(best) >= _STALLED:
            middle = _SAMPLES // 2
            pair_of = {self.claims[cell]: cell // 3 for cell in self.cells[middle].tolist()}
            claims = [claim for claim in pair_of if not self.edges.agrees(claim)]
            route = short_route(self.problem, self.edges, claims, float(self.effects[middle]))
            if route:
                best = self._cheapest(map(pair_of.__getitem__, route), depth=2)
                steps = counted(len(route), "correction")
                return self._explained(best, f"{steps}, starting with this pair, would reach it")
        return self._explained(best, "this question should bring yours nearest")

    def _explained(self, pair: int, purpose: str) -> Plan:
        wrong = self._wrong[pair]
        forward, backward, neither = chances = self.groups[:, pair].mean(axis=0).tolist()
        claim = self.claims[3 * pair + chances.index(max(chances))]
        a, b = self.pairs[pair]
        if not claim.joined and (self.edges.has(b, a) or self.edges.banned[a] >> b & 1):
            claim = Claim(b, a, False)
        if claim.a != a:
            forward, backward = backward, forward
        doubt = f"{wrong:.0%} differ from yours here" if wrong else "all agree with yours here"
        reason = (
            f"Of {_SAMPLES} graphs drawn to fit the data, {doubt}. Their median ATE is "
            f"{np.median(self.effects):.4g}, and {purpose}."
        )
        return Plan((claim,), reason, chances=(forward, backward, neither))
