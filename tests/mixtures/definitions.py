"""Mixtures by brute force from the definitions, on networkx. A mixture is a list of arc lists."""

import random
from itertools import combinations

import networkx as nx

from tests.brute import subsets


def random_components(seed, n, count, density):
    """Odd seeds make components that differ in a few arrows only, so that few nodes vary."""
    rng = random.Random(seed)

    def dag():
        return [arc for arc in combinations(rng.sample(range(n), n), 2) if rng.random() < density]

    if seed % 2 == 0:
        return [dag() for _ in range(count)]
    base, components = dag(), []
    changing = rng.sample(range(n), 2)
    for _ in range(count):
        graph = digraph(range(n), [arc for arc in base if arc[1] not in changing])
        for head in changing:
            for tail in rng.sample(range(n), 2):
                if not nx.has_path(graph, head, tail):
                    graph.add_edge(tail, head)
        components.append(list(graph.edges))
    return components


def digraph(nodes, arcs):
    graph = nx.DiGraph(list(arcs))
    graph.add_nodes_from(nodes)
    return graph


def dependents(nodes, components, source, do=()):
    cut = [[arc for arc in arcs if arc[1] not in do] for arcs in components]
    return set().union(*(nx.descendants(digraph(nodes, arcs), source) for arcs in cut))


def ancestors(nodes, components, node):
    return {v for v in nodes if node in dependents(nodes, components, v)}


def separation_test(nodes, components, do=()):
    graph = nx.DiGraph()
    for k, arcs in enumerate(components):
        graph.add_nodes_from((k, v) for v in nodes)
        graph.add_edges_from(((k, a), (k, b)) for a, b in arcs if b not in do)
        for v in set(nodes) - set(do):
            if len({frozenset(a for a, b in other if b == v) for other in components}) > 1:
                graph.add_edge("hidden", (k, v))

    def copies(some):
        return {(k, v) for k in range(len(components)) for v in some}

    return lambda a, b, given: nx.is_d_separator(graph, copies([a]), copies([b]), copies(given))


def emergent_pairs(nodes, components):
    separated = separation_test(nodes, components)
    joined = {frozenset(arc) for arcs in components for arc in arcs}
    return [
        (a, b)
        for a, b in combinations(nodes, 2)
        if {a, b} not in joined
        and not any(separated(a, b, given) for given in subsets(set(nodes) - {a, b}))
    ]


def smallest_breaking_sets(nodes, components, node):
    above = ancestors(nodes, components, node)
    graph = digraph(above, [(a, b) for a in above for b in dependents(nodes, components, a)])
    for size in range(len(above) + 1):
        found = [
            set(chosen)
            for chosen in combinations(above, size)
            if nx.is_directed_acyclic_graph(graph.subgraph(above - set(chosen)))
        ]
        if found:
            return found
    raise AssertionError
