"""Which sets separate two nodes of a mixture, on ids. `Mixture` gives the definitions."""

from collections.abc import Sequence
from functools import cached_property

from cdviz.errors import LimitError
from cdviz.graphs.graph import DAG
from cdviz.graphs.idsets import bits, mask_of
from cdviz.graphs.separation import connected_ids

MOST_NODES_TRACED = 5000


class Separation:
    """Components over the same nodes, and the ids of the nodes whose mechanism varies."""

    def __init__(self, components: Sequence[DAG], varying: frozenset[int]) -> None:
        self.components, self.varying = components, varying

    def separated(self, a: int, b: int, given: frozenset[int]) -> bool:
        n, (parents, children) = len(self.components[0].nodes), self._copies
        starts = range(0, n * len(self.components), n)
        all_given = {start + v for start in starts for v in given}
        reached = connected_ids(parents, children, [start + a for start in starts], all_given)
        return not any(start + b in reached for start in starts)

    def is_adjacent(self, a: int, b: int) -> bool:
        return any(b in dag.adjacent_ids[a] for dag in self.components)

    def separating_ids(self, a: int, b: int) -> set[int] | None:
        if (found := self.shielded(a, b)) is None:
            return None
        (u, needed), parents = found, self.components[0].parent_ids
        return set(needed).union(parents[u], *(parents[c] for c in needed)) - {u}

    def shielded(self, a: int, b: int) -> tuple[int, list[int]] | None:
        """The one of the two that a set can cut off, if any, and its needed children."""
        for u, v in ((a, b), (b, a)):
            if u not in self.varying:
                needed = self.needed_children(u, v)
                if not any(self.is_trap(child, v) for child in needed):
                    return u, needed
        return None

    def needed_children(self, a: int, b: int) -> list[int]:
        within, children = self.ancestors_within, self._child_masks[a]
        found, seen = [b], 0
        for v in found:
            for mask, ancestors in zip(children, within, strict=True):
                found += bits(mask & ancestors[v] & ~seen)
                seen |= mask & ancestors[v]
        return found[1:]

    def is_trap(self, child: int, b: int) -> bool:
        return child in self.varying or b in self.components[0].parent_ids[child]

    @cached_property
    def ancestors_within(self) -> list[list[int]]:
        return [closure_masks(g.topological_ids, g.parent_ids) for g in self.components]

    @cached_property
    def _child_masks(self) -> list[list[int]]:
        by_node = zip(*(dag.child_ids for dag in self.components), strict=True)
        return [list(map(mask_of, sets)) for sets in by_node]

    @cached_property
    def _copies(self) -> tuple[list[list[int]], list[list[int]]]:
        """Parents and children among all the copies. The hidden root comes last."""
        n = len(self.components[0].nodes)
        root = n * len(self.components)
        parents = [
            [position * n + u for u in tails] + [root] * (v in self.varying)
            for position, dag in enumerate(self.components)
            for v, tails in enumerate(dag.parent_ids)
        ]
        children: list[list[int]] = [[] for _ in range(root + 1)]
        for v, tails in enumerate(parents):
            for u in tails:
                children[u].append(v)
        return [*parents, []], children


def closure_masks(order: Sequence[int], links: Sequence[frozenset[int]]) -> list[int]:
    """By id, all that ``links`` lead to, as a bit mask. Links point back along ``order``."""
    if len(links) > MOST_NODES_TRACED:
        raise LimitError(
            f"Ancestors are traced in a mixture of at most {MOST_NODES_TRACED:,} nodes, not "
            f"{len(links):,}."
        )
    masks = [0] * len(links)
    for v in order:
        for u in links[v]:
            masks[v] |= masks[u] | 1 << u
    return masks
