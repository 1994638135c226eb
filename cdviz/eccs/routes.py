"""A short list of corrections that takes a graph's ATE to a given value."""

import random
from collections.abc import Sequence

from cdviz.eccs.edges import Claim, Edges
from cdviz.eccs.problem import Problem

_CLOSE = 0.01
_SHUFFLES = 5


def short_route(
    problem: Problem, edges: Edges, claims: Sequence[Claim], goal: float
) -> list[Claim]:
    """Few of ``claims`` that bring the ATE within 1% of ``goal``, as all of them together do.

    Claims are dropped for as long as the rest still arrive. What is left depends on the order, so
    several orders are tried. Costs O(k²) judgements for k claims.
    """

    def arrives(route: list[Claim]) -> bool:
        after = edges.copy()
        for claim in route:
            after.settle(claim)
        return abs(problem.ate_of(after) - goal) <= _CLOSE * abs(goal)

    def pruned(route: list[Claim]) -> list[Claim]:
        step = max(1, len(route) // 4)
        while True:
            length, start = len(route), 0
            while start < len(route):
                shorter = route[:start] + route[start + step :]
                if arrives(shorter):
                    route = shorter
                else:
                    start += step
            if step == 1 and len(route) == length:
                return route
            step = max(1, step // 2)

    t, y = problem.treatment, problem.outcome
    # The claims that come last are the likeliest to stay: those about the treatment and outcome.
    orders = [
        sorted(claims, key=lambda c: (y in c[:2], t in c[:2], c.joined)),
        sorted(claims, key=lambda c: (t in c[:2], y in c[:2], c.joined)),
        sorted(claims, key=lambda c: (c.joined, t in c[:2] or y in c[:2])),
    ]
    rng = random.Random(0)
    orders += [rng.sample(claims, len(claims)) for _ in range(_SHUFFLES)]
    return min(map(pruned, orders), key=len)
