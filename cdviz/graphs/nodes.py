"""What every graph type shares: named nodes in natural order, and immutability."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from importlib import import_module
from types import MappingProxyType

from cdviz.errors import GraphError, listing
from cdviz.graphs.names import Edge, Node, labels_for, sort_nodes


class NamedNodes:
    """The nodes of a graph, with their ids, labels, positions and roles."""

    nodes: tuple[Node, ...]
    index: Mapping[Node, int]
    positions: Mapping[Node, tuple[float, float]] = MappingProxyType({})
    roles: Mapping[Node, frozenset[str]] = MappingProxyType({})

    def __init__(
        self,
        nodes: Iterable[Node],
        edges: Iterable[Edge],
        positions: Mapping[Node, tuple[float, float]] | None,
        roles: Mapping[Node, Iterable[str]] | None,
    ) -> None:
        try:
            names = sort_nodes({*nodes, *(end for edge in edges for end in edge)})
        except TypeError as error:
            raise GraphError(f"Nodes must be a collection of hashable names: {error}.") from None
        vars(self).update(nodes=names, index={node: i for i, node in enumerate(names)})
        for node in (*(positions or ()), *(roles or ())):
            self.id_of(node)
        if positions:
            vars(self)["positions"] = {v: (float(x), float(y)) for v, (x, y) in positions.items()}
        if roles:
            vars(self)["roles"] = {v: frozenset(words) for v, words in roles.items() if words}

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Each node's name as text, by id."""
        return labels_for(self.nodes)

    def id_of(self, node: Node) -> int:
        """The position of ``node`` in ``nodes``. An unknown name is refused."""
        try:
            return self.index[node]
        except (KeyError, TypeError):
            known = f"Its nodes are {listing(map(repr, self.nodes))}." if self.nodes else ""
            raise GraphError(f"The graph has no node {node!r}. {known}".strip()) from None

    def ids_of(self, nodes: Iterable[Node], what: str = "Expected") -> frozenset[int]:
        """The ids of a collection of nodes. A bare name is refused, since it is ambiguous."""
        is_name = isinstance(nodes, tuple) and any(nodes == node for node in self.nodes)
        if is_name or isinstance(nodes, str) or not isinstance(nodes, Iterable):
            raise GraphError(f"{what} a set of nodes, such as {{{nodes!r}}}, not {nodes!r}.")
        return frozenset(map(self.id_of, nodes))

    def nodes_at(self, ids: Iterable[int], *, keep_order: bool = False) -> tuple[Node, ...]:
        """The nodes with these ids, in node order."""
        return tuple(map(self.nodes.__getitem__, ids if keep_order else sorted(ids)))

    def label(self, node: Node) -> str:
        """The name of ``node`` as text, for a sentence or a picture."""
        return self.labels[self.id_of(node)]

    def spell(self, *path: Node, mark: str = "→") -> str:
        """An edge or a path as text, such as "a → b"."""
        return f" {mark} ".join(map(self.label, path))

    def listing(self, nodes: Iterable[Node]) -> str:
        """Some nodes as text, in node order, such as "a, b and c"."""
        return listing(self.labels[v] for v in sorted(map(self.id_of, nodes)))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"Graphs are immutable: build a new one to change {name!r}.")

    def _repr_svg_(self) -> str | None:
        # Drawing sits above graphs, so it is looked up only when a notebook asks for a picture.
        picture: str | None = import_module("cdviz.drawing.svg").notebook_picture(self)
        return picture
