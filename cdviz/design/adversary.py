"""An opponent that fixes no DAG, and gives the worst answer that fits what it has said."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from math import inf

from cdviz.design.appraisal import (
    ALWAYS_EXACT,
    MOST_NODES_SOLVED,
    WORK,
    least,
    rough_value,
    shape_of,
)
from cdviz.design.optimal import Solver, total
from cdviz.design.outcomes import OutOfWorkError, bits
from cdviz.design.rules import NO_RULES, Rules, as_essential
from cdviz.design.situation import Ids, Situation
from cdviz.graphs.chordal import clique_tree_ids, component_ids, mcs_order
from cdviz.graphs.essential import essential_graph
from cdviz.graphs.graph import DAG, NO_IDS, PDAG
from cdviz.graphs.members import list_dags
from cdviz.graphs.names import Edge, Node

_EDGES_TRIED = 12_000
"""The DAGs tried for one answer, times their nodes and edges."""
_FEWEST_TRIED = 3


class Adversary:
    """Answers like an `Oracle`, but always so as to leave the most work.

    To one node it gives the answer that costs most to finish from, exactly when the component is
    small enough to solve. To several nodes it keeps the largest clique that it can. So it forces
    ⌊log₂ n⌋ single-node interventions on a path and n − 1 on a clique, and ⌈log₂ n⌉ of any size on
    a clique (Hauser and Bühlmann 2014). An answer takes near-linear time, and ``reason`` explains
    it. A DAG stands for its class, and ``rules`` may give costs and targets.

    >>> nature = Adversary(PDAG(undirected=[(1, 2), (2, 3), (3, 4)]))
    >>> nature.intervene({2})
    ((2, 1), (3, 2))
    >>> nature.graph.undirected
    ((3, 4),)
    """

    def __init__(self, graph: PDAG, rules: Rules = NO_RULES) -> None:
        self.graph, self._rules = as_essential(graph), rules
        self.interventions: tuple[frozenset[Node], ...] = ()
        self.reason = ""

    def intervene(self, nodes: Iterable[Node]) -> tuple[Edge, ...]:
        """Intervene on a set of nodes, update ``graph``, and return the arrows newly cut."""
        known = self.graph
        ids, links = known.ids_of(nodes, "An intervention is"), known.undirected_ids
        situation = Situation(known, self._rules)
        parts = [part for part in component_ids(links) if part & ids and part - ids]
        parents, undirected, exact = list(known.parent_ids), list(links), True
        for part in parts:
            after, solved = _worst_answer(situation, part, part & ids, 1 / len(parts))
            exact &= solved
            names = sorted(part)
            for i, v in enumerate(names):
                parents[v] |= {names[u] for u in after.parent_ids[i]}
                undirected[v] = frozenset(names[u] for u in sorted(after.undirected_ids[i]))
        self.graph = PDAG.oriented_like(known, parents, undirected)
        self.interventions += (frozenset(known.nodes_at(ids)),)
        self.reason = "No undirected edge was cut, so there was nothing to choose."
        if parts:
            self.reason = (
                "Of all the answers that some DAG could still give, nature chose one that "
                f"{'leaves' if exact else 'seems to leave'} you the most to do."
            )
        cut = ((u, v) if u in parents[v] else (v, u) for v in ids for u in links[v] - ids)
        return tuple((known.nodes[u], known.nodes[v]) for u, v in sorted(cut))

    def __repr__(self) -> str:
        left = len(self.graph.undirected)
        return f"<Adversary: {len(self.interventions)} interventions, {left} edges undirected>"


def _worst_answer(situation: Situation, part: Ids, ids: Ids, share: float) -> tuple[PDAG, bool]:
    """The component alone after the worst answer, and whether that is known to be the worst."""
    graph = situation.graph.subgraph(set(situation.graph.nodes_at(part)))
    names = set(situation.graph.nodes_at(ids))
    chosen = graph.ids_of(names)
    most = max(_FEWEST_TRIED, int(share * _EDGES_TRIED) // (len(part) + len(graph.undirected)))
    if len(part) <= MOST_NODES_SOLVED:
        work = inf if len(part) <= ALWAYS_EXACT else share * WORK
        solver = Solver(*shape_of(situation, part), work)
        with suppress(OutOfWorkError):
            if len(chosen) == 1:
                return essential_graph(_worst_dag(solver, graph, min(chosen)), [names]), True
            complete = solver.count(solver.whole) <= most
            dags = list_dags(graph) if complete else _promising_dags(graph, chosen, most)
            answers = list(dict.fromkeys(essential_graph(dag, [names]) for dag in dags))
            return max(answers, key=lambda after: _hardness(after, solver)), complete
    answers = [essential_graph(dag, [names]) for dag in _promising_dags(graph, chosen, most)]
    return max(answers, key=_hardness), False


def _worst_dag(solver: Solver, graph: PDAG, v: int) -> DAG:
    outcomes = solver.outcomes(solver.whole, v)
    left = (total(map(solver.value, outcome.pieces)) for outcome in outcomes)
    worst = outcomes[least({i: (-rest.worst, -rest.mean) for i, rest in enumerate(left)})]
    return _dag_starting(graph, [*bits(worst.parents), v])


def _promising_dags(graph: PDAG, chosen: Ids, most: int) -> Iterator[DAG]:
    """DAGs with the chosen nodes late, so that a large clique or piece stays upstream of them."""
    links, everything = graph.undirected_ids, frozenset(range(len(graph.nodes)))
    pieces = component_ids(links, everything - chosen, singles=True)
    room = {v: len(piece) for piece in pieces for v in piece}
    cliques = clique_tree_ids(links, everything).cliques
    by_room = sorted(
        (i for i, clique in enumerate(cliques) if clique & chosen),
        key=lambda i: (-max(room.get(v, 0) for v in cliques[i]), -len(cliques[i])),
    )
    widest = max(range(len(cliques)), key=lambda i: len(cliques[i]))
    for root in list(dict.fromkeys([widest, *by_room]))[:most]:
        yield _dag_starting(graph, sorted(cliques[root], key=lambda v: (v in chosen, v)))


def _dag_starting(graph: PDAG, clique: Sequence[int]) -> DAG:
    parents, placed = [NO_IDS] * len(graph.nodes), set[int]()
    for v in mcs_order(graph.undirected_ids, range(len(parents)), first=clique):
        parents[v] = graph.undirected_ids[v] & placed
        placed.add(v)
    return DAG.oriented_like(graph, parents, [NO_IDS] * len(parents))


def _hardness(after: PDAG, solver: Solver | None = None) -> tuple[float, ...]:
    links = after.undirected_ids
    parts = component_ids(links)
    widest = max(map(len, clique_tree_ids(links, set().union(*parts)).cliques), default=1)
    left = total(
        solver.value(sum(1 << v for v in part)) if solver else rough_value(links, part)
        for part in parts
    )
    return (widest - 1).bit_length(), left.worst, round(left.mean, 9)
