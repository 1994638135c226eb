import math
import random
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import cdviz as cd
from cdviz.design.verification import UnverifiableError, verifying_family
from tests import brute

FORK = cd.DAG([("hub", "a"), ("hub", "b")])


def orients(arcs, interventions, wanted):
    return set(wanted) <= brute.common_arcs(brute.members(arcs, interventions))


def small_dags():
    yield from (cd.DAG(arcs, range(4)) for arcs in brute.all_dags(4))
    for seed in range(40):
        yield cd.families.chordal(6, 3, seed=seed)
        yield cd.families.gnp_tree(7, 0, seed=seed) if seed % 4 else cd.families.tree(7, seed=seed)


def test_cheapest_sets_against_every_subset():
    rng = random.Random(0)
    for dag in small_dags():
        arcs = dag.directed
        if len(arcs) > 9:
            continue
        assert cd.verification_number(dag) == brute.verification_number(arcs)
        edges = rng.choice([None, [arc for arc in arcs if rng.random() < 0.5]])
        wanted = arcs if edges is None else edges
        enough = [s for s in brute.subsets(dag.nodes) if orients(arcs, [{v} for v in s], wanted)]
        chosen = cd.verifying_set(dag, edges=edges)
        assert chosen in enough
        assert len(chosen) == len(enough[0])

        costs = {v: rng.choice([0, 1, 2, 2.5, 7, math.inf]) for v in dag.nodes}
        best = min((sum(costs[v] for v in s), len(s)) for s in enough)
        if best[0] == math.inf:
            with pytest.raises(UnverifiableError) as refusal:
                cd.verifying_set(dag, costs, edges)
            allowed = [{v} for v in dag.nodes if costs[v] < math.inf]
            assert not orients(arcs, allowed, [refusal.value.edge])
        else:
            chosen = cd.verifying_set(dag, costs, edges)
            assert chosen in enough
            assert (sum(costs[v] for v in chosen), len(chosen)) == best


def test_subset_verification_on_deeper_graphs_against_single_interventions():
    rng = random.Random(1)
    for seed in range(60):
        dag = cd.families.gnp_tree(10, 0.05, seed=seed)
        edges = rng.sample(dag.directed, 4)
        costs = {v: rng.randint(1, 9) for v in dag.nodes}
        gains = {v: set(cd.essential_graph(dag, [{v}]).directed) for v in dag.nodes}
        best = min(
            sum(costs[v] for v in nodes)
            for nodes in brute.subsets(dag.nodes)
            if all(any(arc in gains[v] for v in nodes) for arc in edges)
        )
        assert sum(costs[v] for v in cd.verifying_set(dag, costs, edges)) == best


def test_interventions_verify_exactly_when_no_covered_edge_is_uncut():
    rng = random.Random(2)
    for arcs in brute.all_dags(4):
        family = [set(rng.sample(range(4), rng.randint(1, 3))) for _ in range(2)]
        uncut = cd.uncut_covered_edges(cd.DAG(arcs, range(4)), family)
        assert (not uncut) == orients(arcs, family, arcs)


def test_bounded_interventions_are_within_one_of_the_lower_bound():
    rng = random.Random(3)
    for seed in range(150):
        dag, size = cd.families.gnp_tree(20, 0.04, seed=seed), 1 + seed % 4
        edges = rng.sample(dag.directed, 12) if seed % 3 else None
        family = verifying_family(dag, size, edges=edges)
        assert max(map(len, family)) <= size
        assert set(edges or dag.directed) <= set(cd.essential_graph(dag, family).directed)
        assert len(family) <= math.ceil(cd.verification_number(dag, edges=edges) / size) + 1


def test_a_long_path_needs_no_recursion():
    dag = cd.DAG(nx.path_graph(5000).edges)
    costs = {v: abs(v - 1200) + 1 for v in dag.nodes}
    assert cd.verifying_set(dag, costs, dag.edges[3000:]) == {1200}
    assert cd.verification_number(dag.to_networkx()) == 1


@pytest.mark.parametrize(
    "dear", [3, 2.5, Fraction(7, 3), Decimal("2.1"), np.int64(3), np.float32(3), 10**400, None]
)
def test_any_kind_of_number_is_a_cost(dear):
    assert cd.verifying_set(FORK, {"hub": dear}) == {"a", "b"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"costs": {"a": -1}}, "cost of a"),
        ({"costs": {"a": math.nan}}, "cost of a"),
        ({"costs": {"a": "2"}}, "cost of a"),
        ({"costs": {"c": 1}}, "no node 'c'"),
        ({"costs": [1, 2, 3]}, "map nodes to numbers"),
        ({"costs": {"hub": math.inf, "b": None}}, "hub → b"),
        ({"edges": [("a", "b")]}, "no edge between a and b"),
        ({"edges": ("hub", "a")}, "pair of nodes"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(cd.CdvizError, match=words):
        cd.verifying_set(FORK, **options)
