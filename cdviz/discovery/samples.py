"""Orienting edges with data from experiments.

Take an edge x — y, and an experiment on x but not on y. If y → x, the experiment cannot reach y.
If x → y, it does. One test tells which (He and Geng 2008).
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from cdviz.arguments import finite_number
from cdviz.discovery.arrows import Arc, Arrows, Conflict
from cdviz.errors import CdvizError, DataError, LimitError
from cdviz.graphs.graph import PDAG, as_pdag
from cdviz.graphs.names import Edge, Node
from cdviz.graphs.rules import MeekStep
from cdviz.sem.data import DataMatrix, as_matrix
from cdviz.sem.independence import FisherZ, checked_alpha, residuals, spell_p

MOST_POSSIBLE_PARENTS = 12
_ONE_SIDED_95 = 1.645


@dataclass(frozen=True, repr=False)
class Verdict:
    """Whether ``other`` responded to an experiment on ``target``; None if the rows were too few.

    ``correlation`` is that of ``other`` with the target, or with the experiment's indicator.

    >>> Verdict("a", "b", True, 0.6, 0.001, rows=30).arc
    ('a', 'b')
    """

    target: Node
    other: Node
    responds: bool | None
    correlation: float
    p_value: float
    rows: int

    @property
    def arc(self) -> Edge | None:
        """The arrow that follows, if any."""
        if self.responds is None:
            return None
        return (self.target, self.other) if self.responds else (self.other, self.target)

    def __str__(self) -> str:
        evidence = f"(r = {self.correlation:.2f}, {spell_p(self.p_value)})"
        if arc := self.arc:
            response = "responds" if self.responds else "shows no response"
            return f"{self.other} {response} to {self.target} {evidence}, so {arc[0]} → {arc[1]}"
        return (
            f"{self.rows:,} rows are too few to tell whether {self.other} responds to "
            f"{self.target} {evidence}"
        )

    def __repr__(self) -> str:
        return f"<{self}>"


@dataclass(frozen=True, repr=False)
class SampleResult:
    """The ``graph`` after the ``verdicts`` and the Meek rules, whose steps are in ``trace``.

    >>> orient_from_samples(PDAG(undirected=[("a", "b")]), [])
    The experiments cut no undirected edge.
    """

    graph: PDAG
    verdicts: tuple[Verdict, ...]
    trace: tuple[MeekStep | Conflict, ...]

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        return tuple(step for step in self.trace if isinstance(step, Conflict))

    def __repr__(self) -> str:
        lines = [f"{verdict}." for verdict in self.verdicts]
        lines += [f"Conflict: {conflict.message}" for conflict in self.conflicts]
        return "\n".join(lines) or "The experiments cut no undirected edge."


def orient_from_samples(
    graph: PDAG,
    experiments: Iterable[tuple[Iterable[Node], Any]],
    *,
    baseline: object = None,
    alpha: float = 0.01,
    weakest: float | None = 0.3,
) -> SampleResult:
    """Orient each undirected edge that an experiment cuts, then apply the Meek rules.

    An experiment is (the set of its targets, its data). Without ``baseline``, each target must
    have been set at random, and a response is a correlation with it. With observational data as
    ``baseline``, interventions may be soft or fix a value, and a response is a change in mean or
    spread. No response counts as an arrow only if a correlation of ``weakest`` is ruled out; None
    skips that check. Contradictions leave their edges undirected. One test per cut edge, except
    that several targets with a baseline need one per set of possible parents (He and Geng 2008).

    >>> from cdviz.sem import LinearModel
    >>> model = LinearModel(PDAG([("a", "b"), ("b", "c")]))
    >>> chain = PDAG(undirected=[("a", "b"), ("b", "c")])
    >>> orient_from_samples(chain, [({"b"}, model.do({"b"}).sample(500))]).graph == model.dag
    True
    """
    graph, alpha = as_pdag(graph), checked_alpha(alpha)
    if weakest is not None and not 0 < finite_number(weakest, "weakest") < 1:
        raise CdvizError(f"weakest must be a correlation between 0 and 1, not {weakest!r}.")
    verdicts = []
    for targets, data in _checked(graph, experiments):
        for x in sorted(targets):
            for y in sorted(graph.undirected_ids[x] - targets):
                if baseline is None:
                    r, p, rows = _follows_target(graph, x, y, data)
                else:
                    r, p, rows = _changes(graph, x, y, len(targets) > 1, baseline, data)
                responds = p < alpha or (False if _rules_out(weakest, r, rows) else None)
                verdicts.append(Verdict(graph.nodes[x], graph.nodes[y], responds, r, p, rows))
    reasons: dict[Arc, str] = {}
    for verdict in verdicts:
        if verdict.arc:
            tail, head = map(graph.id_of, verdict.arc)
            reasons[tail, head] = f"an experiment on {graph.label(verdict.target)}"
    arrows = Arrows(graph)
    arrows.offer(reasons)
    return SampleResult(arrows.close(), tuple(verdicts), tuple(arrows.trace))


def _checked(graph: PDAG, experiments: Any) -> list[tuple[frozenset[int], object]]:
    if isinstance(experiments, Mapping) or not isinstance(experiments, Iterable):
        experiments = [experiments]
    checked = []
    for experiment in experiments:
        if not isinstance(experiment, tuple | list) or len(experiment) != 2:
            raise CdvizError("Experiments are a list of (targets, data), such as [({'a'}, data)].")
        checked.append((graph.ids_of(experiment[0], "An intervention is"), experiment[1]))
    return checked


def _follows_target(graph: PDAG, x: int, y: int, data: object) -> tuple[float, float, int]:
    target, other = graph.nodes[x], graph.nodes[y]
    what = f"The data of the experiment on {graph.labels[x]}"
    table = as_matrix(data, (target, other), what=what, allow_constant=[target])
    if not np.ptp(table.column(target)):
        raise DataError(
            f"{what} is constant in column {target!r}, so nothing can correlate with it. Pass "
            "observational data as baseline=, to compare the two."
        )
    test = FisherZ(table)(target, other)
    return test.correlation, test.p_value, test.rows


def _changes(
    graph: PDAG, x: int, y: int, has_company: bool, baseline: object, data: object
) -> tuple[float, float, int]:
    """Does y differ between the two samples, whichever of its other possible parents are given?"""
    # Other targets may reach y too, but if y → x, its true parents block them all.
    known = graph.nodes_at(graph.parent_ids[y]) if has_company else ()
    possible = graph.nodes_at(graph.undirected_ids[y] - {x}) if has_company else ()
    if len(possible) > MOST_POSSIBLE_PARENTS:
        raise LimitError(
            f"With several targets, a node may have {MOST_POSSIBLE_PARENTS} other undirected "
            f"edges at most, but {graph.labels[y]} has {len(possible)}."
        )
    columns = (graph.nodes[y], *known, *possible)
    what = f"The data of the experiment on {graph.labels[x]}"
    before = as_matrix(baseline, columns, what="The baseline")
    after = as_matrix(data, columns, what=what, allow_constant=True)
    pooled = np.vstack([before.values, after.values])
    indicator = np.repeat([0.0, 1.0], [before.rows, after.rows])
    places = range(1 + len(known), len(columns))
    tests = []
    for size in range(len(places) + 1):
        for chosen in combinations(places, size):
            given = pooled[:, [*range(1, places.start), *chosen]]
            left = residuals(pooled[:, 0], given)
            values = np.column_stack([indicator, left, np.abs(left), given])
            names = ("indicator", "mean", "spread", *range(given.shape[1]))
            tester = FisherZ(DataMatrix(names, values))
            mean, spread = tester("indicator", "mean", names[3:]), tester("indicator", "spread")
            tests.append(min(mean, spread, key=lambda test: test.p_value))
    calmest = max(tests, key=lambda test: test.p_value)
    return calmest.correlation, min(1, 2 * calmest.p_value), 2 * min(before.rows, after.rows)


def _rules_out(weakest: float | None, r: float, rows: int) -> bool:
    if weakest is None:
        return True
    return abs(r) < math.tanh(math.atanh(weakest) - _ONE_SIDED_95 / math.sqrt(rows - 3))
