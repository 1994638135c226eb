"""The strategies that look one edit ahead."""

import math
import random

from cdviz.eccs.edges import Claim, Edges, members
from cdviz.eccs.problem import Nearby, Plan, Problem, moves


def random_edit(problem: Problem, edges: Edges, seed: int) -> Plan | None:
    """RandomEdit: any acceptable edit to an unsettled pair drawn at random."""
    rng, nearby, pairs = random.Random(seed), Nearby(problem, edges), edges.open_pairs()
    while pairs:
        if claims := nearby.edits_of(*pairs.pop(rng.randrange(len(pairs)))):
            return Plan((rng.choice(claims),), "This pair was drawn at random.")
    return None


def single_edit(problem: Problem, edges: Edges, seed: int) -> Plan | None:
    """SingleEdit: the edit that moves the ATE furthest. The first wins a tie."""
    nearby = Nearby(problem, edges)
    now = nearby.ate
    best = max(nearby.single_edits(), key=lambda edit: abs(edit[1] - now), default=None)
    if best is None or not moves(now, best[1]):
        return None
    reason = f"No single edit moves the ATE further: from {now:.4g} to {best[1]:.4g}."
    return Plan((best[0],), reason)


def likely_impact(problem: Problem, edges: Edges, seed: int) -> Plan | None:
    """LikImpact: the edit that best combines a move in the ATE with a better fit to the data."""
    nearby = Nearby(problem, edges)
    now = nearby.ate
    gains = [problem.scores.toggle_gains(v, parents) for v, parents in enumerate(edges.parents)]

    def gain(claim: Claim) -> float:
        a, b, joined = claim
        return gains[b][a] + (gains[a][b] if joined and edges.has(b, a) else 0)

    def worth(edit: tuple[Claim, float]) -> float:
        claim, ate = edit
        evidence = gain(claim)
        belief = 1 + math.log1p(evidence) if evidence > 0 else math.exp(max(evidence, -30) / 5)
        return belief * (abs(ate - now) / (abs(ate) + abs(now) or 1) + 0.0001)

    best = max(nearby.single_edits(), key=worth, default=None)
    if best is None:
        return None
    claim, ate = best
    fit = "better" if gain(claim) > 0 else "no better"
    effect = f"moves the ATE from {now:.4g} to {ate:.4g}" if moves(now, ate) else "keeps the ATE"
    reason = (
        f"This edit fits the data {fit} (score {gain(claim):+.1f}) and {effect}. "
        "No other edit does as well on fit and impact together."
    )
    return Plan((claim,), reason)


def treatment_parents(problem: Problem, edges: Edges, seed: int) -> Plan | None:
    """TParents: the treatment's pairs, by how far each moves the estimate; then SingleEdit."""
    t, y = problem.treatment, problem.outcome
    parents = edges.parents[t] & ~(1 << y)
    now = problem.ate(parents)
    others = members((1 << len(edges.parents)) - 1 & ~(1 << t | 1 << y))
    unsettled = [v for v in others if not edges.is_settled(v, t)]
    if not unsettled:
        return single_edit(problem, edges, seed)
    v = max(unsettled, key=lambda v: abs(problem.ate(parents ^ 1 << v) - now))
    name, treatment = problem.labels[v], problem.labels[t]
    reason = (
        f"The parents of {treatment} make an adjustment set, and whether {name} is among them "
        f"moves its estimate most: from {now:.4g} to {problem.ate(parents ^ 1 << v):.4g}."
    )
    if not edges.banned[v] >> t & 1:
        return Plan((Claim(v, t, not edges.has(v, t)),), reason)
    return Plan((Claim(t, v, not edges.has(t, v)),), reason)
