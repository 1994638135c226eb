"""Drawing arrows from evidence that may contradict itself.

Arrows are offered in rounds, all at once, so that no order decides which of two rivals wins.
Neither does: the edge stays undirected, and the contradiction is reported.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from cdviz.errors import InconsistentGraphError
from cdviz.graphs.extension import consistent_extension
from cdviz.graphs.graph import PDAG
from cdviz.graphs.idsets import reachable
from cdviz.graphs.names import Edge, Node
from cdviz.graphs.rules import MeekStep, Orientation

Arc: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Conflict:
    """Test results that no DAG could give together. ``edges`` were left undirected over it.

    >>> import cdviz as cd
    >>> data = cd.sem.LinearModel(cd.DAG([(1, 2), (0, 2), (0, 3), (4, 3)])).sample(2000)
    >>> [conflict.nodes for conflict in cd.discovery.pc(data.drop(columns=0)).conflicts]
    [(2, 3)]
    """

    kind: Literal["ambiguous", "both ways", "cycle", "new v-structure", "no DAG"]
    message: str
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...] = ()

    def __repr__(self) -> str:
        return f"<Conflict: {self.message}>"


class Arrows:
    """A graph that gains arrows, with the ``trace`` of Meek steps and conflicts."""

    def __init__(self, graph: PDAG) -> None:
        self._start, self._work = graph, Orientation(graph)
        self._disputed: list[Arc] = []
        self.trace: list[MeekStep | Conflict] = []

    def offer(self, reasons: Mapping[Arc, str], *, may_collide: bool = False) -> list[Arc]:
        """Draw and return those arrows that contradict nothing. A reason is a noun phrase."""
        arcs = self._one_way(reasons)
        if not may_collide:
            arcs = self._without_v_structures(arcs)
        arcs = self._without_cycles(arcs)
        for arc in arcs:
            self._work.orient(*arc)
        return arcs

    def close(self) -> PDAG:
        """Fire the Meek rules until none applies, and return the graph."""
        work = self._work
        active: Iterable[int] = range(len(work.parents))
        while active:
            ends = sorted({e for v in active for u in work.undirected[v] for e in ((u, v), (v, u))})
            steps = {arc: step for arc in ends if (step := next(work.steps_for(*arc), None))}
            position = len(self.trace)
            drawn = self.offer({arc: self._named(step) for arc, step in steps.items()})
            self.trace[position:position] = [steps[arc] for arc in drawn]
            active = {v for a, b in drawn for v in (a, b, *work.undirected[a])}
        for a, b in self._disputed:
            work.undirected[a].add(b)
            work.undirected[b].add(a)
        graph = work.graph()
        if not self._disputed:
            try:
                consistent_extension(graph)
            except InconsistentGraphError as error:
                self.trace.append(Conflict("no DAG", str(error), error.nodes))
        return graph

    def _named(self, step: MeekStep) -> str:
        return f"rule {step.rule} (because of {self._start.listing(step.witnesses)})"

    def _one_way(self, reasons: Mapping[Arc, str]) -> list[Arc]:
        for a, b in sorted(reasons):
            if a < b and (b, a) in reasons:
                self._dispute(
                    "both ways",
                    f"{self._spell((a, b))} follows from {reasons[a, b]}, but "
                    f"{self._spell((b, a))} follows from {reasons[b, a]}.",
                    [(a, b)],
                )
        return sorted((a, b) for a, b in reasons if (b, a) not in reasons)

    def _without_v_structures(self, arcs: list[Arc]) -> list[Arc]:
        work, tails = self._work, defaultdict(set)
        for a, b in arcs:
            tails[b].add(a)
        for b, new in tails.items():
            rivals = {a: (new | work.parents[b]) - work.adjacent[a] - {a} for a in sorted(new)}
            if clashing := [a for a in rivals if rivals[a]]:
                a, other = clashing[0], self._start.labels[min(rivals[clashing[0]])]
                self._dispute(
                    "new v-structure",
                    f"The evidence points to {self._spell((a, b))} ← {other}, but the "
                    "independences rule out a v-structure there.",
                    [(a, b) for a in clashing],
                )
        return [(a, b) for a, b in arcs if b in work.undirected[a]]

    def _without_cycles(self, arcs: list[Arc]) -> list[Arc]:
        work = self._work
        for a, b in arcs:
            work.children[a].add(b)
        below = {b: reachable(work.children, [b]) for b in {b for _, b in arcs}}
        looping = [(a, b) for a, b in arcs if a in below[b]]
        for a, b in looping:
            work.children[a].remove(b)
        while looping:
            a, b = looping[0]
            together = [(c, d) for c, d in looping if c in below[b] and a in below[d]]
            listed = ", ".join(map(self._spell, together))
            self._dispute("cycle", f"Drawing {listed} would close a cycle.", together)
            looping = [arc for arc in looping if arc not in together]
        return [(a, b) for a, b in arcs if b in work.undirected[a]]

    def _dispute(
        self, kind: Literal["both ways", "cycle", "new v-structure"], text: str, arcs: list[Arc]
    ) -> None:
        """Hide these edges from the rules, which would only spread the doubt."""
        for a, b in arcs:
            self._work.undirected[a].remove(b)
            self._work.undirected[b].remove(a)
        self._disputed += arcs
        nodes = self._start.nodes
        edges = tuple((nodes[a], nodes[b]) for a, b in arcs)
        text += " The edge stays undirected." if len(arcs) == 1 else " Those edges stay undirected."
        ends = self._start.nodes_at({v for arc in arcs for v in arc})
        self.trace.append(Conflict(kind, text, ends, edges))

    def _spell(self, arc: Arc) -> str:
        return " → ".join(self._start.labels[v] for v in arc)
