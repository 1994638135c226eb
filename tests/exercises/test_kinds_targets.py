"""The exercises of lesson 11 against brute force."""

from cdviz.exercises import generate
from tests.brute import subsets
from tests.targets.ancestral import ancestors, connected


def questions(kind):
    return (generate(kind, seed, 1 + seed % 3) for seed in range(60))


def arrows(graph):
    return frozenset((a, b, "->") for a, b in graph.directed)


def measured(graph):
    return {v for v in graph.nodes if v.islower()}


def inseparable(graph, a, b):
    return all(b in connected(arrows(graph), a, s) for s in subsets(measured(graph) - {a, b}))


def test_effective_targets():
    for question in questions("effective-targets"):
        graph = question.graph
        assert question.solution == {v for v in measured(graph) if inseparable(graph, "F", v)}


def test_every_invariance_set_is_accepted():
    for question in questions("invariance-set"):
        graph, node = question.graph, question.facts["node"]
        for given in subsets(measured(graph) - {node}):
            assert question.check(given).correct == (
                node not in connected(arrows(graph), "F", given)
            )


def test_mag_edge():
    for question in questions("mag-edge"):
        graph, (a, b) = question.graph, question.facts["pair"]
        above_a, above_b = (ancestors(arrows(graph), [v]) for v in (a, b))
        symbol = "→" if a in above_b else "←" if b in above_a else "↔"
        assert question.solution == (f"{a} {symbol} {b}" if inseparable(graph, a, b) else "No edge")


def test_the_table_decides_the_targets():
    for question in questions("read-the-entries"):
        (table,) = question.figures
        graph = arrows(question.facts["dag"]) | {("F", k, "->") for k in question.solution}
        cleared = set()
        for names, *cells in table.rows:
            subset = set(names.split(", "))
            for v, cell in zip(table.header[1:], cells, strict=True):
                assert (cell == "0") == (
                    v in subset and v not in connected(graph, "F", subset - {v})
                )
                cleared |= {v} if cell == "0" else set()
        assert question.solution == set(question.graph.nodes) - cleared
