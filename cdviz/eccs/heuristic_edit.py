"""HeuristicEdit: a best-first search over sequences of edits."""

import heapq
from collections import Counter
from collections.abc import Iterator

from cdviz.eccs.edges import Claim, Edges, members
from cdviz.eccs.problem import NO_PATH, Nearby, Plan, Problem
from cdviz.errors import LimitError

MOST_NODES_SEARCHED = 100
_GRAPHS_GENERATED = 1000
_LEAST_EXPANSIONS = 4
_GRAPHS_KEPT = 100
_EDITS_SERVED = 2
_IDLE_STEPS = 3
_IDLE_CHANGE = 0.01
_SIZE_WEIGHT = 0.01


def heuristic_edit(problem: Problem, edges: Edges, seed: int) -> Plan | None:
    """The two edits that occur most often on the way to the graphs of highest potential."""
    if (size := len(edges.parents)) > MOST_NODES_SEARCHED:
        raise LimitError(
            f"HeuristicEdit takes at most {MOST_NODES_SEARCHED} nodes, and this graph has {size}. "
            "Use another strategy."
        )
    best = heapq.nlargest(_GRAPHS_KEPT, _search(problem, edges), key=lambda found: found[0])
    claims: dict[frozenset[int], Claim] = {}
    for (a, b), _ in Counter(arc for _, route in best for arc in route).most_common():
        claims.setdefault(frozenset((a, b)), Claim(a, b, not edges.has(a, b)))
    if not claims:
        return None
    reason = (
        f"In a search through sequences of edits, this one kept recurring on the way to the "
        f"{len(best)} most promising graphs."
    )
    return Plan(tuple(claims.values())[:_EDITS_SERVED], reason, "always")


def _search(problem: Problem, start: Edges) -> Iterator[tuple[float, tuple[tuple[int, int], ...]]]:
    """Each expanded graph's potential, and the arrows toggled on the way to it."""
    n, ate_of, p_value = len(start.parents), problem.ate, problem.p_value
    first_ate, first_size = problem.ate_of(start), sum(map(int.bit_count, start.parents))
    # An entry is −potential, a serial number, the toggles as one bitset, the route, idle steps.
    queue: list[tuple[float, int, int, tuple[tuple[int, int], ...], int]] = [(0.0, 0, 0, (), 0)]
    seen, expansions = {0}, 0
    while queue and (len(seen) <= _GRAPHS_GENERATED or expansions < _LEAST_EXPANSIONS):
        priority, _, toggles, route, idle = heapq.heappop(queue)
        expansions += 1
        yield -priority, route
        edges = start.copy()
        for a, b in route:
            (edges.unlink if edges.has(a, b) else edges.link)(a, b)
        nearby = Nearby(problem, edges)
        for a, b, chosen, size in _steps(nearby):
            key = toggles ^ 1 << a * n + b
            if key in seen:
                continue
            ate = ate_of(chosen)
            idle_after = idle + 1 if abs(ate - nearby.ate) <= _IDLE_CHANGE else 0
            if idle_after > _IDLE_STEPS:
                continue
            seen.add(key)
            potential = abs(ate - first_ate) + _SIZE_WEIGHT * abs(size - 2 * first_size)
            if chosen != NO_PATH:
                potential += p_value(chosen)
            heapq.heappush(queue, (-potential, len(seen), key, (*route, (a, b)), idle_after))


def _steps(nearby: Nearby) -> Iterator[tuple[int, int, int, int]]:
    """Each arrow that may be toggled, with the optimal set and the number of edges that follow."""
    edges = nearby.edges
    n, size = len(edges.parents), sum(map(int.bit_count, edges.parents))
    for a, heads in enumerate(edges.children):
        if size > n:
            for b in members(heads & ~edges.fixed[a]):
                yield a, b, nearby.removing(a, b), size - 1
        if size < n * n // 2:
            for b in members((1 << n) - 1 & ~(heads | edges.banned[a] | nearby.ancestors[a])):
                yield a, b, nearby.adding(a, b), size + 1
