from itertools import pairwise
from math import prod

from cdviz.exercises import generate
from tests import brute
from tests.effects import definitions


def questions(kind, count=90):
    for seed in range(count):
        question = generate(kind, seed, 1 + seed % 3)
        facts = question.facts
        yield question, set(question.graph.directed), facts["treatment"], facts["outcome"]


def test_any_set_that_recovers_the_effect_is_right():
    for question, arcs, t, y in questions("adjustment-set", 30):
        nodes = question.graph.nodes
        for given in brute.subsets(set(nodes) - {t, y}):
            assert question.check(given).correct == definitions.is_valid(arcs, nodes, t, y, given)
        assert not question.check({t, *question.solution}).correct


def test_optimal_sets():
    for question, arcs, t, y in questions("optimal-adjustment"):
        assert question.solution == definitions.optimal_set(arcs, t, y)


def test_total_effects():
    for question, arcs, t, y in questions("total-effect"):
        weight, paths = question.facts["weights"].get, definitions.directed_paths(arcs, t, y)
        assert question.solution == sum(prod(map(weight, pairwise(path))) for path in paths)


def test_edits_that_matter():
    for question, arcs, t, y in questions("edits-that-matter"):
        for option in question.options:
            verb, a, _, b = option.split()
            edited = arcs - {(a, b)} | {"Add": {(a, b)}, "Flip": {(b, a)}, "Remove": set()}[verb]
            matters = definitions.optimal_set(edited, t, y) != definitions.optimal_set(arcs, t, y)
            assert brute.is_acyclic(edited) and matters == (option in question.solution)
