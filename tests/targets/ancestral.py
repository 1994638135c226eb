"""Ancestral graphs by brute force, sharing no code with cdviz.

A graph on 0..n-1 is a frozenset of (a, b, "->") and (a, b, "<->"), the latter with a < b.
"""

from functools import cache
from itertools import combinations, product

from tests.brute import subsets


def ancestors(graph, nodes):
    found = set(nodes)
    while more := {a for a, b, kind in graph if kind == "->" and b in found} - found:
        found |= more
    return found


def is_ancestral(graph):
    return not any(
        b in ancestors(graph, [a]) or (kind == "<->" and a in ancestors(graph, [b]))
        for a, b, kind in graph
    )


@cache
def marks(graph):
    """The mark at b on the edge (a, b), for both orders of each edge."""
    found = {(a, b): "arrow" for a, b, _ in graph}
    return found | {(b, a): "tail" if kind == "->" else "arrow" for a, b, kind in graph}


def connected(graph, start, given):
    """Where walks lead on which every collider, and no other inner node, is given."""
    at = marks(graph)
    walks = [edge for edge in at if edge[0] == start]
    for a, b in walks:
        for edge in at:
            if edge[0] == b and edge not in walks:
                collides = at[a, b] == at[edge[1], b] == "arrow"
                if collides == (b in given):
                    walks.append(edge)
    return {b for _, b in walks}


def separations(graph, n, starts=None):
    found = set()
    for a in range(n - 1) if starts is None else starts:
        for given in subsets(set(range(n)) - {a}):
            apart = set(range(n)) - given - {a} - connected(graph, a, given)
            found |= {(a, b, frozenset(given)) for b in apart if starts or a < b}
    return frozenset(found)


def orientations(pairs):
    choices = [[(a, b, "->"), (b, a, "->"), (a, b, "<->")] for a, b in pairs]
    return map(frozenset, product(*choices))


@cache
def all_mags(n):
    """Each MAG with its separations."""
    found = {}
    for pairs in subsets(combinations(range(n), 2)):
        for graph in filter(is_ancestral, orientations(sorted(pairs))):
            model = separations(graph, n)
            if len({s[:2] for s in model}) + len(pairs) == n * (n - 1) // 2:
                found[graph] = model
    return found


def equivalents(graph, n, fixed=frozenset()):
    """Every MAG with the same separations that keeps the ``fixed`` edges."""
    pairs = sorted({(min(a, b), max(a, b)) for a, b, _ in graph - fixed})
    at = marks(graph)
    triples = [(a, b, c) for a, b in at for c in range(a) if (c, b) in at and (a, c) not in at]

    def colliders(other):
        heads = {(a, b) for a, b, _ in other} | {(b, a) for a, b, k in other if k == "<->"}
        return [(a, b) in heads and (c, b) in heads for a, b, c in triples]

    wanted, model = colliders(graph), separations(graph, n)
    alike = (g for rest in orientations(pairs) if colliders(g := rest | fixed) == wanted)
    return [other for other in alike if is_ancestral(other) and separations(other, n) == model]


def shared_marks(graphs):
    tables = [marks(graph) for graph in graphs]
    return {
        edge: mark if all(table[edge] == mark for table in tables) else "circle"
        for edge, mark in tables[0].items()
    }


def mag_by_definition(arcs, n, latents):
    dag, seen = frozenset((a, b, "->") for a, b in arcs), set(range(n)) - set(latents)
    edges = set()
    for a, b in combinations(sorted(seen), 2):
        if all(b in connected(dag, a, given) for given in subsets(seen - {a, b})):
            if a in ancestors(dag, [b]) or b in ancestors(dag, [a]):
                edges.add((a, b, "->") if a in ancestors(dag, [b]) else (b, a, "->"))
            else:
                edges.add((a, b, "<->"))
    return frozenset(edges)
