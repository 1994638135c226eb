"""The sentences with which a review explains itself."""

from collections.abc import Sequence

from cdviz.eccs.edges import Claim, EdgeState, members
from cdviz.effects.estimate import Estimate
from cdviz.graphs.graph import DAG
from cdviz.graphs.names import Node


def cycle_through(claim: Claim, children: Sequence[int]) -> list[int]:
    """A shortest cycle that the claimed arrow closes, other than with its own reverse."""
    a, b, _ = claim
    order = [v for v in members(children[b]) if v != a]
    came_from = dict.fromkeys(order, b)
    for v in order:
        for child in members(children[v]):
            if child not in came_from:
                came_from[child] = v
                order.append(child)
    way_back = [came_from[a]]
    while way_back[-1] != b:
        way_back.append(came_from[way_back[-1]])
    return [a, *reversed(way_back)]


def change_in_ate(
    dag: DAG, before: Estimate, after: Estimate, treatment: Node, outcome: Node
) -> str:
    """What happened to the ATE, and the change in the adjustment set behind it."""
    old, new = before.adjustment_set, after.adjustment_set
    if old == new:
        return f"The ATE stays at {after:.4g}."
    route = f"directed path from {dag.label(treatment)} to {dag.label(outcome)}"
    if new is None:
        return f"No {route} is left, so the ATE is 0."
    if old is None:
        cause = f"There is now a {route}"
    else:
        changes = [f"gains {dag.listing(new - old)}"] if new - old else []
        changes += [f"loses {dag.listing(old - new)}"] if old - new else []
        cause = f"The adjustment set {', and '.join(changes)}"
    return f"{cause}, so the ATE moves from {before:.4g} to {after:.4g}."


def state_refusal(arrow: str, verb: str, state: EdgeState, needed: EdgeState) -> str:
    return f"{arrow} is {state.value}, and an arrow must be {needed.value} to be {verb}."
