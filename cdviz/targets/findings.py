"""What a comparison of two settings finds, with the reasons."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from cdviz.errors import CdvizError, listing
from cdviz.graphs.names import Node


@dataclass(frozen=True)
class Step:
    """One decision, with a sentence that gives its ``reason``.

    "prune" keeps the ``nodes`` that look changed. "clear" shows a node to be invariant, and
    "target" finds no way to. "parent" and "not parent" decide whether the second of ``nodes`` is a
    parent or spouse of the first. ``subset`` holds the variables that were looked at together.

    >>> from cdviz.targets import poster_change
    >>> poster_change().prediter().steps[0].kind
    'prune'
    """

    kind: Literal["prune", "clear", "target", "parent", "not parent"]
    nodes: tuple[Node, ...]
    subset: tuple[Node, ...]
    reason: str


@dataclass(frozen=True, repr=False)
class Findings:
    """The effective targets between two settings, and what goes with them.

    >>> from cdviz.targets import expected_findings, poster_graph
    >>> found = expected_findings(poster_graph(), targets={"X"})
    >>> sorted(found.targets), sorted(found.parents_or_spouses["W"])
    (['W', 'X'], ['Y', 'Z'])
    """

    nodes: tuple[Node, ...]
    """The observed nodes."""
    targets: frozenset[Node]
    """K: the nodes that no choice of other nodes makes invariant."""
    changed: frozenset[Node]
    """The nodes that survive pruning. They include the targets."""
    parents_or_spouses: Mapping[Node, frozenset[Node]]
    """For each target, its neighbours that have an arrowhead at it and are not targets."""
    invariance_sets: Mapping[Node, frozenset[Node]]
    """For each changed node that is no target, the nodes given which it is invariant."""
    steps: tuple[Step, ...] = ()
    complete: bool = True
    """False if the search stopped at its bound, so that some targets may be false."""
    notes: tuple[str, ...] = ()
    """What to keep in mind when reading this result."""

    def invariance_set(self, node: Node) -> frozenset[Node]:
        """The nodes given which ``node`` behaves alike in both settings."""
        if node not in self.nodes:
            raise CdvizError(f"There is no node {node!r}, only {listing(map(repr, self.nodes))}.")
        if node in self.targets:
            raise CdvizError(f"{node} is a target, so no set makes it invariant.")
        return self.invariance_sets.get(node, frozenset(self.nodes) - {node})

    def explain(self) -> str:
        """The reason for every decision, one to a line."""
        return "\n".join((*(step.reason for step in self.steps), *self.notes))

    def __repr__(self) -> str:
        names = listing(v for v in self.nodes if v in self.targets)
        summary = f"target{'s' * (len(self.targets) > 1)} {names}" if names else "no targets"
        return "\n".join((f"<Findings: {summary}>", *self.notes))


def given_text(nodes: tuple[Node, ...] | list[Node]) -> str:
    """How a sentence says what a node is regressed on."""
    return f"given {listing(nodes)}" if nodes else "on its own"
