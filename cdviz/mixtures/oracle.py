"""Oracles for mixtures: intervene on a set, and learn which nodes depend on each of its members."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cdviz.graphs.graph import DAG
from cdviz.graphs.idsets import bits, mask_of
from cdviz.graphs.names import Node


@dataclass(frozen=True)
class Criterion:
    """How samples are judged: by plain correlation or by mean and spread, and at what level."""

    correlation_only: bool = False
    alpha: float = 0.001


class MixtureOracle(ABC):
    """What `discover` questions. The methods for algorithms take ids, and sets as bit masks."""

    names: DAG
    is_exact: bool

    @abstractmethod
    def dependents(self, do: int, source: int, among: int, criterion: Criterion) -> int:
        """The nodes of ``among`` that depend on ``source``, a member of ``do``."""

    def strength(self, do: int, source: int, target: int, criterion: Criterion) -> float:
        """The evidence for a dependence. On samples it is −log p."""
        return bool(self.dependents(do, source, 1 << target, criterion))

    def intervene(self, nodes: Iterable[Node]) -> dict[Node, tuple[Node, ...]]:
        """Intervene on a set, and list for each member the nodes that then depend on it."""
        names = self.names
        do = mask_of(names.ids_of(nodes, "An intervention is"))
        everyone = (1 << len(names.nodes)) - 1
        return {
            names.nodes[v]: names.nodes_at(bits(self.dependents(do, v, everyone, Criterion())))
            for v in bits(do)
        }

    def __repr__(self) -> str:
        return f"<{type(self).__name__} on {len(self.names.nodes)} nodes>"


class GraphOracle(MixtureOracle):
    """Hides the components of a mixture, and answers as unlimited data would.

    Under an intervention, a node depends on a member j exactly when some component has a directed
    path to it from j that enters no member (Varıcı et al. 2024). That costs O(K n) steps on masks.

    >>> from cdviz.mixtures import Mixture
    >>> Mixture([DAG([(1, 2), (2, 3)]), DAG([(3, 4)])]).oracle().intervene({1, 3})
    {1: (2,), 3: (4,)}
    """

    is_exact = True

    def __init__(self, components: Sequence[DAG]) -> None:
        self.names = DAG(nodes=components[0].nodes)
        self._children = [list(map(mask_of, dag.child_ids)) for dag in components]

    def dependents(self, do: int, source: int, among: int, criterion: Criterion) -> int:
        found = 0
        for children in self._children:
            unseen, frontier = ~do, 1 << source
            while frontier:
                v = frontier.bit_length() - 1
                new = children[v] & unseen
                unseen ^= new
                frontier ^= new | 1 << v
            found |= ~unseen
        return found & among & ~do
