"""One way out for every format."""

import gzip
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

from cdviz.errors import listing
from cdviz.formats.arrows import write_dagitty, write_text
from cdviz.formats.detection import suffix_format
from cdviz.formats.dot import write_dot
from cdviz.formats.draft import Graph
from cdviz.formats.edge_lists import write_csv
from cdviz.formats.files import FilePath, as_path, write_files
from cdviz.formats.networkx_files import write_graphml
from cdviz.formats.refusals import FormatError
from cdviz.formats.tetrad import write_tetrad
from cdviz.graphs.graph import as_pdag
from cdviz.graphs.mixed import MixedGraph

WRITERS: Mapping[str, Callable[[Graph], str]] = {
    "dagitty": write_dagitty,
    "dot": write_dot,
    "graphml": write_graphml,
    "tetrad": write_tetrad,
    "csv": write_csv,
    "text": write_text,
}


def graph_text(graph: Graph, format: str = "text") -> str:
    """``graph`` as "text", "dagitty", "dot", "graphml", "tetrad" or "csv". Costs O(n + m).

    `parse_graph` gives the same graph back, with every name as text.

    >>> from cdviz import PDAG
    >>> print(graph_text(PDAG([("a", "b")], [("b", "blood pressure")])), end="")
    a -> b
    b -- "blood pressure"
    """
    graph = graph if isinstance(graph, MixedGraph) else as_pdag(graph)
    if (name := str(format).lower()) not in WRITERS:
        raise FormatError(f"cdviz writes {listing(WRITERS)}, but not {format!r}.")
    if alike := [text for text, uses in Counter(map(str, graph.nodes)).items() if uses > 1]:
        raise FormatError(f"Different nodes would be written as one name: {listing(alike)}.")
    return WRITERS[name](graph)


def write_graph(
    graph: Graph, path: FilePath, format: str | None = None, *, overwrite: bool = False
) -> Path:
    """Write ``graph`` to a file that `read_graph` reads back, and return its path.

    Unless ``format`` is given, as for `graph_text`, the name decides: ``.dagitty``, ``.dot``,
    ``.graphml``, ``.csv``, or ``.txt`` for Tetrad text. A further ``.gz`` compresses it. A file
    with other content is replaced only with ``overwrite``. Costs O(n + m).

    >>> import tempfile, cdviz as cd
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     cd.read_graph(write_graph(cd.DAG([("a", "b")]), f"{folder}/chain.dot"))
    DAG([('a', 'b')])
    """
    path = as_path(path)
    filename = path.name.lower()
    is_txt = filename.removesuffix(".gz").endswith(".txt")
    format = format or suffix_format(filename.removesuffix(".gz").removesuffix(".txt"))
    if not (format or is_txt):
        raise FormatError(
            f"The name {path.name!r} does not say which format to write. End it in .dagitty, "
            ".dot, .graphml, .csv or .txt (Tetrad), or name the format. For a picture, use "
            "cd.save_figure."
        )
    content = graph_text(graph, format or "tetrad").encode()
    write_files(
        {path: gzip.compress(content, mtime=0) if filename.endswith(".gz") else content}, overwrite
    )
    return path
