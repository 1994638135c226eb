"""Whatever is written is read back as the same graph."""

from itertools import combinations
from random import Random

import networkx as nx
import pytest

import cdviz as cd
from cdviz.formats import FormatError, graph_text, parse_graph
from cdviz.graphs.mixed import MARKS, MixedGraph

FILES = ["g.dagitty", "g.dot", "g.graphml", "g.txt", "g.csv", "g.csv.gz"]
PIECES = [
    *" \t\n\r\"'\\,;:|#%@=+-<>&{}[]()/*.\0\x0b\x85\xa0\u2028\ufeff\ud800",
    *["->", "-->", "o-o", "--", "//", "/*", "%20", "\\n", "\\N", "\\u0041", "&amp;", "]]>", "1. "],
    *["a", "B", "o", "0", "1", "007", "1e3", "NA", "é", "e\u0301", "β", "温度", "🙂", "हिन्दी", ""],
    *["node", "Node", "edge", "graph", "dag {", "bb", "from", "to", "Graph Edges:", "<!ENTITY"],
]


def awkward_graph(seed):
    rng = Random(seed)
    names = list(dict.fromkeys("".join(rng.choices(PIECES, k=rng.randint(1, 3))) for _ in range(5)))
    pairs = [pair for pair in combinations(names, 2) if rng.random() < 0.4]
    extras = {
        "positions": {v: (rng.uniform(-9, 9), rng.uniform(-1e-7, 1e-7)) for v in names[:2]},
        "roles": {names[0]: {"latent"}, names[-1]: {"exposure", "outcome", "instrument"}},
    }
    if seed % 3 == 0:
        return cd.DAG(pairs, names)
    if seed % 3 == 1:
        return cd.PDAG(pairs[::2], pairs[1::2], names, **extras)
    marked = [(a, b, *sorted(rng.choices(MARKS, k=2), key=MARKS.index)) for a, b in pairs]
    return MixedGraph(marked, names, bidirected=[names[:2]], **extras)


@pytest.mark.parametrize("filename", FILES)
def test_awkward_names_marks_positions_and_roles_survive(filename, tmp_path):
    for seed in range(45 if "dot" in filename else 150):
        graph = awkward_graph(seed)
        again = cd.read_graph(cd.write_graph(graph, tmp_path / filename, overwrite=True))
        assert again == graph, seed
        if filename == "g.txt":
            assert again.roles == {v: r for v, r in graph.roles.items() if r == {"latent"}}
        else:
            assert (again.positions, again.roles) == (graph.positions, graph.roles), seed


@pytest.mark.parametrize("format", ["text", "dagitty", "graphml", "tetrad", "csv"])
def test_written_text_is_recognised_without_a_file_name(format):
    for seed in range(150, 300):
        graph = awkward_graph(seed)
        assert parse_graph(graph_text(graph, format)) == graph, seed


@pytest.mark.parametrize("filename", FILES)
@pytest.mark.parametrize(
    "graph",
    [cd.DAG(), cd.DAG(nodes=["a"]), cd.DAG(nodes="01"), cd.DAG([("0", "1"), ("0", "2")])],
    ids=repr,
)
def test_smallest_graphs_survive(graph, filename, tmp_path):
    assert cd.read_graph(cd.write_graph(graph, tmp_path / filename)) == graph


def test_networkx_reads_our_graphml(tmp_path):
    graph = cd.PDAG([("a", "b")], [("b", "c")], ["d"])
    theirs = nx.read_graphml(cd.write_graph(graph, tmp_path / "g.graphml"))
    assert (set(theirs), set(theirs.edges())) == (set("abcd"), {*map(tuple, ["ab", "bc", "cb"])})


def test_no_csv_cell_is_a_formula():
    text = graph_text(cd.PDAG([("=1+1", "@a")], [("-b", "c;=2")]), "csv")
    cells = text.replace(";", ",").replace("\n", ",").split(",")
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_other_content_is_not_overwritten(tmp_path):
    path = cd.write_graph(cd.DAG([("a", "b")]), tmp_path / "g.dot")
    cd.write_graph(cd.DAG([("a", "b")]), path)
    with pytest.raises(cd.CdvizError, match="already exists"):
        cd.write_graph(cd.DAG([("b", "a")]), path)
    assert cd.read_graph(path).edges == (("a", "b"),)
    assert list(tmp_path.iterdir()) == [path]


def test_writing_refusals(tmp_path):
    with pytest.raises(FormatError, match="one name: 1"):
        graph_text(cd.DAG([(1, "1")]))
    with pytest.raises(FormatError, match="but not 'bif'"):
        cd.write_graph(cd.DAG(), tmp_path / "g.bif")
    with pytest.raises(FormatError, match="does not say which format"):
        cd.write_graph(cd.DAG(), tmp_path / "g")
    with pytest.raises(cd.CdvizError, match="Cannot write"):
        cd.write_graph(cd.DAG(), tmp_path / "missing" / "g.dot")
    assert not list(tmp_path.iterdir())
