import pytest

import cdviz as cd
from cdviz.formats import dot
from cdviz.formats.reading import parse_graph

AWKWARD = """digraph first {
  rankdir =
    LR
  edge [dir=none color=red
    penwidth=2]
  a -> b c -> d
  edge [dir=forward]
  subgraph
    cluster { e -> f g }
  "h" +
    "i" -> j:port
  k [pos="1,2"] // l -> m
  { n o } -> p; q
}
graph second { x -- y y -- z }
"""


@pytest.fixture(autouse=True)
def cut_wherever_possible(monkeypatch):
    monkeypatch.setattr(dot, "_BATCH_WORDS", 0)


def test_cuts_change_neither_statements_nor_defaults():
    arcs = [("e", "f"), ("hi", "j"), ("n", "p"), ("o", "p")]
    graph = parse_graph(AWKWARD, model=1)
    assert graph == cd.PDAG(arcs, [("a", "b"), ("c", "d")], ["g", "k", "q"])
    assert graph.positions == {"k": (1, -2)}
    assert parse_graph(AWKWARD, model=2) == cd.PDAG(undirected=[("x", "y"), ("y", "z")])


def test_a_fault_after_a_cut_names_its_own_line():
    with pytest.raises(cd.CdvizError, match=r"^Line 4: this is not valid DOT"):
        parse_graph("digraph {\na -> b\nc -> d\ne -> ! f\ng -> h\n}")
