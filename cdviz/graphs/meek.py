"""Closing a graph under the Meek rules, with the trace of what fired and why."""

from collections.abc import Iterable

from cdviz.errors import GraphError
from cdviz.graphs.extension import consistent_extension
from cdviz.graphs.graph import PDAG, as_pdag
from cdviz.graphs.names import Edge
from cdviz.graphs.rules import MeekStep, Orientation


def meek_steps(graph: PDAG) -> tuple[MeekStep, ...]:
    """Each firing of a Meek rule on ``graph``, in a fixed order (Meek 1995).

    A graph that no DAG fits is refused. Each arrow is examined once, against its neighbourhood.

    >>> meek_steps(PDAG(directed=[("a", "b")], undirected=[("b", "c")]))
    (MeekStep(rule='R1', arc=('b', 'c'), witnesses=('a',)),)
    """
    return _close(as_pdag(graph))[1]


def meek_closure(graph: PDAG) -> PDAG:
    """``graph`` with every arrow on which all its consistent extensions agree (Meek 1995).

    Refuses and costs the same as `meek_steps`.

    >>> meek_closure(PDAG(directed=[("a", "b")], undirected=[("b", "c")])).directed
    (('a', 'b'), ('b', 'c'))
    """
    return _close(as_pdag(graph))[0].graph()


def orient(graph: PDAG, arcs: Iterable[Edge]) -> PDAG:
    """``graph`` with these undirected edges made arrows. No rule fires and no DAG need fit.

    Costs O(n), plus the degrees of the ends.

    >>> orient(PDAG(undirected=[("a", "b"), ("b", "c")]), [("b", "a")])
    PDAG(directed=[('b', 'a')], undirected=[('b', 'c')])
    """
    parents, undirected = list(graph.parent_ids), list(graph.undirected_ids)
    for tail, head in arcs:
        a, b = graph.id_of(tail), graph.id_of(head)
        if a not in undirected[b] and a not in parents[b]:
            raise GraphError(f"There is no undirected edge {graph.spell(tail, head, mark='—')}.")
        parents[b] |= {a}
        undirected[a] -= {b}
        undirected[b] -= {a}
    return PDAG.oriented_like(graph, parents, undirected)


def _close(graph: PDAG) -> tuple[Orientation, tuple[MeekStep, ...]]:
    consistent_extension(graph)
    work = Orientation(graph)
    arcs = [(a, b) for b, tails in enumerate(graph.parent_ids) for a in tails]
    return work, tuple(work.propagate(arcs))
