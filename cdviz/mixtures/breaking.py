"""Smallest sets of nodes that meet every directed cycle, by branch and bound on bit masks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from cdviz.arguments import whole_number
from cdviz.graphs.graph import PDAG
from cdviz.graphs.idsets import bits
from cdviz.graphs.names import Node
from cdviz.progress import progress_while, with_progress

QUICK_EFFORT = 20_000
"""How many nodes a search may look at, over all its branches: some tens of milliseconds."""


@dataclass(frozen=True)
class BreakingSet:
    """Nodes that meet every cycle among a node's ancestors. No such set has fewer than ``least``.

    The set is always valid. It is ``exact`` if it is proved smallest, and its size is then the
    node's cyclic complexity (Varıcı et al. 2024).

    >>> BreakingSet(nodes=("a", "b"), least=1).exact
    False
    """

    nodes: tuple[Node, ...]
    least: int

    @property
    def exact(self) -> bool:
        return len(self.nodes) == self.least


def break_cycles(names: PDAG, heads: Sequence[int], among: int, effort: int) -> BreakingSet:
    """A feedback vertex set of the digraph on the mask ``among``, where v points at ``heads[v]``.

    The problem is NP-hard, so the search returns its best after ``effort``. The work is counted
    and not timed, so the answer is the same on every machine.
    """
    whole, effort = _Digraph.on(heads, among), whole_number(effort, "effort")
    whole.reduce(among)
    best, least = _greedy(whole.copy()), whole.lower_bound()
    stack = [whole]

    def is_open() -> bool:
        return bool(stack) and effort > 0 and best.bit_count() > least

    for _ in progress_while(is_open, "Branches"):
        graph = stack.pop()
        effort -= len(graph.heads) + 1
        if graph.lower_bound() >= best.bit_count():
            continue
        if not graph.heads:
            best = graph.taken
            continue
        v, spared = graph.busiest(), graph.copy()
        spared.reduce(spared.bypass(v))
        graph.reduce(graph.take(v))
        stack += [spared, graph]
    return BreakingSet(names.nodes_at(bits(best)), least if stack else best.bit_count())


def shortest_cycle(heads: Sequence[int], among: int) -> list[int]:
    """The ids along a shortest directed cycle within the mask ``among``, or [] if there is none."""
    cycles = []
    for start in bits(among):
        paths, seen = [[start]], 1 << start
        for path in paths:
            if heads[path[-1]] >> start & 1:
                cycles.append(path)
                break
            paths += [[*path, v] for v in bits(heads[path[-1]] & among & ~seen)]
            seen |= heads[path[-1]]
    return min(cycles, key=len, default=[])


def _greedy(graph: _Digraph) -> int:
    for _ in progress_while(lambda: graph.heads, "Breaking cycles"):
        graph.reduce(graph.take(graph.busiest()))
    return graph.taken


@dataclass
class _Digraph:
    """What is left to decide, and the nodes ``taken`` so far. A change returns whom it touched."""

    heads: dict[int, int]
    tails: dict[int, int]
    taken: int = 0

    @classmethod
    def on(cls, heads: Sequence[int], among: int) -> _Digraph:
        graph = cls({v: heads[v] & among for v in bits(among)}, dict.fromkeys(bits(among), 0))
        for v, ends in with_progress(graph.heads.items(), "Ancestors"):
            for u in bits(ends):
                graph.tails[u] |= 1 << v
        return graph

    def copy(self) -> _Digraph:
        return _Digraph(dict(self.heads), dict(self.tails), self.taken)

    def take(self, v: int) -> int:
        self.taken |= 1 << v
        return self._remove(v, 0)

    def bypass(self, v: int) -> int:
        """Rule v out, and join its tails to its heads, so that its cycles must break elsewhere."""
        return self._remove(v, -1)

    def _remove(self, v: int, joined: int) -> int:
        others = ~(1 << v)
        heads, tails = self.heads.pop(v) & others, self.tails.pop(v) & others
        for u in bits(tails):
            self.heads[u] = self.heads[u] & others | heads & joined
        for u in bits(heads):
            self.tails[u] = self.tails[u] & others | tails & joined
        return heads | tails

    def reduce(self, pending: int) -> None:
        """Make the choices that cannot be wrong (Levy and Low 1988)."""
        for _ in progress_while(lambda: pending, "Forced choices"):  # noqa: B023 (read afresh)
            v = pending.bit_length() - 1
            pending ^= 1 << v
            if self.heads[v] >> v & 1:
                pending |= self.take(v)
            elif self._is_clique(self.heads[v]) or self._is_clique(self.tails[v]):
                pending |= self.bypass(v)

    def _is_clique(self, nodes: int) -> bool:
        """At most one node of a clique of 2-cycles is spared, and it can stand in for v."""
        return all(nodes & ~self.heads[u] & ~(1 << u) == 0 for u in bits(nodes))

    def busiest(self) -> int:
        def cycles_met(v: int) -> tuple[int, int]:
            heads, tails = self.heads[v], self.tails[v]
            return (heads & tails).bit_count(), heads.bit_count() * tails.bit_count()

        return max(self.heads, key=cycles_met)

    def lower_bound(self) -> int:
        """Disjoint cliques of 2-cycles each lose all their nodes but one."""
        mutual = {v: heads & self.tails[v] for v, heads in self.heads.items()}
        free, needed = -1, 0
        for v in sorted(mutual, key=lambda v: mutual[v].bit_count()):
            if free >> v & 1:
                free ^= 1 << v
                joinable = mutual[v] & free
                while joinable:
                    u = joinable.bit_length() - 1
                    free ^= 1 << u
                    joinable &= mutual[u]
                    needed += 1
        return self.taken.bit_count() + max(needed, bool(mutual))
