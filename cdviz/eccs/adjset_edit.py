"""AdjSetEdit: move one node into or out of the adjustment set, by however many edits it takes."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from cdviz.eccs.edges import Edges, members, sweep
from cdviz.eccs.problem import NO_PATH, Plan, Problem, moves
from cdviz.eccs.single_edits import single_edit
from cdviz.errors import counted

_Toggle: TypeAlias = Callable[[Problem, Edges, int], Edges | None]
"""Changes a copy of the graph so that a node joins or leaves the set, or gives None."""


def adjset_edit(problem: Problem, edges: Edges, seed: int) -> Plan | None:
    """The version of the paper, which cuts paths next to the node that is toggled."""
    return _best_toggle(problem, edges, _put_in, _take_out)


def adjset_edit_opt(problem: Problem, edges: Edges, seed: int) -> Plan | None:
    """The authors' later version, which cuts paths at their start and prefers fewer edits."""
    return _best_toggle(problem, edges, _put_in_opt, _take_out_opt)


def _best_toggle(problem: Problem, edges: Edges, put_in: _Toggle, take_out: _Toggle) -> Plan | None:
    chosen = problem.optimal_set(edges.parents, edges.children)
    if chosen == NO_PATH:  # there is no set to toggle until an edit restores a causal path
        return single_edit(problem, edges, 0)
    now = problem.ate(chosen)
    others = (1 << len(edges.parents)) - 1 & ~(1 << problem.treatment | 1 << problem.outcome)
    options = [
        (v, goal, problem.ate_of(goal))
        for toggle, nodes in ((put_in, others & ~chosen), (take_out, chosen))
        for v in members(nodes)
        if (goal := toggle(problem, edges.copy(), v))
    ]
    best = max(options, key=lambda option: abs(option[2] - now), default=None)
    if best is None or not moves(now, best[2]):
        return None
    v, goal, ate = best
    claims = tuple(edges.claims_leading_to(goal))
    move = "Taking {} out of" if chosen >> v & 1 else "Putting {} into"
    reason = (
        f"{move.format(problem.labels[v])} the adjustment set moves the ATE most: from {now:.4g} "
        f"to {ate:.4g}. It takes {counted(len(claims), 'edit')} in all."
    )
    return Plan(claims, reason)


def _put_in(problem: Problem, edges: Edges, v: int) -> Edges | None:
    return _as_confounder(problem, edges, v, edges.cut_near_sink)


def _put_in_opt(problem: Problem, edges: Edges, v: int) -> Edges | None:
    return _as_confounder(problem, edges, v, edges.cut)


def _as_confounder(
    problem: Problem, edges: Edges, v: int, cut: Callable[[int, int], object]
) -> Edges | None:
    for end in problem.treatment, problem.outcome:
        if edges.banned[v] >> end & 1 or cut(end, v) is None:
            return None
        edges.link(v, end)
    return edges


def _take_out(problem: Problem, edges: Edges, v: int) -> Edges | None:
    if edges.cut(v, problem.treatment) is None:
        return None
    for w in _possible_parents(problem, edges, v):
        goal = edges.copy()
        goal.unlink(v, w)
        if not sweep(goal.children, v) >> w & 1:
            goal.link(w, v)
            return goal
    return None


def _take_out_opt(problem: Problem, edges: Edges, v: int) -> Edges | None:
    best, fewest = None, len(edges.parents) ** 2
    for w in _possible_parents(problem, edges, v):
        goal = edges.copy()
        removed = goal.cut(v, w)
        if removed is None or len(removed) >= fewest:
            continue
        goal.link(w, v)
        if not removed:
            return goal
        if sweep(goal.children, problem.treatment) >> w & 1:
            best, fewest = goal, len(removed)
    return best


def _possible_parents(problem: Problem, edges: Edges, v: int) -> Iterator[int]:
    """The treatment and its descendants, nearest first, whose arrow into ``v`` is not banned."""
    order, seen = [problem.treatment], 1 << problem.treatment
    for w in order:
        if not edges.banned[w] >> v & 1:
            yield w
        order += members(edges.children[w] & ~seen)
        seen |= edges.children[w]
