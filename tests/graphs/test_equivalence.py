"""Markov equivalence, covered edges and distances."""

import random
from itertools import combinations, product

import pytest

import cdviz as cd
from tests import brute


def test_equivalence_and_its_reason():
    rng = random.Random(0)
    for arcs in brute.all_dags(4):
        flipped = frozenset(arc[:: rng.choice((1, -1))] for arc in arcs)
        for other in filter(brute.is_acyclic, (flipped, rng.choice(brute.all_dags(4)))):
            dags = cd.DAG(arcs, range(4)), cd.DAG(other, range(4))
            assert cd.markov_equivalent(*dags) == (other in brute.members(arcs))
            if difference := cd.why_not_equivalent(*dags):
                a, *middle, b = difference.nodes
                if difference.kind == "edge":
                    has = [(a, b) in dag or (b, a) in dag for dag in (arcs, other)]
                else:
                    shape = (frozenset((a, b)), *middle)
                    has = [shape in brute.v_structures(dag) for dag in (arcs, other)]
                assert has == [difference.in_first, not difference.in_first]


def test_an_edge_is_covered_exactly_when_reversing_it_keeps_the_class():
    for arcs in [*brute.all_dags(4), *(brute.random_dag(6, 0.5, seed) for seed in range(30))]:
        dag = cd.DAG(arcs)
        for a, b in arcs:
            flipped = arcs - {(a, b)} | {(b, a)}
            obstacle = cd.why_not_covered(dag, b, a)
            assert ((a, b) in cd.covered_edges(dag)) == (flipped in brute.members(arcs))
            if flipped in brute.members(arcs):
                assert obstacle is None
                assert cd.reverse_covered(dag, a, b) == cd.DAG(flipped)
                continue
            before, after, w = (
                brute.v_structures(arcs),
                brute.v_structures(flipped),
                obstacle.witness,
            )
            assert set(obstacle.pattern) <= arcs
            assert {
                "cycle": not brute.is_acyclic(flipped),
                "new v-structure": (frozenset((w, b)), a) in after - before,
                "lost v-structure": (frozenset((w, a)), b) in before - after,
            }[obstacle.kind]
            with pytest.raises(cd.GraphError, match=f"Reversing {a} → {b}"):
                cd.reverse_covered(dag, a, b)


def test_exactly_the_185_essential_graphs_on_four_nodes_are_recognised():
    found = set()
    for marks in product((0, 1, -1, 2), repeat=6):
        pairs = list(zip(combinations(range(4), 2), marks, strict=True))
        directed = frozenset(pair[::mark] for pair, mark in pairs if mark in (1, -1))
        undirected = [pair for pair, mark in pairs if mark == 2]
        if brute.is_acyclic(directed) and cd.is_essential(cd.PDAG(directed, undirected)):
            found.add(frozenset(brute.extensions(directed, undirected)))
            assert directed == brute.common_arcs(
                brute.members(next(iter(brute.extensions(directed, undirected))))
            )
    assert found == {frozenset(brute.members(arcs)) for arcs in brute.all_dags(4)}
    assert len(found) == 185


def test_distance_counts_each_differing_pair_once():
    rng = random.Random(2)
    for _ in range(100):
        first, second = rng.sample(brute.all_dags(4), 2)
        expected = len(set(map(frozenset, first ^ second)))
        dags = cd.DAG(first, range(4)), cd.DAG(second, range(4))
        assert cd.structural_hamming_distance(*dags) == expected


@pytest.mark.parametrize("compare", [cd.markov_equivalent, cd.structural_hamming_distance])
def test_different_nodes_are_refused(compare):
    with pytest.raises(cd.GraphError, match="'b' and 'c'"):
        compare(cd.DAG([("a", "b")]), cd.DAG([("a", "c")]))


def test_a_missing_edge_is_refused():
    with pytest.raises(cd.GraphError, match="no edge between a and c"):
        cd.why_not_covered(cd.DAG([("a", "b"), ("b", "c")]), "a", "c")
