"""Listing and sampling the DAGs that a graph stands for."""

from collections.abc import Iterator
from random import Random

from cdviz.errors import CdvizError, GraphError
from cdviz.graphs.counting import picking_for
from cdviz.graphs.extension import consistent_extension
from cdviz.graphs.graph import DAG, NO_IDS, PDAG, as_pdag
from cdviz.graphs.meek import meek_closure, orient
from cdviz.graphs.names import Node
from cdviz.graphs.rules import Orientation


def list_dags(graph: PDAG) -> Iterator[DAG]:
    """Each DAG that `count_dags` counts, once, lazily and in a fixed order.

    It orients an edge each way and closes under the rules of Meek (1995). No branch is empty, so
    the wait for the next DAG is at most one closure, however large the class.

    >>> for dag in list_dags(PDAG(undirected=[("a", "b"), ("b", "c")])):
    ...     print(dag)
    DAG([('a', 'b'), ('b', 'c')])
    DAG([('b', 'a'), ('b', 'c')])
    DAG([('b', 'a'), ('c', 'b')])
    """
    return _members(meek_closure(graph))


def sample_dags(graph: PDAG, n: int = 1, *, seed: int | None = 0) -> list[DAG]:
    """``n`` independent and exactly uniform draws from the DAGs that `count_dags` counts.

    Costs one count, with the same limit, and then about O(n + m) for each draw (Wienöbst, Bannach
    and Liśkiewicz 2023).

    >>> path = PDAG(undirected=[("a", "b"), ("b", "c")])
    >>> set(sample_dags(path, 30, seed=0)) == set(list_dags(path))
    True
    """
    if not hasattr(n, "__index__") or n < 0:
        raise CdvizError(f"The number of DAGs must be a whole number, 0 or more, not {n!r}.")
    graph, picking = picking_for(as_pdag(graph))
    rng = seeded(seed)
    no_edges = [NO_IDS] * len(graph.nodes)
    dags = []
    for _ in range(n):
        parents = list(graph.parent_ids)
        placed: set[int] = set()
        for v in picking.draw(rng):
            if earlier := graph.undirected_ids[v] & placed:
                parents[v] = parents[v] | earlier
            placed.add(v)
        dags.append(DAG.oriented_like(graph, parents, no_edges))
    return dags


def disagreeing_dags(graph: PDAG, a: Node, b: Node) -> tuple[DAG, DAG]:
    """Two DAGs that fit ``graph``, one with a → b and one with b → a: why that edge stays open.

    They exist for each edge that the rules of Meek (1995) leave undirected; any other is refused.
    Costs three closures.

    >>> disagreeing_dags(PDAG(undirected=[("a", "b"), ("b", "c")]), "a", "b")
    (DAG([('a', 'b'), ('b', 'c')]), DAG([('b', 'a'), ('b', 'c')]))
    """
    graph = meek_closure(graph)
    for arc in ((a, b), (b, a)):
        if graph.has_arc(*arc):
            raise GraphError(f"Every DAG that fits this graph has {graph.spell(*arc)}.")
    forwards, backwards = (meek_closure(orient(graph, [arc])) for arc in ((a, b), (b, a)))
    return consistent_extension(forwards), consistent_extension(backwards)


def seeded(seed: int | None) -> Random:
    """A generator for ``seed``, which may be a numpy integer."""
    if seed is not None and not hasattr(seed, "__index__"):
        raise CdvizError(f"A seed must be a whole number, not {seed!r}.")
    return Random(None if seed is None else int(seed))


def _members(graph: PDAG) -> Iterator[DAG]:
    work, no_edges = Orientation(graph), [NO_IDS] * len(graph.nodes)
    edges = [(a, b) for a, ends in enumerate(graph.undirected_ids) for b in sorted(ends) if a < b]
    parents = list(graph.parent_ids)
    trail: list[tuple[int, int]] = []
    untried: list[tuple[int, int]] = []  # an edge's position, and the trail's length before it

    def choose(a: int, b: int) -> None:
        work.orient(a, b)
        trail.append((a, b))
        trail.extend(work.close([(a, b)]))

    start, kept = 0, 0
    while True:
        for position in range(start, len(edges)):
            a, b = edges[position]
            if b in work.undirected[a]:
                untried.append((position, len(trail)))
                choose(a, b)
        for v in {v for arc in trail[kept:] for v in arc}:
            parents[v] = frozenset(work.parents[v])
        yield DAG.oriented_like(graph, parents.copy(), no_edges)
        if not untried:
            return
        start, kept = untried.pop()
        while len(trail) > kept:
            work.unorient(*trail.pop())
        choose(*reversed(edges[start]))
