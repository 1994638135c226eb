"""The state of every ordered pair of nodes, held as integer bitsets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from cdviz.graphs.graph import DAG
from cdviz.graphs.idsets import bits, mask_of


class EdgeState(Enum):
    """Whether an arrow is in the graph, and whether that is settled.

    >>> [state.name for state in EdgeState]
    ['ABSENT', 'PRESENT', 'FIXED', 'BANNED']
    """

    ABSENT = "absent"
    PRESENT = "present"
    FIXED = "fixed"
    BANNED = "banned"


class Claim(NamedTuple):
    """That ``a`` → ``b`` is an arrow or, if not ``joined``, that no edge joins the two."""

    a: int
    b: int
    joined: bool


@lru_cache(maxsize=1 << 15)
def members(mask: int) -> tuple[int, ...]:
    """The ids in a bitset, in order."""
    return tuple(bits(mask))


def sweep(links: Sequence[int], start: int, within: int = -1) -> int:
    """The bitset of ``start`` and all that ``links`` lead to from it without leaving ``within``."""
    found = front = 1 << start
    while front:
        reached = 0
        for v in members(front):
            reached |= links[v]
        front = reached & within & ~found
        found |= front
    return found


class Edges:
    """A graph, and for each node the heads of its fixed and of its banned arrows.

    The methods that change it check nothing, and are called only on a fresh `copy`.
    """

    __slots__ = ("banned", "children", "fixed", "parents")

    def __init__(
        self, parents: list[int], children: list[int], fixed: list[int], banned: list[int]
    ) -> None:
        self.parents, self.children, self.fixed, self.banned = parents, children, fixed, banned

    @classmethod
    def of(cls, dag: DAG) -> Edges:
        n = len(dag.nodes)
        parents, children = (list(map(mask_of, links)) for links in (dag.parent_ids, dag.child_ids))
        return cls(parents, children, [0] * n, [1 << v for v in range(n)])

    def copy(self) -> Edges:
        return Edges(self.parents[:], self.children[:], self.fixed[:], self.banned[:])

    def has(self, a: int, b: int) -> bool:
        return self.children[a] >> b & 1 == 1

    def state(self, a: int, b: int) -> EdgeState:
        if self.has(a, b):
            return EdgeState.FIXED if self.fixed[a] >> b & 1 else EdgeState.PRESENT
        return EdgeState.BANNED if self.banned[a] >> b & 1 else EdgeState.ABSENT

    def is_settled(self, a: int, b: int) -> bool:
        fixed, banned = self.fixed, self.banned
        return (fixed[a] >> b | fixed[b] >> a | banned[a] >> b & banned[b] >> a) & 1 == 1

    def open_pairs(self) -> list[tuple[int, int]]:
        """The unsettled pairs, lower id first."""
        n = len(self.parents)
        closed = [fixed | banned for fixed, banned in zip(self.fixed, self.banned, strict=True)]
        return [
            (a, b)
            for a in range(n)
            for b in range(a + 1, n)
            if not closed[a] >> b & 1 or not closed[b] >> a & 1
        ]

    def agrees(self, claim: Claim) -> bool:
        """Whether the graph already is as ``claim`` says."""
        a, b, joined = claim
        return self.has(a, b) if joined else not (self.has(a, b) or self.has(b, a))

    def link(self, a: int, b: int) -> None:
        self.children[a] |= 1 << b
        self.parents[b] |= 1 << a

    def unlink(self, a: int, b: int) -> None:
        self.children[a] &= ~(1 << b)
        self.parents[b] &= ~(1 << a)

    def cut(self, source: int, sink: int, above: int | None = None) -> list[tuple[int, int]] | None:
        """Break every path from ``source`` to ``sink`` at its first arrow that is not fixed.

        Lists the arrows removed, or gives None if some path is wholly fixed. ``above`` is the
        sink with its ancestors, if known.
        """
        if above is None:
            above = sweep(self.parents, sink)
        walked = sweep(self.fixed, source, above)
        if walked >> sink & 1:
            return None
        beyond = above & ~walked
        arcs = [(a, b) for a in members(walked) for b in members(self.children[a] & beyond)]
        for a, b in arcs:
            self.unlink(a, b)
        return arcs

    def cut_near_sink(self, source: int, sink: int) -> list[tuple[int, int]] | None:
        """Like `cut`, at each path's last arrow that is not fixed."""
        ids = range(len(self.fixed))
        tails = [
            sum(1 << a for a in members(self.parents[b]) if self.fixed[a] >> b & 1) for b in ids
        ]
        arcs = Edges(self.children, self.parents, tails, []).cut(sink, source)
        return arcs and [(a, b) for b, a in arcs]

    def settle(self, claim: Claim) -> list[tuple[int, int]] | None:
        """Take ``claim`` as certain, whatever was settled about its pair before.

        Lists the other arrows removed to keep the graph acyclic, or gives None if fixed arrows
        would form a cycle.
        """
        a, b, joined = claim
        for tail, head in (a, b), (b, a):
            self.unlink(tail, head)
            self.fixed[tail] &= ~(1 << head)
            self.banned[tail] |= 1 << head
        if not joined:
            return []
        removed = self.cut(b, a)
        self.link(a, b)
        self.fixed[a] |= 1 << b
        self.banned[a] &= ~(1 << b)
        return removed

    def claims_leading_to(self, goal: Edges) -> Iterator[Claim]:
        """One claim for each pair on which ``goal`` differs: removals first, then new arrows."""
        for a, heads in enumerate(self.children):
            for b in members(heads & ~goal.children[a] & ~goal.parents[a]):
                yield Claim(a, b, False)
        for a, heads in enumerate(goal.children):
            for b in members(heads & ~self.children[a]):
                yield Claim(a, b, True)
