"""The end of a game: the score beside its benchmarks, and the coach's review."""

from functools import lru_cache

from cdviz.activities.game.hints import about
from cdviz.activities.game.position import Position
from cdviz.activities.game.screens import Marks, node_action, stats
from cdviz.activities.meek_story import GRAPH_LEGEND
from cdviz.activities.turns import spell_set
from cdviz.activities.view import Message, Note, Panel, Table, View
from cdviz.design import assess, benchmark, review
from cdviz.errors import counted, listing
from cdviz.graphs.covered import covered_edges
from cdviz.graphs.graph import DAG

_COVERED = "No rule can orient a covered edge, so each needs an intervention at one end."


@lru_cache(maxsize=8)
def ending_screen(position: Position, truth: DAG, against_adversary: bool, peeked: bool) -> View:
    graph, rules, marks = position.graph, position.rules, Marks(position)
    if not position.turns:
        return _nothing_to_do(position)
    best = benchmark(truth, rules)
    covered = {}
    if not graph.undirected:
        covered = dict.fromkeys(covered_edges(truth), "good")
        marks.legend["edge:good"] = "covered edge"
    cover = frozenset().union(*best.interventions)
    marks.badges |= {v: f"{marks.badges.get(v, '')}★" for v in cover}
    marks.legend["badge:★"] = "a best choice"

    yours = position.spent
    if rules.budget is not None:
        yours = len(rules.open_edges(position.start)) - len(rules.open_edges(graph))
    rows = [("You", about(yours)), (best.name, about(best.value, best.exact))]
    below: list[Panel] = []
    if position.is_plain and rules.budget is None:
        par = assess(position.start, rules, worst_case=against_adversary)
        name = "Perfect play, " + ("at worst" if against_adversary else "on average")
        rows.append((name, about(par.worst if against_adversary else par.mean, par.exact)))
        below = _review(position, against_adversary)
    unit = "Interventions" if rules.costs is None else "Cost"
    side: list[Panel] = [
        Table("Edges oriented" if rules.budget is not None else unit, (), rows, marked=[0]),
        Note("", best.reason),
    ]
    if covered and rules.targets is None:
        side.append(Note("", _COVERED))
    if peeked:
        side.append(Note("", "You took moves back, so you had seen some answers beforehand."))
    again = "Reset to try again" if against_adversary else "New game for another hidden DAG"
    return View(
        f"The game is over. Compare your score, then press {again}.",
        position.board.scene(graph, nodes=marks.nodes, badges=marks.badges, edges=covered),
        stats=stats(position, len(graph.undirected)),
        legend=(GRAPH_LEGEND if graph.undirected else {"edge:arrow": "arrow"}) | marks.legend,
        message=_outcome(position),
        side=side,
        below=below,
        node_action=node_action(position),
    )


def _outcome(position: Position) -> Message:
    graph, rules = position.graph, position.rules_left
    used = counted(len(position.interventions), "intervention")
    if not graph.undirected:
        return Message(f"You found the DAG with {used}.", "right")
    if not (left := rules.open_edges(graph)):
        return Message(f"You oriented every target edge with {used}.", "right")
    if rules.rounds == 0:
        cause = "No round is left"
    elif rules.budget is not None:
        cause = "Your budget buys no other useful move"
    else:
        cause = "No move that is allowed can teach more"
    edges = listing(graph.spell(*edge, mark="—") for edge in left)
    return Message(f"{cause}. Still undirected: {edges}.")


def _nothing_to_do(position: Position) -> View:
    marks, graph = Marks(position), position.graph
    done = "Observation alone orients every edge, so the verification number is 0."
    return View(
        "There is no move to make on this graph. Try another.",
        position.board.scene(graph, nodes=marks.nodes, badges=marks.badges),
        stats=stats(position, len(graph.undirected)),
        legend=GRAPH_LEGEND | marks.legend,
        message=_outcome(position) if graph.undirected else Message(done),
        node_action=node_action(position),
    )


def _review(position: Position, against_adversary: bool) -> list[Panel]:
    graph = position.graph
    graphs = [position.start, *(turn.after for turn in position.turns)]
    verdict = review(graphs, position.interventions, position.rules, worst_case=against_adversary)
    rows = [
        (
            f"{number}. {spell_set(graph, move.nodes)}",
            "not rated" if move.loss is None else about(move.loss, move.exact),
            "" if move.luck is None else about(move.luck, move.exact),
            move.comment,
        )
        for number, move in enumerate(verdict.moves, 1)
    ]
    header = ("move", "lost by choice", "gained by luck", "")
    return [Table("The coach's review", header, rows), Note("", verdict.summary)]
