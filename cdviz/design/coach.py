"""A coach that sees only the essential graph: what best play costs, and what a move gave away."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cdviz.arguments import listed
from cdviz.design.appraisal import Appraisal, appraise_all
from cdviz.design.optimal import Value, total
from cdviz.design.rules import NO_RULES, TOLERANCE, Rules, as_essential
from cdviz.design.separator import central_step
from cdviz.design.situation import Ids, Situation, Step, figure
from cdviz.errors import CdvizError
from cdviz.graphs.graph import PDAG
from cdviz.graphs.names import Node

_NEGLIGIBLE = 0.005


class Prospect(NamedTuple):
    """The cost of a move and of best play after it: on average, and against an adversary.

    >>> assess(PDAG(undirected=[(1, 2), (2, 3)])).moves[2]
    Prospect(mean=1.0, worst=1.0, exact=True)
    """

    mean: float
    worst: float
    exact: bool


@dataclass(frozen=True)
class Assessment:
    """The cost of finishing, the ``best`` node, and the prospect of each node in ``moves``.

    Where the figures are not ``exact``, ``moves`` leaves out components too large to weigh.

    >>> assess(PDAG(undirected=[(1, 2), (2, 3)])).best
    2
    """

    mean: float
    worst: float
    exact: bool
    best: Node | None
    moves: Mapping[Node, Prospect]
    reason: str


def assess(graph: PDAG, rules: Rules = NO_RULES, *, worst_case: bool = False) -> Assessment:
    """What finishing costs with the best single-node interventions, all DAGs being equally likely.

    It follows the costs and targets of ``rules``. ``best`` minimises the mean, or with
    ``worst_case`` the cost against an adversary. Components of up to 10 nodes, and many larger
    ones, are solved exactly, which is exponential in general. The rest are estimated within a
    fixed number of steps, so that any graph takes near-linear time.

    >>> found = assess(PDAG(undirected=[(v, v + 1) for v in range(1, 7)]))
    >>> found.best, round(found.mean, 2), found.worst, found.exact
    (4, 1.86, 2.0, True)
    """
    situation = Situation(as_essential(graph), rules)
    graph, parts = situation.graph, situation.open_components()
    found = appraise_all(situation, parts)
    mean, worst = total(appraisal.value for appraisal in found)
    exact = all(appraisal.exact for appraisal in found)
    moves = {
        graph.nodes[v]: Prospect(mean + situation.prices[v], worst + situation.prices[v], exact)
        for v in sorted(situation.allowed.difference(*parts))
    }
    for own, options, _ in found:
        for v, move in options.items():
            extra = Value(move.mean - own.mean, move.worst - own.worst)
            moves[graph.nodes[v]] = Prospect(mean + extra.mean, worst + extra.worst, exact)
    if not parts:
        return Assessment(0, 0, True, None, moves, "No intervention can tell anything more.")
    part, appraisal = max(zip(parts, found, strict=True), key=lambda pair: len(pair[0]))
    step = best_step(situation, part, appraisal, worst_case)
    return Assessment(mean, worst, exact, graph.nodes[min(step.nodes)], moves, step.reason)


def best_step(
    situation: Situation, part: Ids, appraisal: Appraisal, worst_case: bool = False
) -> Step:
    if not appraisal.moves:
        return central_step(situation, part)
    v = appraisal.best(worst_case)
    move, name = appraisal.moves[v], situation.labels[v]
    goal = "finish" if len(part) == len(situation.graph.nodes) else "finish its component"
    if not part <= situation.wanted:
        goal = "orient the target edges of its component"
    amount = "an estimated " * (not appraisal.exact) + figure(move[worst_case])
    if situation.rules.costs is None:
        amount = f"in {amount} intervention{'s' * (figure(move[worst_case]) != '1')}"
    else:
        amount = f"for {amount}"
    is_certain = appraisal.exact and move.worst - move.mean < _NEGLIGIBLE
    measure = "at worst" if worst_case or is_certain else "on average"
    verdict = f"No other start {'does' if appraisal.exact else 'looks'} better."
    return Step([v], f"Starting at {name}, you can {goal} {amount} {measure}. {verdict}")


@dataclass(frozen=True)
class MoveReview:
    """One move against the ``best``. ``loss`` is its price in expected cost, or None if unrated.

    ``luck`` is how much less there was left to do after the answer than was to be expected.

    >>> review([PDAG(undirected=[(1, 2)]), PDAG([(1, 2)])], [{1}]).moves[0].comment
    'A best move.'
    """

    nodes: frozenset[Node]
    best: Node | None
    loss: float | None
    luck: float
    exact: bool
    comment: str


@dataclass(frozen=True)
class GameReview:
    """A game's moves. When it is finished, ``spent`` = ``par`` + ``loss`` − ``luck``.

    >>> review([PDAG(undirected=[(1, 2)]), PDAG([(1, 2)])], [{1}]).summary
    'Perfect play averages 1, and you used 1. Every move was a best move.'
    """

    moves: tuple[MoveReview, ...]
    par: float
    loss: float
    luck: float
    spent: float
    exact: bool
    summary: str


def review(
    graphs: Sequence[PDAG],
    interventions: Sequence[Iterable[Node]],
    rules: Rules = NO_RULES,
    *,
    worst_case: bool = False,
) -> GameReview:
    """Split a game's result into skill and luck, as a chess engine does.

    ``graphs`` holds the essential graph before each intervention, and then the last one. ``par``
    is what best play averages, or with ``worst_case`` guarantees. Costs one `assess` for each.

    >>> path = PDAG(undirected=[(1, 2), (2, 3)])
    >>> found = review([path, PDAG([(1, 2), (2, 3)])], [{1}])
    >>> found.par, round(found.loss, 2), round(found.luck, 2)
    (1.0, 0.67, 0.67)
    """
    graphs, interventions = listed(graphs, "The graphs"), listed(interventions, "The interventions")
    if len(graphs) != len(interventions) + 1:
        raise CdvizError(
            f"A review needs the graph before each of the {len(interventions)} interventions and "
            f"the last one: {len(interventions) + 1} graphs, not {len(graphs)}."
        )
    views = [assess(graph, rules, worst_case=worst_case) for graph in graphs]
    moves = tuple(
        _review_move(graph, nodes, before, after, rules, worst_case)
        for graph, nodes, before, after in zip(
            graphs, interventions, views, views[1:], strict=False
        )
    )
    par = views[0].worst if worst_case else views[0].mean
    loss, luck = sum(move.loss or 0 for move in moves), sum(move.luck for move in moves)
    spent = sum(rules.cost(move.nodes) for move in moves)
    exact = views[0].exact and all(move.exact for move in moves)
    summary = (
        f"Perfect play {'needs' if worst_case else 'averages'} {'' if exact else 'about '}"
        f"{figure(par)}, and you {'used' if rules.costs is None else 'spent'} {figure(spent)}. "
    )
    if any(move.loss is None for move in moves):
        summary += "Some of your moves could not be rated."
    else:
        skill = f"Your choices cost {figure(loss)}"
        summary += "Every move was a best move" if loss < _NEGLIGIBLE else skill
        fortune = f". Luck {'saved' if luck > 0 else 'cost'} you {figure(abs(luck))}."
        summary += "." if abs(luck) < _NEGLIGIBLE else fortune
    return GameReview(moves, par, loss, luck, spent, exact, summary)


def _review_move(
    graph: PDAG,
    intervention: Iterable[Node],
    before: Assessment,
    after: Assessment,
    rules: Rules,
    worst_case: bool,
) -> MoveReview:
    nodes = graph.nodes_at(graph.ids_of(intervention, "An intervention is"))
    had, has = (view.worst if worst_case else view.mean for view in (before, after))
    progress = had - has - rules.cost(nodes)
    if len(nodes) != 1 or nodes[0] not in before.moves:
        comment = "Not rated: " + (
            "the coach weighs one node at a time."
            if len(nodes) != 1
            else "the coach did not weigh this move."
        )
        return MoveReview(frozenset(nodes), before.best, None, progress, False, comment)
    prospect = before.moves[nodes[0]]
    loss = (prospect.worst if worst_case else prospect.mean) - had
    loss, luck = (0 if abs(x) < TOLERANCE else x for x in (loss, progress + loss))
    exact = before.exact and after.exact
    about = "" if exact else "about "
    if not graph.undirected_neighbours(nodes[0]):
        comment = f"Wasted: {graph.label(nodes[0])} had no undirected edge."
    elif loss < _NEGLIGIBLE:
        comment = "A best move." if exact else "As good as any, by the estimate."
    else:
        comment = f"Choosing {graph.label(before.best)} was better by {about}{figure(loss)}."
    if abs(luck) >= _NEGLIGIBLE:
        kind, verb = ("lucky", "saved") if luck > 0 else ("unlucky", "cost")
        comment += f" The answer was {kind}, and {verb} {about}{figure(abs(luck))}."
    return MoveReview(frozenset(nodes), before.best, loss, luck, exact, comment)
