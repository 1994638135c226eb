from cdviz.exercises import generate
from tests.brute import subsets
from tests.mixtures import definitions


def questions(kind):
    return (generate(kind, seed, 1 + seed % 3) for seed in range(60))


def accepted(question):
    return [set(some) for some in subsets(question.graph.nodes) if question.check(set(some))]


def test_ancestors():
    for q in questions("mixture-ancestors"):
        truth = definitions.ancestors(q.graph.nodes, q.facts["components"], q.facts["target"])
        assert q.solution == truth


def test_emergent_pairs():
    for q in questions("emergent-pairs"):
        truth = definitions.emergent_pairs(q.facts["nodes"], q.facts["components"])
        assert q.solution == {f"{a} and {b}" for a, b in truth}


def test_exactly_the_smallest_cuts_are_accepted():
    for q in questions("cut-the-detours"):
        nodes, (components, source, target) = q.graph.nodes, q.facts.values()
        cuts = [
            set(do)
            for do in subsets(nodes)
            if source in do and target not in do
            if target not in definitions.dependents(nodes, components, source, do)
        ]
        assert accepted(q) == [do for do in cuts if len(do) == min(map(len, cuts))]


def test_exactly_the_smallest_breaking_sets_are_accepted():
    for q in questions("breaking-set"):
        truth = definitions.smallest_breaking_sets(q.graph.nodes, *q.facts.values())
        assert sorted(map(sorted, accepted(q))) == sorted(map(sorted, truth))
