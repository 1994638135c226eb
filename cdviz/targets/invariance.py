"""The default estimator: a node is a target if no set of other nodes makes it invariant."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TypeAlias

import numpy as np

from cdviz.errors import LimitError, listing
from cdviz.sem.data import Floats
from cdviz.sem.independence import p_value, partial_correlation, spell_p
from cdviz.targets.contrast import WITHIN, Contrast
from cdviz.targets.findings import Findings, Step, given_text
from cdviz.targets.neighbours import Z_TO_STAY, link_scores
from cdviz.targets.ordering import best_order, prune

Levels: TypeAlias = Iterator[tuple[np.ndarray, Floats]]
"""For each size in turn, some sets as rows of ids, the best first, and their z-scores."""

MOST_FOR_EXHAUSTIVE = 14
_BEAM_WIDTH, _BEAM_DEPTH = 4, 10
_CONVINCING_Z = 2.0  # a set this close to invariance ends the search
_REJECTED_Z = 3.0
_PREDICTS_BELOW_P = 0.003
_SPARE_POWER = 10.0  # how far past its critical value a real change would have pushed a statistic


def invariance_findings(contrast: Contrast, exhaustive: bool = False) -> Findings:
    """Prune, order what is left, and then try to clear each node that the order blames."""
    names = contrast.names
    kept, dropped = prune(contrast)
    head = best_order(contrast, kept)
    order = head + [v for v in dropped if v not in head]
    given_all = -np.log(np.diagonal(contrast.precisions, axis1=1, axis2=2))
    screened = np.flatnonzero(contrast.excess(given_all, len(names) - 1) > 0).tolist()
    changed = sorted({*head, *screened})
    if exhaustive and len(changed) > MOST_FOR_EXHAUSTIVE:
        raise LimitError(
            f"{len(changed)} columns look changed, and an exhaustive search takes at most "
            f"{MOST_FOR_EXHAUSTIVE}. Leave out exhaustive=True."
        )

    search = all_sets if exhaustive else beam_sets
    pool = changed if exhaustive else order
    before = {v: sorted(order[: order.index(v)]) for v in changed}
    chances = {v: contrast.p_value(v, before[v]) for v in head}
    suspects = [v for v in changed if chances.get(v, 1) < contrast.level]
    cleared, blamed = {}, {}
    for v in changed:
        if v not in suspects:
            cleared[v] = next(_convincing(search(contrast, v, pool)), before[v])
            continue
        # A shift is one number, which some mix of descendants can nearly always cancel by chance.
        if contrast.changed_in_mean_only(v, before[v]):
            levels = search(contrast, v, sorted({*before[v], *suspects}))
            sets = _sharp_sets(contrast, v, order, suspects, levels)
            sets = (ids for ids in sets if _all_predict(contrast, v, ids, before[v]))
        else:
            sets = _sharp_sets(contrast, v, order, suspects, search(contrast, v, pool))
        if (found := next(sets, None)) is not None:
            cleared[v] = found
        else:
            blamed[v] = before[v], chances[v]
    return _findings(contrast, changed, cleared, blamed)


def beam_sets(contrast: Contrast, v: int, pool: Sequence[int]) -> Levels:
    """Grow, from nothing, the few subsets of ``pool`` that bring ``v`` nearest to invariance."""
    covariances, count = contrast.covariances, len(contrast.names)
    beam = np.zeros((1, 0), int)
    yield beam, contrast.z_scores(contrast.logs(v, beam), 0)
    variances = np.diagonal(covariances, axis1=1, axis2=2)[:, None]
    factors = np.zeros((4, 1, 0, count))
    barred = np.ones(count, bool)
    barred[list(pool)], barred[v] = False, True
    for size in range(1, min(_BEAM_DEPTH, count - int(barred.sum())) + 1):
        states = np.arange(len(beam))[:, None]
        links = covariances[:, None, v] - (factors[:, :, None, :, v] @ factors)[:, :, 0]
        pivots = variances.copy()
        pivots[:, states, beam] = pivots[:, :, barred] = np.inf
        scores = contrast.z_scores(np.log(variances[:, :, v, None] - links**2 / pivots), size)
        scores[np.isinf(pivots[0])] = np.inf
        best: dict[tuple[int, ...], int] = {}
        for flat in np.argsort(scores, axis=None)[: _BEAM_WIDTH * len(beam)].tolist():
            if len(best) < _BEAM_WIDTH and scores.flat[flat] < np.inf:
                best.setdefault(tuple(sorted((*beam[flat // count].tolist(), flat % count))), flat)
        state, added = np.divmod(list(best.values()), count)
        beam, factors = np.array(list(best)), factors[:, state]
        yield beam, scores[state, added]
        known = np.take_along_axis(factors, added[None, :, None, None], axis=3)
        row = covariances[:, added] - (known * factors).sum(axis=2)
        row /= np.sqrt(variances[:, state, added, None])
        factors = np.concatenate([factors, row[:, :, None]], axis=2)
        variances = variances[:, state] - row**2


def all_sets(contrast: Contrast, v: int, pool: Sequence[int]) -> Levels:
    """As `beam_sets`, with every subset of ``pool``."""
    others = [u for u in pool if u != v]
    for size in range(len(others) + 1):
        sets = np.array(list(combinations(others, size)), int)
        scores = contrast.z_scores(contrast.logs(v, sets), size)
        ranks = np.argsort(scores)
        yield sets[ranks], scores[ranks]


def _convincing(levels: Levels) -> Iterator[list[int]]:
    for sets, scores in levels:
        yield from sets[scores < _CONVINCING_Z].tolist()


def _sharp_sets(
    contrast: Contrast, v: int, order: list[int], suspects: list[int], levels: Levels
) -> Iterator[list[int]]:
    """The sets that show no change in ``v``, and not merely because they blur it.

    Either the test would have noticed the suspected change, or that change is the kind that a
    spouse lends: it is mostly in the weights, and an earlier suspect plays a part in it.
    """
    before, expected = order[: order.index(v)], None
    earlier = {u for u in suspects if u in before}
    may_be_lent = not contrast.changed_mostly_in_variance(v, before)

    def is_lent(ids: list[int]) -> bool:
        if earlier.intersection(ids) and _all_predict(contrast, v, ids, before):
            return True
        wider = sorted(earlier.union(ids))
        return bool(contrast.excess(contrast.logs(v, [wider]), len(wider))[0] > 0)

    for sets, scores in levels:
        if len(quiet := sets[scores < _REJECTED_Z]):
            expected = contrast.if_only(v, order) if expected is None else expected
            power = contrast.excess(contrast.logs(v, quiet, expected), sets.shape[1])
            yield from quiet[power > _SPARE_POWER].tolist()
            if may_be_lent:
                yield from filter(is_lent, quiet.tolist())


def _all_predict(contrast: Contrast, v: int, ids: list[int], predecessors: list[int]) -> bool:
    """Whether each of ``ids`` helps to predict ``v``, with its predecessors and without."""
    within, rows = contrast.covariances[WITHIN], sum(contrast.rows)
    return all(
        p_value(partial_correlation(within, v, u, sorted(given - {u})), rows, len(given))
        < _PREDICTS_BELOW_P
        for given in (set(ids), {*ids, *predecessors})
        for u in ids
    )


def _findings(
    contrast: Contrast,
    changed: list[int],
    cleared: dict[int, list[int]],
    blamed: dict[int, tuple[list[int], float]],
) -> Findings:
    names = contrast.names

    def named(ids: Sequence[int]) -> tuple[object, ...]:
        return tuple(names[v] for v in ids)

    survivors = listing(named(changed)) or "no column"
    steps = [Step("prune", named(changed), names, f"Pruning leaves {survivors} in question.")]
    for v, given in cleared.items():
        reason = f"{names[v]} is no target: {given_text(named(given))}, it shows no change."
        steps.append(Step("clear", (names[v],), named(sorted([v, *given])), reason))
    for k, (given, chance) in blamed.items():
        reason = (
            f"{names[k]} is a target: {given_text(named(given))}, it has changed "
            f"({spell_p(chance)}), and no set was found that explains this away."
        )
        steps.append(Step("target", (names[k],), named(sorted([k, *given])), reason))
    parents = {}
    for k in blamed:
        scores = {j: z for j, z in link_scores(contrast, k, changed).items() if j not in blamed}
        parents[names[k]] = frozenset(names[j] for j, z in scores.items() if z > Z_TO_STAY)
        for j, z in scores.items():
            stays = z > Z_TO_STAY
            reason = (
                f"{names[j]} is {'a' if stays else 'not shown to be a'} parent or spouse of "
                f"{names[k]}: their entry {'stays' if stays else 'fades'} when neighbours are "
                f"left out (least |z| = {z:.1f})."
            )
            steps.append(Step("parent" if stays else "not parent", named([k, j]), names, reason))

    notes = []
    if shifted := [
        k for k, (given, _) in blamed.items() if contrast.changed_in_mean_only(k, given)
    ]:
        notes.append(
            f"{listing(named(shifted))} seem{'s' * (len(shifted) == 1)} to have changed in "
            "mean only. That leaves no trace of parents and spouses in the precision matrix."
        )
    return Findings(
        names,
        frozenset(named(list(blamed))),
        frozenset(named(changed)),
        parents,
        {names[v]: frozenset(named(given)) for v, given in cleared.items()},
        tuple(steps),
        notes=tuple(notes),
    )
