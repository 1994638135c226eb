"""Graphviz DOT, parsed by pydot. What the edges mean depends on defaults, in the order given."""

from __future__ import annotations

import re
import warnings
from collections.abc import Mapping
from typing import Any

from cdviz.errors import LimitError
from cdviz.formats.draft import Draft, Graph, Options, marked_edges
from cdviz.formats.refusals import FormatError, choose_model, excerpt, line_at
from cdviz.formats.spelling import DIRECTED, QUOTED, UNDIRECTED, Marks, point, quote, unquote
from cdviz.graphs.mixed import ARROW, CIRCLE, TAIL

HEADER = r'^[ \t]*(?:strict\s++)?(?:di)?graph(?:\s++(?:[\w.]++|"[^"\n]*+"))?\s*+\{'
MOST_WORDS = 200_000
"""pydot reads a subgraph twice, so each level of braces doubles what its words count for."""

_TOKEN = re.compile(
    rf"{QUOTED}|(?P<comment>(?://|#)[^\n]*+|/\*[\s\S]*?(?:\*/|\Z))|->|--|[{{}}\"]"
    r"|<(?:[^<>]++|<[^<>]*+>)*>?|[\w.]++|[^\s;,=\[\]]"
)
_ID = re.compile(rf"{QUOTED}|<.*>|[^:]*", re.DOTALL)
_SHAPE_MARKS = {"none": TAIL, "odot": CIRCLE, "dot": CIRCLE}
_SHAPES = {TAIL: "none", ARROW: "normal", CIRCLE: "odot"}


def read_dot(text: str, options: Options) -> Draft:
    from pyparsing import ParseBaseException

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pydot calls names that pyparsing has deprecated
        from pydot.dot_parser import GraphParser

    if header := re.search(HEADER, text, re.IGNORECASE | re.MULTILINE):
        title = text[: header.start()]
        if title.count("/*") == title.count("*/"):
            text = "\n" * title.count("\n") + text[header.start() :]
    starts = _survey(text)
    try:
        # pydot's own entry point prints its errors, and ignores whatever follows the graph.
        graphs = GraphParser.parser.parse_string(text, parse_all=True)
    except ParseBaseException as error:
        found = excerpt(error.line[error.column - 1 :].strip() or error.line)
        raise FormatError(
            f"this is not valid DOT at {found}. Check the brackets, and put a name with spaces "
            "or signs in double quotes.",
            error.lineno,
        ) from None
    except (TypeError, AssertionError) as error:  # an attribute named like a pydot parameter
        raise FormatError(f"pydot cannot read this graph: {error}.", 1) from None
    graph = choose_model(list(graphs), options.model, starts)
    walk = _Walk(graph.get_type() == "digraph")
    walk.visit(graph.obj_dict, {}, {})
    return walk.finish()


def _survey(text: str) -> list[int]:
    """The lines where graphs start. Refuses what pydot would misread or take too long over."""
    starts: list[int] = []
    depth = words = counted = 0
    operator, line = "->", 1
    for match in _TOKEN.finditer(text):
        token = match[0].lower()
        if match["comment"]:
            continue
        depth = max(0, depth + (token == "{") - (token == "}"))
        words += 1 << max(0, depth - 1)
        if words > MOST_WORDS:
            raise LimitError(
                f"Line {line_at(text, match.start())}: the DOT text is past the limit of "
                f"{MOST_WORDS:,} words, where each level of nested braces counts double. "
                "GraphML, CSV and dagitty hold larger graphs."
            )
        if not depth and token in ("graph", "digraph"):
            line += text.count("\n", counted, match.start())
            counted, operator = match.start(), "->" if token == "digraph" else "--"
            starts.append(line)
        elif token == '"':
            raise FormatError("a quotation mark is never closed.", line_at(text, match.start()))
        elif token in ("->", "--") and token != operator:
            raise FormatError(
                "DOT has -> in a digraph and -- in a graph. To mix them, write a digraph with "
                "a -> b [dir=none] for an undirected edge.",
                line_at(text, match.start()),
            )
    return starts


class _Walk:
    def __init__(self, is_directed: bool) -> None:
        self._direction = "forward" if is_directed else "none"
        self._draft = Draft()
        self._nodes: dict[str, dict[str, str]] = {}

    def visit(
        self, graph: Mapping[str, Any], node_style: dict[str, str], edge_style: dict[str, str]
    ) -> list[str]:
        """Read the statements of a graph or subgraph in order, and return its nodes."""
        styles = {"node": dict(node_style), "edge": dict(edge_style), "graph": {}}
        statements = [
            (item["sequence"], kind, item)
            for kind in ("nodes", "edges", "subgraphs")
            for items in graph[kind].values()
            for item in items
        ]
        members: list[str] = []
        for _, kind, item in sorted(statements, key=lambda statement: statement[0]):
            own = {key: unquote(str(value)) for key, value in item["attributes"].items()}
            if kind == "subgraphs":
                members += self._nodes_of(item, styles)
            elif kind == "edges":
                tails, heads = (self._nodes_of(end, styles) for end in item["points"])
                members += tails + heads
                self._draft.make_room(len(tails) * len(heads), None)
                if marks := self._marks({**styles["edge"], **own}):
                    for a in tails:
                        for b in heads:
                            self._draft.add_edge(a, b, marks)
            elif item["name"].lower() in styles:
                styles[item["name"].lower()].update(own)
            else:
                members += self._nodes_of(item["name"], styles)
                self._nodes[members[-1]].update(own)
        return list(dict.fromkeys(members))

    def _nodes_of(self, end: Any, styles: Mapping[str, dict[str, str]]) -> list[str]:
        if not isinstance(end, str):
            return self.visit(end, styles["node"], styles["edge"])
        name = unquote(next(_ID.finditer(end))[0])  # without the port that may follow a colon
        self._nodes.setdefault(name, dict(styles["node"]))
        return [name]

    def _marks(self, style: Mapping[str, str]) -> Marks | None:
        """The marks that Graphviz would draw, or None for an edge that only steers the layout."""
        if "invis" in style.get("style", ""):
            return None
        direction = style.get("dir", self._direction).lower()
        if direction not in ("forward", "back", "both", "none"):
            raise FormatError(f"An edge has dir={direction}: DOT has forward, back, both and none.")
        at_tail, at_head = (
            _SHAPE_MARKS.get(style.get(end, "").lower(), ARROW) if direction in drawn else TAIL
            for end, drawn in (("arrowtail", ("back", "both")), ("arrowhead", ("forward", "both")))
        )
        return at_tail, at_head

    def finish(self) -> Draft:
        for name, attributes in self._nodes.items():
            self._draft.add_described_node(name, attributes)
            if place := point(*attributes.get("pos", "").rstrip("!").split(",")):
                self._draft.add_node(name, (place[0], -place[1]))  # Graphviz's y axis points up
        labels = {v: about.get("label", "").replace("\\N", v) for v, about in self._nodes.items()}
        self._draft.adopt_labels(labels)
        return self._draft


def write_dot(graph: Graph) -> str:
    lines = []
    for node in graph.nodes:
        parts = []
        if place := graph.positions.get(node):
            parts.append(f'pos="{place[0]!r},{0 - place[1]!r}"')
        if roles := graph.roles.get(node):
            parts.append(f"roles={quote(' '.join(sorted(roles)))}")
            parts += ["style=dashed"] * ("latent" in roles)
        lines.append(quote(str(node)) + f" [{', '.join(parts)}]" * bool(parts))
    for a, b, marks in marked_edges(graph):
        ends = f" [dir=both, arrowtail={_SHAPES[marks[0]]}, arrowhead={_SHAPES[marks[1]]}]"
        style = {DIRECTED: "", UNDIRECTED: " [dir=none]"}.get(marks, ends)
        lines.append(f"{quote(str(a))} -> {quote(str(b))}{style}")
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"
