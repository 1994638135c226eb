"""The structure of a mixture of DAGs: true edges, ancestors, and the dependences mixing adds."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from importlib import import_module
from numbers import Real
from operator import or_

from cdviz.errors import CdvizError, CycleError, GraphError, LimitError
from cdviz.graphs.graph import DAG, PDAG, as_dag
from cdviz.graphs.idsets import bits, mask_of
from cdviz.graphs.names import Edge, Node
from cdviz.graphs.separation import open_path_ids
from cdviz.mixtures.breaking import QUICK_EFFORT, BreakingSet, break_cycles, shortest_cycle
from cdviz.mixtures.oracle import GraphOracle
from cdviz.mixtures.separating import Separation, closure_masks
from cdviz.progress import with_progress

_THOROUGH_EFFORT = 100 * QUICK_EFFORT


class Mixture:
    """Some DAGs over shared nodes. A row comes from component l with probability ``weights[l]``.

    The weights are scaled to sum to 1, and are equal unless given. A node that a component lacks
    is isolated there. A node *varies* if its mechanism is not the same in all components: those
    whose parents differ do, and ``varying`` adds those that differ only in their parameters.
    See Varıcı, Katz, Wei, Sattigeri and Tajer (2024). Building costs O(K (n + m)). Whatever
    needs ancestors takes O(K n²) bits, and is refused past 5,000 nodes.

    >>> m = Mixture([DAG([(1, 2), (2, 3)]), DAG(nodes=[1, 2, 3])])
    >>> m.true_edges, m.varying, m.emergent_pairs
    (((1, 2), (2, 3)), (2, 3), ((1, 3),))
    """

    def __init__(
        self,
        components: Iterable[PDAG],
        weights: Iterable[float] | None = None,
        *,
        varying: Iterable[Node] = (),
    ) -> None:
        dags = _checked_components(components)
        self.names = DAG(nodes=[v for dag in dags for v in dag.nodes])
        """The nodes as a graph with no edges, which spells and numbers them."""
        self.nodes = nodes = self.names.nodes
        self.components = tuple(
            dag if dag.nodes == nodes else DAG(dag.directed, nodes) for dag in dags
        )
        self.weights = _checked_weights(weights, len(dags))
        parent_sets = zip(*(dag.parent_ids for dag in self.components), strict=True)
        self._varying = self.names.ids_of(varying, "What varies is") | {
            v for v, sets in enumerate(parent_sets) if len(set(sets)) > 1
        }
        self.varying = self.names.nodes_at(self._varying)
        self._separation = Separation(self.components, self._varying)

    @cached_property
    def true_edges(self) -> tuple[Edge, ...]:
        """The arrows that some component has. Together they may form cycles."""
        nodes = self.nodes
        return tuple((nodes[a], nodes[b]) for a, ids in enumerate(self._children) for b in ids)

    def parents(self, node: Node) -> tuple[Node, ...]:
        """The nodes with an arrow into ``node`` in some component."""
        v = self.names.id_of(node)
        return self.names.nodes_at({u for dag in self.components for u in dag.parent_ids[v]})

    def ancestors(self, node: Node) -> tuple[Node, ...]:
        """The nodes with a directed path to ``node`` that lies within one component."""
        return self.names.nodes_at(bits(self.ancestor_masks[self.names.id_of(node)]))

    def descendants(self, node: Node) -> tuple[Node, ...]:
        """The nodes that ``node`` is an ancestor of."""
        return self.names.nodes_at(bits(self.descendant_masks[self.names.id_of(node)]))

    def do(self, nodes: Iterable[Node]) -> Mixture:
        """The mixture once ``nodes`` lose their parents and are drawn alike in every component."""
        cut = set(self.names.nodes_at(self.names.ids_of(nodes, "An intervention is")))
        dags = [DAG([e for e in g.directed if e[1] not in cut], g.nodes) for g in self.components]
        return Mixture(dags, self.weights, varying=set(self.varying) - cut)

    def directed_path(
        self, source: Node, target: Node, do: Iterable[Node] = ()
    ) -> tuple[int, tuple[Node, ...]] | None:
        """A shortest directed path that enters no node of ``do``, after its component's position.

        >>> Mixture([DAG([(1, 2)]), DAG([(2, 3)])]).directed_path(2, 3)
        (1, (2, 3))
        """
        a, b = self.names.id_of(source), self.names.id_of(target)
        no_parents = [()] * len(self.nodes)
        found = [
            (position, self.names.nodes_at(path, keep_order=True))
            for position, dag in enumerate(self.do(do).components)
            if (path := open_path_ids(no_parents, dag.child_ids, a, b))
        ]
        return min(found, key=lambda item: len(item[1]), default=None)

    def separated(
        self, a: Node, b: Node, given: Iterable[Node] = (), *, do: Iterable[Node] = ()
    ) -> bool:
        """Whether ``a`` and ``b`` are independent given ``given``, under an intervention on ``do``.

        This is d-separation among copies of all the components, with a hidden root that points at
        every copy of each varying node. It costs O(K (n + m)).

        >>> m = Mixture([DAG([(1, 2), (2, 3)]), DAG(nodes=[1, 2, 3])])
        >>> m.separated(1, 3, given={2}), m.separated(1, 3, do={2})
        (False, True)
        """
        i, j = self._pair(a, b)
        held = self.names.ids_of(given, "What is given is")
        if i in held or j in held:
            raise GraphError(f"{a if i in held else b} cannot be both tested and given.")
        cut = self.names.ids_of(do, "An intervention is")
        mixture = self.do(self.names.nodes_at(cut)) if cut else self
        return mixture._separation.separated(i, j, held)

    @cached_property
    def emergent_pairs(self) -> tuple[Edge, ...]:
        """The pairs that no component joins, and that no set separates without an intervention.

        No subsets are tried: a pair costs O(K d) for degree d, as `separating_set` explains.
        """
        return tuple(
            (self.nodes[a], self.nodes[b])
            for a in with_progress(range(len(self.nodes)), "Emergent pairs")
            for b in range(a + 1, len(self.nodes))
            if not self._separation.is_adjacent(a, b) and self._separation.shielded(a, b) is None
        )

    def separating_set(self, a: Node, b: Node) -> tuple[Node, ...] | None:
        """A set given which ``a`` and ``b`` are independent, or None if there is none.

        A set must cut one of the two, say ``a``, off from both ``b`` and the hidden component. Call
        a child of ``a`` needed if some component has a path from ``a`` through it to ``b`` or to a
        needed child. Every such set holds each needed child or a descendant of it, so no needed
        child may vary or have ``b`` as a parent. If none does, then those children, their parents
        and the parents of ``a`` will do.

        >>> Mixture([DAG([(1, 2), (2, 3), (3, 4)]), DAG([(1, 2), (2, 3)])]).separating_set(1, 4)
        (2,)
        """
        i, j = self._pair(a, b)
        found = (
            None if self._separation.is_adjacent(i, j) else self._separation.separating_ids(i, j)
        )
        return None if found is None else self.names.nodes_at(found)

    def why_emergent(self, a: Node, b: Node) -> str:
        """The reason why no set separates an emergent pair.

        >>> Mixture([DAG([(1, 2), (1, 3)]), DAG()]).why_emergent(2, 3)
        'Both 2 and 3 vary, so the hidden component is a common cause that no set can block.'
        """
        (i, j), labels = self._pair(a, b), self.names.labels
        both = self.names.listing((a, b))
        if self._separation.is_adjacent(i, j) or self._separation.separating_ids(i, j) is not None:
            raise GraphError(f"{both} are not an emergent pair.")
        if {i, j} <= self._varying:
            return (
                f"Both {both} vary, so the hidden component is a common cause that no set can "
                "block."
            )
        reasons = []
        for u, v in ((i, j), (j, i)):
            if u in self._varying:
                reasons.append(f"Node {labels[u]} varies, so the hidden component points at it.")
                continue
            child = next(
                c for c in self._separation.needed_children(u, v) if self._separation.is_trap(c, v)
            )
            other = "hidden component" if child in self._varying else labels[v]
            reasons.append(
                f"To block the paths from {labels[u]} to {labels[v]} you must condition on "
                f"{labels[child]} or a descendant of it, which opens the collider {labels[u]} → "
                f"{labels[child]} ← {other}."
            )
        return " ".join(reasons)

    def ancestor_cycle(self, node: Node, without: Iterable[Node] = ()) -> tuple[Node, ...]:
        """A shortest closed walk of ancestor relations among ``node``'s ancestors, or ()."""
        among = self.ancestor_masks[self.names.id_of(node)] & ~mask_of(self.names.ids_of(without))
        cycle = shortest_cycle(self.descendant_masks, among)
        return self.names.nodes_at(cycle + cycle[:1], keep_order=True)

    def breaking_set(self, node: Node, *, effort: int = QUICK_EFFORT) -> BreakingSet:
        """A smallest set that meets every cycle of ancestor relations among ``node``'s ancestors.

        If the search runs past ``effort``, the set is valid but not known to be smallest.

        >>> Mixture([DAG([(1, 2), (2, 3)]), DAG([(2, 1)])]).breaking_set(3)
        BreakingSet(nodes=(1,), least=1)
        """
        among = self.ancestor_masks[self.names.id_of(node)]
        return break_cycles(self.names, self.descendant_masks, among, effort)

    def cyclic_complexity(self, node: Node) -> int:
        """The size of a smallest `breaking_set`. It is refused if some seconds do not settle it."""
        found = self.breaking_set(node, effort=_THOROUGH_EFFORT)
        if not found.exact:
            raise LimitError(
                f"The cyclic complexity of {node} is between {found.least} and {len(found.nodes)}, "
                f"and settling it would take too long. breaking_set({node!r}) gives a valid set."
            )
        return found.least

    def oracle(self) -> GraphOracle:
        """Something for `discover` to question, which answers without error."""
        return GraphOracle(self.components)

    @cached_property
    def ancestor_masks(self) -> Sequence[int]:
        """By id, the ancestors as a bit mask."""
        return [
            reduce(or_, masks) for masks in zip(*self._separation.ancestors_within, strict=True)
        ]

    @cached_property
    def descendant_masks(self) -> Sequence[int]:
        """By id, the descendants as a bit mask."""
        within = (closure_masks(g.topological_ids[::-1], g.child_ids) for g in self.components)
        return [reduce(or_, masks) for masks in zip(*within, strict=True)]

    @cached_property
    def _children(self) -> list[list[int]]:
        by_node = zip(*(dag.child_ids for dag in self.components), strict=True)
        return [sorted(frozenset().union(*sets)) for sets in by_node]

    def _pair(self, a: Node, b: Node) -> tuple[int, int]:
        i, j = self.names.id_of(a), self.names.id_of(b)
        if i == j:
            raise GraphError(f"Expected two different nodes, but both are {a}.")
        return i, j

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mixture) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        return self.components, self.weights, self.varying

    def __repr__(self) -> str:
        sizes = f"{len(self.nodes)} nodes, {len(self.true_edges)} true edges"
        return f"<Mixture of {len(self.components)} DAGs: {sizes}>"

    def _repr_svg_(self) -> str | None:
        # Drawing sits above mixtures, so it is looked up only when a notebook asks for a picture.
        picture: str | None = import_module("cdviz.drawing.mixtures").mixture_svg(self)
        return picture


def as_mixture(mixture: Mixture | Iterable[PDAG]) -> Mixture:
    """Accept a mixture, or its components."""
    return mixture if isinstance(mixture, Mixture) else Mixture(mixture)


def _checked_components(components: Iterable[PDAG]) -> list[DAG]:
    if hasattr(components, "nodes") or not isinstance(components, Iterable):
        raise GraphError(
            f"A mixture takes a list of DAGs, such as [g1, g2], not {type(components).__name__}."
        )
    dags = []
    for number, graph in enumerate(components, 1):
        try:
            dags.append(as_dag(graph))
        except CycleError as error:
            raise CycleError(f"Component {number}: {error}", error.cycle) from None
        except GraphError as error:
            raise GraphError(f"Component {number}: {error}") from None
    if not dags:
        raise GraphError("A mixture needs at least one DAG.")
    return dags


def _checked_weights(weights: Iterable[float] | None, count: int) -> tuple[float, ...]:
    if weights is None:
        return (1 / count,) * count
    given = list(weights) if isinstance(weights, Iterable) else []
    if len(given) != count or not all(isinstance(w, Real) and 0 < w < math.inf for w in given):
        raise CdvizError(f"Give one positive weight for each of the {count} DAGs, not {weights!r}.")
    total = math.fsum(given)
    return tuple(float(w / total) for w in given)
