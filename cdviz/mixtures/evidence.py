"""What some experiments prove about the parents of one node."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from cdviz.graphs.names import Node

Outcome: TypeAlias = Mapping[Node, Sequence[Node]]
"""For each member of an intervention, the nodes that depended on it."""


class Verdict(NamedTuple):
    """Whether a node is a parent, and the experiment that shows it."""

    is_parent: bool
    outcome: Outcome


def verdicts(outcomes: Iterable[Outcome], target: Node) -> dict[Node, Verdict]:
    """The nodes that are settled, whatever the hidden mixture is.

    A direct arrow always shows, so one independence rules a node out. A dependence proves an arrow
    if all else that depended on the node is ruled out, since a longer path would end in a parent.

    >>> found = verdicts([{"a": ("b", "c")}, {"b": ()}], "c")
    >>> found["a"].is_parent, found["b"].is_parent
    (True, False)
    """
    answers = [(v, outcome) for outcome in outcomes if target not in outcome for v in outcome]
    ruled_out = {v: Verdict(False, seen) for v, seen in answers if target not in seen[v]}
    harmless = {target, *ruled_out}
    proved = {v: Verdict(True, seen) for v, seen in answers if harmless.issuperset(seen[v])}
    return proved | ruled_out


def next_experiment(
    outcomes: Sequence[Outcome], target: Node, nodes: Iterable[Node]
) -> tuple[Node, frozenset[Node]] | None:
    """An unsettled node, and a set that tells more about it. None if every node is settled.

    >>> next_experiment([{"a": ("b", "c")}, {"b": ("c",)}], "c", "abc") == ("a", {"a", "b"})
    True
    """
    known = verdicts(outcomes, target)
    latest = {v: outcome for outcome in outcomes if target not in outcome for v in outcome}
    unsettled = [v for v in nodes if v != target and v not in known]
    for v in unsettled:
        if v not in latest:
            return v, frozenset([v])
    suspects = {*unsettled, *(v for v, verdict in known.items() if verdict.is_parent)}
    plans = [(v, frozenset(latest[v]) | suspects.intersection(latest[v][v])) for v in unsettled]
    return min(plans, key=lambda plan: len(plan[1]), default=None)
