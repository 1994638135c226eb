"""d-separation: reading independence from a DAG, with the path that decides it.

A node inside a path is a *collider* if both of its edges on the path point into it. Given a set of
nodes, a path is *blocked* at a non-collider that is in the set, and at a collider that is not in
the set and has no descendant in it. Two nodes are *d-separated* if every path between them is
blocked (Pearl 1988).
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from heapq import heappop, heappush
from itertools import islice, pairwise
from typing import TypeAlias

from cdviz.errors import GraphError, LimitError, listing
from cdviz.graphs.graph import DAG, PDAG, as_dag
from cdviz.graphs.idsets import reachable
from cdviz.graphs.names import Edge, Node
from cdviz.progress import with_progress

Links: TypeAlias = Sequence[Iterable[int]]

MOST_PATHS_SHOWN = 12
MOST_SEPARATORS = 10_000


@dataclass(frozen=True)
class Path:
    """A path of ``dag``, judged given a set of nodes. ``blockers`` are the nodes that close it."""

    dag: DAG = field(repr=False)
    nodes: tuple[Node, ...]
    given: frozenset[Node]
    colliders: tuple[Node, ...]
    blockers: tuple[Node, ...]

    @property
    def is_open(self) -> bool:
        return not self.blockers

    @property
    def edges(self) -> tuple[Edge, ...]:
        return tuple(pairwise(self.nodes))

    @property
    def reason(self) -> str:
        """Why the path is open or blocked, as a clause."""
        if self.blockers:
            return "; ".join(map(self._why_blocked, self.blockers))
        if len(self.nodes) == 2:
            return "nothing can block a single edge"
        if not self.colliders:
            return "it has no collider, and no node on it is given"
        return "; ".join(map(self._why_open, self.colliders))

    def _why_blocked(self, node: Node) -> str:
        name = self.dag.label(node)
        if node in self.colliders:
            return f"{name} is a collider, and neither it nor a descendant is given"
        return f"{name} is given, and is not a collider"

    def _why_open(self, collider: Node) -> str:
        dag, name = self.dag, self.dag.label(collider)
        if collider in self.given:
            return f"the collider {name} is given"
        below = next(v for v in dag.descendants(collider) if v in self.given)
        return f"the collider {name} has the given descendant {dag.label(below)}"

    def __str__(self) -> str:
        dag = self.dag
        hops = (f" {'→' if dag.has_arc(a, b) else '←'} {dag.label(b)}" for a, b in self.edges)
        return dag.label(self.nodes[0]) + "".join(hops)

    def __repr__(self) -> str:
        return f"<{self} is {'open' if self.is_open else 'blocked'}: {self.reason}>"


@dataclass(frozen=True)
class Separation:
    """The answer to a d-separation query, with its reasons. It is true when ``separated`` is."""

    dag: DAG
    a: Node
    b: Node
    given: frozenset[Node]
    open_path: Path | None
    """A shortest open path, if there is any."""

    @property
    def separated(self) -> bool:
        return self.open_path is None

    @cached_property
    def paths(self) -> tuple[Path, ...]:
        """The 12 shortest paths, open or blocked. `paths_between` yields them all."""
        return tuple(islice(paths_between(self.dag, self.a, self.b, self.given), MOST_PATHS_SHOWN))

    def __bool__(self) -> bool:
        return self.separated

    def __repr__(self) -> str:
        dag = self.dag
        pair = f"{dag.label(self.a)} and {dag.label(self.b)}"
        given = f"given {dag.listing(self.given) or 'nothing'}"
        if path := self.open_path:
            return f"{pair} are d-connected {given}: {path} is open, since {path.reason}."
        lines = [f"{path} is blocked: {path.reason}." for path in self.paths]
        if len(lines) == MOST_PATHS_SHOWN:
            lines.append("Any further path is blocked too.")
        return "\n".join([f"{pair} are d-separated {given}.", *(lines or ["No path joins them."])])


def d_separated(dag: PDAG, a: Node, b: Node, given: Iterable[Node] = ()) -> bool:
    """Whether ``given`` blocks every path between ``a`` and ``b``. Costs O(n + m) (Shachter 1998).

    >>> collider = DAG([("a", "b"), ("c", "b")])
    >>> d_separated(collider, "a", "c"), d_separated(collider, "a", "c", given={"b"})
    (True, False)
    """
    dag, x, y, z = _query(dag, a, b, given)
    return separated_ids(dag.parent_ids, dag.child_ids, x, y, z)


def d_separation(dag: PDAG, a: Node, b: Node, given: Iterable[Node] = ()) -> Separation:
    """`d_separated` with its reasons: a shortest open path in O(n + m), or what blocks each path.

    The definition is that of Pearl (1988).

    >>> chain = DAG([("a", "b"), ("b", "c")])
    >>> d_separation(chain, "a", "c").open_path.nodes
    ('a', 'b', 'c')
    >>> d_separation(chain, "a", "c", given={"b"})
    a and c are d-separated given b.
    a → b → c is blocked: b is given, and is not a collider.
    """
    dag, x, y, z = _query(dag, a, b, given)
    ids = open_path_ids(dag.parent_ids, dag.child_ids, x, y, z)
    path = _judged(dag, ids, z, reachable(dag.parent_ids, z)) if ids else None
    return Separation(dag, a, b, frozenset(dag.nodes_at(z)), path)


def paths_between(dag: PDAG, a: Node, b: Node, given: Iterable[Node] = ()) -> Iterator[Path]:
    """Every path between two nodes, shortest first, each in O(n + m) per node (after Yen 1971).

    >>> list(paths_between(DAG([("a", "b"), ("c", "b")]), "a", "c", given={"b"}))
    [<a → b ← c is open: the collider b is given>]
    """
    dag, x, y, z = _query(dag, a, b, given)
    above = reachable(dag.parent_ids, z)
    return (_judged(dag, ids, z, above) for ids in _simple_paths(dag, x, y))


def minimal_separator(dag: PDAG, a: Node, b: Node) -> frozenset[Node] | None:
    """A set that d-separates two nodes, none of whose members can be spared; None if none exists.

    The empty set means that they are separated given nothing. Costs O(n + m) (van der Zander and
    Liśkiewicz 2020).

    >>> dag = DAG([("a", "b"), ("b", "c")], nodes=["d"])
    >>> [minimal_separator(dag, "a", other) for other in "bcd"]
    [None, frozenset({'b'}), frozenset()]
    """
    dag, x, y, _ = _query(dag, a, b, ())
    ids = next(_separator_ids(dag, x, y), None)
    return None if ids is None else frozenset(dag.nodes_at(ids))


def minimal_separators(dag: PDAG, a: Node, b: Node) -> tuple[frozenset[Node], ...]:
    """Every minimal separator, smallest first; no set at all for adjacent nodes.

    Each costs O(n + m) per member (Shen and Liang 1997). More than 10,000 are refused.

    >>> minimal_separators(DAG([("a", "b"), ("b", "c"), ("c", "d")]), "a", "d")
    (frozenset({'b'}), frozenset({'c'}))
    """
    dag, x, y, _ = _query(dag, a, b, ())
    found = list(islice(_separator_ids(dag, x, y), MOST_SEPARATORS + 1))
    if len(found) > MOST_SEPARATORS:
        raise LimitError(
            f"{dag.listing((a, b))} have more than {MOST_SEPARATORS:,} minimal separators. "
            "minimal_separator finds one."
        )
    found.sort(key=lambda ids: (len(ids), sorted(ids)))
    return tuple(frozenset(dag.nodes_at(ids)) for ids in found)


def connected_ids(
    parents: Links, children: Links, sources: Iterable[int], given: Collection[int] = ()
) -> set[int]:
    """The ids d-connected to some source, sources included and ``given`` left out. O(n + m).

    The links may be those of a DAG with arrows cut or added; nothing is checked.
    """
    return {v for v in _ball(parents, children, sources, given) if v not in given}


def separated_ids(
    parents: Links, children: Links, a: int, b: int, given: Collection[int] = ()
) -> bool:
    """`d_separated` on ids, unchecked. It stops as soon as it meets ``b``."""
    return b not in _ball(parents, children, (a,), given)


def open_path_ids(
    parents: Links, children: Links, a: int, b: int, given: Collection[int] = ()
) -> list[int] | None:
    """A shortest open path on ids, or None. Being shortest, it repeats no node."""
    above = reachable(parents, given)
    start = (a, False)  # a node, and whether the path came into it along an arrow
    came_from = {start: start}
    queue = [start]
    for state in queue:
        v, came_down = state
        if v == b:
            path = [v]
            while state != start:
                state = came_from[state]
                path.append(state[0])
            return path[::-1]
        moves = [] if v in given else [(c, True) for c in children[v]]
        if v in above if came_down else v not in given:
            moves += [(p, False) for p in parents[v]]
        for move in sorted(moves):
            if move not in came_from:
                came_from[move] = state
                queue.append(move)
    return None


def _ball(
    parents: Links, children: Links, sources: Iterable[int], given: Collection[int]
) -> Iterator[int]:
    """Shachter's Bayes ball: yield each id that it reaches, some more than once."""
    from_child, from_parent = list(sources), list[int]()
    sent_up, sent_down = set[int](), set[int]()
    while from_child or from_parent:
        if from_child:
            v = from_child.pop()
            up = down = v not in given
        else:
            v = from_parent.pop()
            up = v in given
            down = not up
        yield v
        if up and v not in sent_up:
            sent_up.add(v)
            from_child += parents[v]
        if down and v not in sent_down:
            sent_down.add(v)
            from_parent += children[v]


def _query(
    graph: PDAG, a: Node, b: Node, given: Iterable[Node]
) -> tuple[DAG, int, int, frozenset[int]]:
    dag = as_dag(graph)
    x, y, z = dag.id_of(a), dag.id_of(b), dag.ids_of(given, "What is given is")
    if x == y:
        raise GraphError(f"d-separation needs two different nodes, but both are {dag.labels[x]}.")
    if x in z or y in z:
        both = listing(dag.labels[v] for v in (x, y) if v in z)
        raise GraphError(f"A node cannot be both asked about and given: {both}.")
    return dag, x, y, z


def _judged(dag: DAG, ids: Sequence[int], given: frozenset[int], above: set[int]) -> Path:
    colliders, blockers = [], []
    for before, v, after in zip(ids, ids[1:], ids[2:], strict=False):
        if collides := {before, after} <= dag.parent_ids[v]:
            colliders.append(dag.nodes[v])
        if v not in above if collides else v in given:
            blockers.append(dag.nodes[v])
    nodes = dag.nodes_at(ids, keep_order=True)
    return Path(dag, nodes, frozenset(dag.nodes_at(given)), tuple(colliders), tuple(blockers))


def _simple_paths(dag: DAG, a: int, b: int) -> Iterator[tuple[int, ...]]:
    """Extend whichever start has the shortest way to finish, so that no work is a dead end."""
    adjacent = _without_dead_ends(dag, a, b)
    starts: list[tuple[int, tuple[int, ...]]] = [(0, (a,))]
    while starts:
        length, path = heappop(starts)
        if path[-1] == b:
            yield path
        elif len(path) > 1 and len(adjacent[path[-1]]) == 2:  # a corridor: nothing to choose
            walk = list(path)
            while walk[-1] != b and len(adjacent[walk[-1]]) == 2:
                walk += adjacent[walk[-1]] - {walk[-2]}
            heappush(starts, (length, tuple(walk)))
        else:
            used, distance, queue = set(path), {b: 0}, [b]
            for v in queue:
                for u in adjacent[v]:
                    if u not in distance and u not in used:
                        distance[u] = distance[v] + 1
                        queue.append(u)
            for v in adjacent[path[-1]] & distance.keys():
                heappush(starts, (len(path) + distance[v], (*path, v)))


def _without_dead_ends(dag: DAG, a: int, b: int) -> list[set[int]]:
    """The skeleton less the trees that hang from it, which no path from a to b enters."""
    adjacent = list(map(set, dag.adjacent_ids))
    leaves = list(range(len(adjacent)))
    for v in leaves:
        if len(adjacent[v]) == 1 and v not in (a, b):
            leaves.append(u := adjacent[v].pop())
            adjacent[u].remove(v)
    return adjacent


def _separator_ids(dag: DAG, a: int, b: int) -> Iterator[frozenset[int]]:
    """The minimal cuts of the moral graph of the ancestors, from the one nearest ``a`` onwards."""
    if a in dag.adjacent_ids[b]:
        return
    parents, kept = dag.parent_ids, reachable(dag.parent_ids, (a, b))

    def around(v: int, spent: set[int]) -> Iterator[int]:
        # A node and its parents are a clique of the moral graph; each is read once, never built.
        for child in (v, *dag.child_ids[v]):
            if child in kept and child not in spent:
                spent.add(child)
                yield child
                yield from parents[child]

    def border(wall: set[int]) -> frozenset[int]:
        seen, stack, spent = {b}, [b], set[int]()
        while stack:
            for v in around(stack.pop(), spent):
                if v not in seen:
                    seen.add(v)
                    if v not in wall:
                        stack.append(v)
        return frozenset(seen & wall)

    queue = [border(set(around(a, set())))]
    found = set(queue)
    yield queue[0]
    for cut in with_progress(iter(queue), "Separators"):
        for v in sorted(cut):
            wall = {*cut, *around(v, set())}
            if b not in wall and (further := border(wall)) not in found:
                found.add(further)
                queue.append(further)
                yield further
