from itertools import combinations
from math import inf
from random import Random
from statistics import fmean

from pytest import approx

import cdviz as cd
from cdviz.design import Rules, benchmark, plan_ahead, separating_system, spend_budget
from tests import brute
from tests.design.games import ceil_lg, clique, members, mixed_dags, path, small_dags, widest_clique


def cuts_all(family, edges):
    return all(any((a in nodes) != (b in nodes) for nodes in family) for a, b in edges)


def test_a_single_node_plan_is_a_cheapest_vertex_cover():
    for seed, dag in enumerate(mixed_dags(120, largest=8)):
        graph, rng = cd.essential_graph(dag), Random(seed)
        costs = {v: rng.choice([0, 0.1, 0.2, 0.3, 1, 4, inf]) for v in dag.nodes}
        for prices in (None, costs):
            price = Rules(costs=prices or {}).cost
            edges = [e for e in graph.undirected if min(price([e[0]]), price([e[1]])) < inf]
            covers = (s for s in brute.subsets(dag.nodes) if all(s & set(e) for e in edges))
            plan = plan_ahead(graph, costs=prices)
            assert cuts_all(plan.interventions, edges)
            assert price(plan.nodes) == approx(min(map(price, covers)))


def test_a_plan_identifies_every_member_and_no_part_of_it_does():
    for dag in small_dags(40):
        nodes = plan_ahead(dag).nodes
        assert all(brute.verifies(member, nodes) for member in members(dag))
        for v in nodes:
            assert not all(brute.verifies(member, nodes - {v}) for member in members(dag))


def test_known_plans():
    assert len(plan_ahead(path(9)).interventions) == 4
    assert len(plan_ahead(clique(9)).interventions) == 8
    assert plan_ahead(cd.DAG([(0, 1), (2, 1)])).interventions == ()


def test_plans_with_larger_interventions():
    for dag in mixed_dags(90):
        graph = cd.essential_graph(dag)
        plan, cover = plan_ahead(graph, max_size=None), len(plan_ahead(graph).nodes)
        assert cuts_all(plan.interventions, graph.undirected)
        assert len(plan.interventions) == ceil_lg(widest_clique(graph))
        for k in (2, 3, 7):
            family = plan_ahead(graph, max_size=k).interventions
            assert cuts_all(family, graph.undirected)
            assert all(len(nodes) <= k for nodes in family)
            assert len(family) <= min(cover, max(2, -(-cover // k)) * (ceil_lg(k) + 1))


def test_separating_systems():
    for q in range(50):
        for k in range(1, 30):
            sets = separating_system(range(q), k)
            labels = {tuple(i in items for items in sets) for i in range(q)}
            assert len(labels) == q
            assert all(map(any, labels))
            assert all(len(items) <= k for items in sets)
            assert len(sets) <= max(2, -(-q // k)) * (ceil_lg(k) + 1)


def oriented(arcs, nodes):
    before, after = brute.members(arcs), brute.members(arcs, [{v} for v in nodes])
    return len(brute.common_arcs(after) - brute.common_arcs(before))


def test_a_budget_is_spent_greedily_and_within_the_bound_of_the_optimum():
    for dag in small_dags(30, most_edges=7):

        def gain(nodes, dag=dag):
            return fmean(oriented(member, nodes) for member in members(dag))

        plan = spend_budget(dag, 2)
        assert plan.exact
        assert plan.gain == approx(gain(plan.nodes))
        assert sum(plan.gains[:1]) == approx(max(gain([v]) for v in dag.nodes))
        assert plan.gain >= 0.75 * max(map(gain, combinations(dag.nodes, 2))) - 1e-9


def test_the_benchmark_of_a_budget_counts_what_its_interventions_orient():
    for seed, dag in enumerate(mixed_dags(90)):
        targets = set(dag.nodes[seed % 3 :])
        rules = Rules(max_size=1 + seed % 2, targets=targets, budget=2)
        best = benchmark(dag, rules)
        before, after = cd.essential_graph(dag), cd.essential_graph(dag, best.interventions)
        assert best.value == len(rules.open_edges(before)) - len(rules.open_edges(after))


def test_a_large_class_is_sampled_reproducibly():
    graph = cd.essential_graph(cd.families.chordal(200))
    plan = spend_budget(graph, 5, seed=1)
    assert (plan.exact, len(plan.nodes)) == (False, 5)
    assert plan == spend_budget(graph, 5, seed=1)


def test_one_dear_node_beats_cheap_scraps():
    graph = cd.PDAG(undirected=[("a", "b"), *(("hub", leaf) for leaf in range(6))])
    costs = {"a": 0.1, "b": 0.1, "hub": 5, **dict.fromkeys(range(6))}
    assert spend_budget(graph, 5, costs).nodes == ("hub",)
