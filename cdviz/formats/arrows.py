"""Typed text, such as ``a -> b -> c; c -- d``, and dagitty, which wraps it in ``dag { }``.

Inside braces a space parts two names, as in dagitty. Outside them people also type names with
spaces, so words are joined where an arrow leaves no doubt, and refused where there is some.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cdviz.formats.draft import Draft, Graph, Options, marked_edges
from cdviz.formats.refusals import FormatError, check_depth, choose_model, excerpt, line_at
from cdviz.formats.spelling import (
    EDGE_SYMBOLS,
    QUOTED,
    ROLE_ALIASES,
    Marks,
    edge_symbol,
    point,
    quote,
    unquote,
)

WRAPPER = (
    r"""^(?:[^"\n#]{0,200}?(?<!\w)|[^"\n]{0,200}dagitty\([ \t]*")(?:p?dag|mag|pag)"""
    r"""(?:[ \t]++\w++)?\s*+\{"""
)
_WRAPPER = re.compile(rf"{WRAPPER}|^[ \t]*(?:di)?graph\s*+\{{", re.IGNORECASE | re.MULTILINE)
ARROW_PATTERN = r"[<@]-[->@]?|-->|--[-@]?|->|[→←↔—]"
_LETTER = r"""[^\s{}\[\];,="<>@#|\\→←↔—–“”\x00-\x1f\ufeff-]"""
_TOKEN = re.compile(
    rf"""(?P<space>\s++|(?:\#|//)[^\n]*+)
    |(?P<arrow>(?<=[\w"}}][ ])(?:o-[->o]|[<-]-o)(?=[ ])|{ARROW_PATTERN})
    |(?P<word>(?:-(?=[\d.]))?{_LETTER}++(?:-{_LETTER}++)*)
    |(?P<quoted>{QUOTED})
    |(?P<sign>[{{}}\[\];,=])
    |(?P<stray>.)""",
    re.VERBOSE,
)
_STRAY_EDGE = re.compile(r"^[ \t]*+(?:[\w.]++[ \t]*+(?:->|--|<->?)[ \t]*+[\w.]++|\})[ \t;]*$", re.M)
_BARE_NAME = re.compile(r"[\w.]+")
_KEYWORDS = frozenset({"dag", "pdag", "mag", "pag", "graph", "digraph", "node", "edge", "o"})


class _Token(NamedTuple):
    kind: str
    """"arrow", "word", "quoted", "end", or a punctuation mark itself."""
    text: str
    line: int
    offset: int


def read_arrows(text: str, options: Options) -> Draft:
    """Read typed text or dagitty. Prose may stand around a model that is in braces."""
    drafts, lines = [], []
    offset, line = 0, 1
    while wrapper := _WRAPPER.search(text, offset):
        _check_prose(text, offset, wrapper.start())
        line += text.count("\n", offset, wrapper.end())
        parser = _Parser(text, wrapper.end(), line)
        parser.statements(depth=1)
        drafts.append(parser.draft)
        lines.append(line)
        if parser.next.kind != "}":
            raise FormatError("this model's '{' is never closed.", line)
        offset, line = parser.next.offset + 1, parser.next.line
    if drafts:
        _check_prose(text, offset, len(text))
        return choose_model(drafts, options.model, lines)
    parser = _Parser(text, 0, 1)
    parser.statements(depth=0)
    if parser.next.kind != "end":
        raise parser.unexpected("a name")
    return parser.draft


def _check_prose(text: str, start: int, stop: int) -> None:
    if stray := _STRAY_EDGE.search(text, start, stop):
        message = f"{excerpt(stray[0].strip())} stands outside the model's braces."
        raise FormatError(message, line_at(text, stray.start()))


def _tokens(text: str, offset: int, line: int) -> Iterator[_Token]:
    last_line = line
    for match in _TOKEN.finditer(text, offset):
        kind, word = str(match.lastgroup), match[0]
        if kind == "stray":
            advice = "Edges are ->, <-, -- and <->; a name with other signs goes in double quotes."
            fault = "a quotation mark is never closed." if word == '"' else None
            raise FormatError(fault or f"unexpected {word!r}. {advice}", line)
        if kind != "space":
            yield _Token(word if kind == "sign" else kind, word, line, match.start())
            last_line = line
        if kind in ("space", "quoted"):
            line += word.count("\n")
    yield _Token("end", "", last_line, len(text))


class _Parser:
    def __init__(self, text: str, offset: int, line: int) -> None:
        self.draft = Draft()
        self._tokens = _tokens(text, offset, line)
        self.next = next(self._tokens)

    def take(self) -> _Token:
        token, self.next = self.next, next(self._tokens, self.next)
        return token

    def unexpected(self, wanted: str) -> FormatError:
        found = "the end of the text" if self.next.kind == "end" else excerpt(self.next.text)
        return FormatError(f"expected {wanted}, but found {found}.", self.next.line)

    def statements(self, depth: int) -> list[str]:
        """Read up to a closing brace or the end, and return the nodes met."""
        check_depth(depth, self.next.line)
        members: list[str] = []
        edge_before_comma = None
        while self.next.kind not in ("}", "end"):
            if self.next.kind in (";", ","):
                self.take()
                continue
            line = self.next.line
            is_edge = self._statement(depth, members)
            if edge_before_comma == (line, not is_edge) and not depth:
                raise FormatError(
                    "a comma between an edge and a name is unclear. Write a -> {b c} for two "
                    "arrows, or a -> b; c for an arrow and a node.",
                    line,
                )
            edge_before_comma = (self.next.line, is_edge) if self.next.kind == "," else None
        return list(dict.fromkeys(members))

    def _statement(self, depth: int, members: list[str]) -> bool:
        """Read a node, a setting or a chain of edges, and say whether it was edges."""
        line = self.next.line
        left, is_phrase = self._operand(depth)
        if self.next.kind == "=":  # a setting of the whole graph, such as the bounding box
            if left != ["bb"] and not depth:
                raise self.unexpected("an edge such as ->")
            self.take()
            self._value()
            return False
        self._describe(left, self._attributes())
        members += left
        if self.next.kind != "arrow":
            if is_phrase:
                raise _unclear_phrase(left[0], line)
            return False
        while self.next.kind == "arrow":
            arrow = self.take()
            right, is_phrase = self._operand(depth)
            if is_phrase and self.next.kind == "arrow":
                raise _unclear_phrase(right[0], arrow.line)
            self.draft.make_room(len(left) * len(right), arrow.line)
            for a in left:
                for b in right:
                    self.draft.add_edge(a, b, EDGE_SYMBOLS[arrow.text], arrow.line)
            members += right
            left = right
            # After an edge, attributes are the edge's. Only a role can be meant for the node.
            self._describe(right, {k: v for k, v in self._attributes().items() if k != "pos"})
        return True

    def _operand(self, depth: int) -> tuple[list[str], bool]:
        """A name or a group in braces, and whether it was several bare words."""
        if self.next.kind == "{":
            line = self.take().line
            members = self.statements(depth + 1)
            if self.take().kind != "}":
                raise FormatError("this '{' is never closed.", line)
            return members, False
        if self.next.kind not in ("word", "quoted"):
            raise self.unexpected("a name")
        first = self.take()
        words = [first.text]
        while not depth and first.kind == self.next.kind == "word" and self.next.line == first.line:
            words.append(self.take().text)
        return [unquote(" ".join(words))], len(words) > 1

    def _value(self) -> str:
        if self.next.kind not in ("word", "quoted"):
            raise self.unexpected("a name or a value")
        return unquote(self.take().text)

    def _attributes(self) -> dict[str, str | None]:
        attributes: dict[str, str | None] = {}
        if self.next.kind == "[":
            self.take()
            while self.next.kind != "]":
                key = self._value().lower()
                attributes[key] = self._value() if self._skip("=") else None
                self._skip(",", ";")
            self.take()
        return attributes

    def _skip(self, *signs: str) -> bool:
        return self.next.kind in signs and bool(self.take())

    def _describe(self, nodes: list[str], attributes: dict[str, str | None]) -> None:
        roles = [
            ROLE_ALIASES[key]
            for key, value in attributes.items()
            if key in ROLE_ALIASES and str(value).lower() not in ("0", "false")
        ]
        roles += (attributes.get("roles") or "").split()
        position = point(*place.split(",")) if (place := attributes.get("pos")) else None
        for node in nodes:
            self.draft.add_node(node, position, roles)


def _unclear_phrase(phrase: str, line: int) -> FormatError:
    return FormatError(
        f"is {excerpt(phrase)} one name or several? Put one name in double quotes, part several "
        "with ';', or start a title with '#'.",
        line,
    )


def write_text(graph: Graph) -> str:
    """One edge a line, after the nodes that have a role or no edge. Positions are left out."""
    joined = {end for edge in graph.edges for end in edge}
    nodes = [
        _name(v) + _attribute_list(graph, v, with_position=False)
        for v in graph.nodes
        if v not in joined or v in graph.roles
    ]
    edges = [f"{_name(a)} {_arrow(marks)} {_name(b)}" for a, b, marks in marked_edges(graph)]
    return "".join(f"{line}\n" for line in nodes + edges)


def write_dagitty(graph: Graph) -> str:
    def name(node: object) -> str:
        return _name(node) if str(node).isascii() else quote(str(node))

    edges = [(a, _arrow(marks), b) for a, b, marks in marked_edges(graph)]
    arrows = {arrow for _, arrow, _ in edges}
    kind = "pag" if "@" in "".join(arrows) else "pdag" if "--" in arrows else "dag"
    lines = [name(v) + _attribute_list(graph, v, with_position=True) for v in graph.nodes]
    lines += [f"{name(a)} {arrow} {name(b)}" for a, arrow, b in edges]
    return "\n".join([f"{kind} {{", *lines, "}\n"])


def _name(node: object) -> str:
    name = str(node)
    return name if _BARE_NAME.fullmatch(name) and name.lower() not in _KEYWORDS else quote(name)


def _arrow(marks: Marks) -> str:
    symbol = edge_symbol(marks).replace("o", "@")
    return symbol[1:] if symbol in ("-->", "---") else symbol


def _attribute_list(graph: Graph, node: object, with_position: bool) -> str:
    roles = graph.roles.get(node, frozenset())
    parts = sorted(roles.intersection(ROLE_ALIASES.values()))
    if others := sorted(roles.difference(parts)):
        parts.append(f"roles={quote(' '.join(others))}")
    if with_position and node in graph.positions:
        parts.append('pos="{!r},{!r}"'.format(*graph.positions[node]))
    return f" [{','.join(parts)}]" if parts else ""
