"""Ordering and spelling node names, which may be any hashable values."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from numbers import Real
from typing import Any, TypeAlias

Node: TypeAlias = Any
"""Any hashable name."""
Edge: TypeAlias = tuple[Node, Node]

_DIGITS = re.compile(r"([0-9]{1,18})")


def _natural_key(node: Hashable) -> tuple[Any, ...]:
    if not isinstance(node, str) and isinstance(node, int | Real):
        return (0, node)
    if isinstance(node, tuple):
        return (2, [_natural_key(part) for part in node])
    if isinstance(node, frozenset):
        return (3, sorted(_natural_key(part) for part in node))
    parts: list[Any] = _DIGITS.split(str(node).casefold())
    parts[1::2] = map(int, parts[1::2])
    return (1, parts, repr(str(node) if isinstance(node, str) else node))


def plain_names(nodes: set[Node]) -> set[Node]:
    """The names, with numpy's numbers and strings as Python's own, which they equal."""
    if not any(kind.__module__ == "numpy" for kind in set(map(type, nodes))):
        return nodes
    return {
        v.item() if type(v).__module__ == "numpy" and v.dtype.kind in "biufU" else v for v in nodes
    }


def sort_nodes(nodes: Iterable[Node]) -> tuple[Node, ...]:
    """Put names in natural order, whatever their types.

    >>> sort_nodes(["x10", "X2", 3, "a"])
    (3, 'a', 'X2', 'x10')
    """
    return tuple(sorted(nodes, key=_natural_key))


def labels_for(nodes: Sequence[Node]) -> tuple[str, ...]:
    """Spell each name as text, keeping apart names that would look the same.

    >>> labels_for([1, "1", "a"])
    ('1', "'1'", 'a')
    """
    uses = Counter(map(str, nodes))
    return tuple(
        str(node) if uses[str(node)] == 1 and str(node).strip() else repr(node) for node in nodes
    )
