"""dagitty's older form: a line for each node, then adjacency lists or a 0/1 matrix."""

import re
from urllib.parse import unquote

from cdviz.formats.draft import Draft, Options
from cdviz.formats.refusals import FormatError
from cdviz.formats.spelling import ROLE_ALIASES, point

_NODE_LINE = re.compile(r"(\S+)\s+([1EOAUS]{1,3})(?:\s+@([^\s,]+),(\S+))?")


def read_legacy_dagitty(text: str, options: Options) -> Draft:
    draft, is_after_gap = Draft(), False
    rows: list[tuple[int, list[str]]] = []
    for line, content in enumerate(text.split("\n"), 1):
        node = None if rows else _NODE_LINE.fullmatch(content.strip())
        # After the blank line "0 1" is a row of the matrix, but a position still marks a node.
        if node and unquote(node[1]) not in draft.nodes and (node[3] or not is_after_gap):
            roles = [ROLE_ALIASES[letter.lower()] for letter in node[2] if letter != "1"]
            draft.add_node(unquote(node[1]), point(node[3], node[4]), roles)
        elif draft.nodes and content.strip():
            # A word that starts with "@" is the point through which an edge is drawn.
            rows.append((line, [unquote(word) for word in content.split() if word[0] != "@"]))
        elif draft.nodes:
            is_after_gap = True
    names = list(draft.nodes)
    if not names:
        raise FormatError("expected a node line such as 'X E @0,1'.", 1)
    if len(rows) == len(names) and all(
        len(words) == len(names) and set(words) <= {"0", "1"} for _, words in rows
    ):
        rows = [
            (line, [tail, *(head for head, word in zip(names, words, strict=True) if word == "1")])
            for tail, (line, words) in zip(names, rows, strict=True)
        ]
    for line, words in rows:
        if not words or words[0] not in draft.nodes:
            raise FormatError("expected a declared node, followed by its children.", line)
        for head in words[1:]:
            draft.add_edge(words[0], head, line=line)
    draft.check_declared()
    return draft
