from itertools import combinations

import networkx as nx
import pytest

import cdviz as cd
from cdviz.graphs.chordal import mcs_order


def test_components_and_clique_trees_agree_with_networkx():
    for seed in range(300):
        graph = nx.gnp_random_graph(8, (0.15, 0.3, 0.8)[seed % 3], seed=seed)
        pieces = {frozenset(piece) for piece in nx.connected_components(graph) if len(piece) > 1}
        assert set(map(frozenset, cd.chain_components(graph))) == pieces
        if not nx.is_chordal(graph):
            with pytest.raises(cd.GraphError, match="no chord"):
                cd.clique_tree(graph)
            continue
        tree = cd.clique_tree(graph)
        cliques = [sorted(clique) for clique in nx.find_cliques(graph) if len(clique) > 1]
        assert sorted(map(sorted, cd.maximal_cliques(graph))) == sorted(cliques)
        assert len(tree.edges) == len(cliques) - len(pieces)
        for i, j in tree.edges:
            assert tree.separators[j] == tree.cliques[i] & tree.cliques[j]
        for v in frozenset().union(*pieces):
            holders = sum(v in clique for clique in tree.cliques)
            assert sum(v in separator for separator in tree.separators) == holders - 1


def test_earlier_neighbours_form_a_clique_whichever_clique_starts():
    graph = cd.skeleton(cd.families.chordal(30))
    links = graph.undirected_ids
    for clique in cd.maximal_cliques(graph):
        first = sorted(clique, reverse=True)
        order = mcs_order(links, range(30), first)
        assert order[: len(first)] == first
        assert sorted(order) == list(range(30))
        for i, v in enumerate(order):
            assert all(a in links[b] for a, b in combinations(links[v] & set(order[:i]), 2))
