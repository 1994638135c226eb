"""CADIM's search for the parents of one node (Varıcı et al. 2024), with a trace of its steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cdviz.graphs.graph import DAG
from cdviz.graphs.idsets import bits, mask_of
from cdviz.graphs.names import Node
from cdviz.mixtures.breaking import BreakingSet, break_cycles
from cdviz.mixtures.oracle import Criterion, MixtureOracle


class Experiments:
    """Questions an oracle, and lists each different set once, as a bit mask."""

    def __init__(self, oracle: MixtureOracle, criterion: Criterion) -> None:
        self.oracle, self.criterion, self.names = oracle, criterion, oracle.names
        self.everyone = (1 << len(self.names.nodes)) - 1
        self.sets: dict[int, None] = {}

    def dependents(self, base: int, source: int, among: int) -> int:
        """Intervene on ``base`` and ``source``. Which nodes of ``among`` depend on ``source``?"""
        do = base | 1 << source
        self.sets[do] = None
        return self.oracle.dependents(do, source, among, self.criterion)

    def depends(self, base: int, source: int, target: int) -> bool:
        return bool(self.dependents(base, source, 1 << target))

    def strength(self, base: int, source: int, target: int) -> float:
        do = base | 1 << source
        self.sets[do] = None
        return self.oracle.strength(do, source, target, self.criterion)

    def descendants(self) -> list[int]:
        """Step 1: intervene on each node alone."""
        return [self.dependents(0, v, self.everyone) for v in range(len(self.names.nodes))]


class ParentTest(NamedTuple):
    """Under an intervention on ``do``, the node did or did not depend on ``candidate``."""

    do: tuple[Node, ...]
    candidate: Node
    is_parent: bool


@dataclass(frozen=True)
class ParentSearch:
    """What CADIM did for one node, step by step. On samples, a repair may then change ``parents``.

    >>> from cdviz.mixtures import discover, example
    >>> search = discover(example("five").oracle()).searches[4]
    >>> search.ancestors, search.breaking_set.nodes, search.layers, search.parents
    ((1, 2, 3, 5), (5,), ((1,), (2,), (3, 5)), (1, 3, 5))
    >>> search.tests[1]
    ParentTest(do=(1, 2, 5), candidate=2, is_parent=False)
    """

    node: Node
    ancestors: tuple[Node, ...]
    """Step 1: the nodes that ``node`` depends on when each is intervened on alone."""
    breaking_set: BreakingSet
    """Step 2: the nodes that break every cycle among them."""
    layers: tuple[tuple[Node, ...], ...]
    """Step 3: the ancestors that still matter, those nearest to ``node`` first."""
    parents: tuple[Node, ...]
    """Step 4: the outcome."""
    _names: DAG = field(repr=False)
    _refined: Mapping[int, int] = field(repr=False)

    @property
    def refined(self) -> dict[Node, tuple[Node, ...]]:
        """For each ancestor, the others and ``node`` that depend on it once cycles are broken."""
        names = self._names
        return {names.nodes[v]: names.nodes_at(bits(mask)) for v, mask in self._refined.items()}

    @property
    def tests(self) -> tuple[ParentTest, ...]:
        """The experiments of step 4, in order."""
        held, tests = set(self.breaking_set.nodes), []
        for candidate in (v for layer in self.layers for v in layer):
            do = self._names.nodes_at(self._names.ids_of(held | {candidate}))
            tests.append(ParentTest(do, candidate, candidate in self.parents))
            held |= {candidate} & set(self.parents)
        return tuple(tests)

    @property
    def largest(self) -> int:
        """The size of the largest set of all four steps."""
        breakers = set(self.breaking_set.nodes)
        refining = (len(breakers | {v}) for v in self.ancestors)
        return max([1, *refining, *(len(test.do) for test in self.tests)])


def find_parents(
    lab: Experiments, descendants: Sequence[int], target: int, effort: int
) -> ParentSearch:
    """Steps 2 to 4, given the descendants of step 1."""
    names, itself = lab.names, 1 << target
    ancestors = mask_of(v for v, below in enumerate(descendants) if below & itself)
    breaking_set = break_cycles(names, descendants, ancestors, effort)
    breakers = mask_of(map(names.id_of, breaking_set.nodes))
    refined = {v: descendants[v] & (ancestors | itself) for v in bits(ancestors)}
    if breakers:
        refined = {v: lab.dependents(breakers, v, below) for v, below in refined.items()}

    layers, left = [], mask_of(v for v, below in refined.items() if below & itself)
    while left:
        layers.append([v for v in bits(left) if not refined[v] & left])
        left ^= mask_of(layers[-1])

    # A longer path from v enters the target through a parent in an earlier layer, which is held.
    parents = 0
    for v in (v for layer in layers for v in layer):
        parents |= lab.depends(breakers | parents, v, target) << v
    return ParentSearch(
        names.nodes[target],
        names.nodes_at(bits(ancestors)),
        breaking_set,
        tuple(map(names.nodes_at, layers)),
        names.nodes_at(bits(parents)),
        names,
        refined,
    )
