"""The exercises of lessons 6 to 8, against brute force from the definitions."""

from itertools import combinations, count, product

import networkx as nx
from pytest import approx

from cdviz.exercises import generate
from tests import brute
from tests.design.games import answers, solve


def questions(kind, number=12):
    return (generate(kind, seed, 1 + seed % 3) for seed in range(number))


def dags_of(graph):
    return frozenset(brute.extensions(graph.directed, graph.undirected))


def known(arcs, nodes):
    return brute.common_arcs(brute.members(arcs, [{v} for v in nodes]))


def assert_accepts_the_best(question, works, price=len):
    sets = list(brute.subsets(question.graph.nodes))
    good = [nodes for nodes in sets if works(nodes)]
    least = min(map(price, good))
    for nodes in sets:
        assert question.check(nodes).correct == (nodes in good and price(nodes) == least)


def test_halving_clique():
    for question in questions("halving-clique", 2):
        graph = nx.Graph(question.graph.edges)

        def halves(nodes, graph=graph):
            if not all(graph.has_edge(*pair) for pair in combinations(nodes, 2)):
                return False
            pieces = nx.connected_components(graph.subgraph(set(graph) - nodes))
            return all(2 * len(piece) <= len(graph) for piece in pieces)

        assert_accepts_the_best(question, halves, price=lambda nodes: 0)


def test_be_the_adversary():
    for question in questions("be-the-adversary"):
        dags, node = dags_of(question.graph), question.facts["node"]
        value, groups = solve(dags), answers(dags, {node})
        for group in groups:
            parents = {a for a, b in brute.common_arcs(group) if b == node}
            is_worst = value(group)[1] == max(value(other)[1] for other in groups)
            assert question.check(parents).correct == is_worst


def test_safest_search_and_mean_cost():
    for question in questions("safest-search"):
        if len(question.graph.edges) < 10:
            assert question.solution == solve(dags := dags_of(question.graph))(dags)[1]
    for question in questions("mean-cost"):
        mean = solve(dags := dags_of(question.graph))(dags, question.facts["node"])[0]
        assert question.solution == approx(mean, abs=1e-3)


def test_fixed_plan():
    for question in questions("fixed-plan", 2):
        dags = dags_of(question.graph)
        assert_accepts_the_best(question, lambda s, d=dags: all(brute.verifies(x, s) for x in d))


def test_gaps_in_a_plan():
    for question in questions("gaps-in-a-plan"):
        plan, edges = question.facts["plan"], question.graph.edges
        cut = {(a, b) for a, b in edges for nodes in plan if (a in nodes) != (b in nodes)}
        assert question.check(set(edges) - cut).correct


def test_fewest_experiments():
    for question in questions("fewest-experiments"):
        edges = question.graph.undirected
        nodes = sorted({v for edge in edges for v in edge})

        def is_enough(size, edges=edges, nodes=nodes):
            codes = product(range(2**size), repeat=len(nodes))
            return any(all(c[nodes.index(a)] != c[nodes.index(b)] for a, b in edges) for c in codes)

        assert question.solution == next(filter(is_enough, count()))


def test_cheapest_proof_and_prove_a_part():
    for question in questions("cheapest-proof", 6):
        costs, arcs = question.facts["costs"], question.graph.edges
        assert_accepts_the_best(
            question, lambda s, a=arcs: brute.verifies(a, s), lambda s, c=costs: sum(map(c.get, s))
        )
    for question in questions("prove-a-part", 6):
        targets, arcs = set(question.facts["targets"]), question.graph.edges
        assert_accepts_the_best(question, lambda s, a=arcs, t=targets: t <= known(a, s))


def test_out_of_reach():
    for question in questions("out-of-reach"):
        dag = question.graph
        learned = known(dag.edges, set(dag.nodes) - question.facts["forbidden"])
        assert question.check(set(dag.edges) - learned).correct


def test_budget_of_one():
    for question in questions("budget-of-one", 6):
        dags = dags_of(question.graph)
        gains = {v: sum(len(known(dag, [v])) for dag in dags) for v in question.graph.nodes}
        assert set(question.solution) == {max(gains, key=gains.get)}


def test_the_priced_game_takes_no_luck():
    for question in questions("priced-game", 6):
        assert question.budget == solve(dags := dags_of(question.graph), question.costs)(dags)[1]
