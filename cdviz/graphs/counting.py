"""Counting the DAGs that a graph stands for, exactly."""

from collections.abc import Iterable

from cdviz.graphs.chordal import (
    Links,
    clique_tree_ids,
    component_ids,
    find_clique_tree,
    linked_ids,
)
from cdviz.graphs.graph import PDAG, as_pdag
from cdviz.graphs.meek import meek_closure
from cdviz.graphs.orders import CliqueOrders
from cdviz.graphs.picking import CliquePicking


def count_dags(graph: PDAG) -> int:
    """How many DAGs keep the arrows of ``graph`` and add no v-structure.

    For an essential graph, interventional or not, that is the size of its class. A DAG leaves
    nothing open and counts 1: the size of its class is ``count_dags(essential_graph(dag))``.
    A graph that no DAG fits is refused.

    Clique-picking (Wienöbst, Bannach and Liśkiewicz 2021), near linear when cliques are small.
    Other known arrows are allowed, but cost time exponential in how many of them are tangled
    inside one clique (Sharma 2023); past a few seconds' work a `LimitError` says so.

    >>> count_dags(PDAG(undirected=[("a", "b"), ("b", "c"), ("a", "c")]))
    6
    >>> count_dags(PDAG(directed=[("a", "b")], undirected=[("b", "c"), ("a", "c")]))
    3
    """
    return picking_for(as_pdag(graph))[1].count


def count_orientations(links: Links, ids: Iterable[int]) -> int:
    """The orientations, with no cycle or v-structure, of the chordal graph among ``ids``."""
    return CliquePicking(clique_tree_ids(links, ids)).count


def picking_for(graph: PDAG) -> tuple[PDAG, CliquePicking]:
    """The closure of ``graph``, and the solved choices for its undirected edges."""
    ids = linked_ids(graph.undirected_ids)
    if _shares_parents(graph, ids) and (tree := find_clique_tree(graph.undirected_ids, ids)):
        return graph, CliquePicking(tree)
    graph = meek_closure(graph)
    parts = component_ids(graph.undirected_ids)
    links = {v: graph.adjacent_ids[v] & part for part in parts for v in part}
    has_arrows = any(ends != graph.undirected_ids[v] for v, ends in links.items())
    orders = CliqueOrders(graph) if has_arrows else None
    return graph, CliquePicking(clique_tree_ids(links, links), orders)


def _shares_parents(graph: PDAG, ids: list[int]) -> bool:
    """Whether the ends of each undirected edge have the same parents, so that no rule applies."""
    parents, undirected = graph.parent_ids, graph.undirected_ids
    groups: dict[frozenset[int], set[int]] = {}
    for v in ids:
        if parents[v]:
            groups.setdefault(parents[v], set()).add(v)
    return all(undirected[v] <= group for group in groups.values() for v in group)
