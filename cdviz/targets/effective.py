"""What a graph says about an intervention: the augmented graph, the I-MAG and effective targets.

A switch F chooses between two settings and is a parent of each target (Jaber et al. 2020). Once
the latent nodes are hidden, F may be inseparable from nodes that nobody touched. Its neighbours
are the *effective targets*: the most that any method can tell from the two distributions.
"""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from cdviz.errors import GraphError
from cdviz.graphs.graph import DAG
from cdviz.graphs.idsets import reachable
from cdviz.graphs.mag import Projection, as_mag, mag, with_latents
from cdviz.graphs.mixed import ARROW, MixedGraph
from cdviz.graphs.names import Node
from cdviz.graphs.nodes import NamedNodes
from cdviz.graphs.separation import Path, d_separation
from cdviz.targets.findings import Findings

Nodes: TypeAlias = Iterable[Node]
Switches: TypeAlias = Nodes | Mapping[Node, Nodes]
"""The targets of one switch, or each switch's name and its targets."""


def switch_name(graph: NamedNodes) -> str:
    """The name of a lone switch: "F", with primes if the graph has a node of that name."""
    name = "F"
    while name in graph.index:
        name += "′"
    return name


def augmented_graph(
    dag: DAG | MixedGraph, latents: Nodes | None = None, targets: Switches = ()
) -> DAG:
    """The DAG with a switch F that points at each target (Jaber et al. 2020). Costs O(n + m).

    With more than two settings, ``targets`` maps a name for each pair of settings to the nodes
    whose equations differ within the pair. The latents get the role "latent".

    >>> augmented_graph(DAG([("a", "b")]), targets={"b"})
    DAG([('a', 'b'), ('F', 'b')])
    """
    dag, hidden = with_latents(dag, latents)
    switches = targets if isinstance(targets, Mapping) else {switch_name(dag): targets}
    if taken := [name for name in switches if name in dag.index]:
        raise GraphError(f"A switch needs a name of its own, but {dag.listing(taken)} is a node.")
    arcs = [
        (name, dag.nodes[v])
        for name, nodes in switches.items()
        for v in dag.ids_of(nodes, "The targets must be")
    ]
    roles = {dag.nodes[v]: {"latent"} for v in hidden}
    return DAG([*dag.directed, *arcs], [*dag.nodes, *switches], roles=roles)


def i_mag(
    dag: DAG | MixedGraph, latents: Nodes | None = None, targets: Switches = ()
) -> MixedGraph:
    """The MAG of the augmented graph (Jaber et al. 2020), at the cost of `mag`.

    >>> i_mag(DAG([("u", "a"), ("u", "b")]), latents={"u"}, targets={"a"})
    <MixedGraph: a ↔ b, F → a>
    """
    return mag(augmented_graph(dag, latents, targets))


def effective_targets(
    dag: DAG | MixedGraph, latents: Nodes | None = None, targets: Nodes = ()
) -> frozenset[Node]:
    """The observed nodes that no set of observed nodes separates from the switch.

    They are the observed targets and, with hidden confounders, perhaps more (Varıcı et al. 2022).
    Near linear, plus a search of the ancestors of each confounded descendant of a target.

    >>> dag = DAG([("L", "X"), ("L", "W"), ("X", "W")])
    >>> sorted(effective_targets(dag, latents={"L"}, targets={"X"}))
    ['W', 'X']
    """
    graph, hidden, switch = _augmented(dag, latents, targets)
    projection, below = Projection(graph, hidden), reachable(graph.child_ids, [switch])
    return frozenset(graph.nodes[v] for v in below - hidden if switch in projection.parents(v))


def inducing_path(
    dag: DAG | MixedGraph, a: Node, b: Node, latents: Nodes | None = None
) -> Path | None:
    """A path that no set of observed nodes blocks, which is why the MAG joins ``a`` and ``b``.

    Each observed node inside it is a collider and an ancestor of an end (Verma and Pearl 1990).
    None means that they can be separated. Costs O(n + m).

    >>> dag = DAG([("F", "X"), ("L", "X"), ("L", "W"), ("X", "W")])
    >>> print(inducing_path(dag, "F", "W", latents={"L"}))
    F → X ← L → W
    """
    dag, hidden = with_latents(dag, latents)
    ends = {dag.id_of(a), dag.id_of(b)}
    given = reachable(dag.parent_ids, ends) - ends - hidden
    return d_separation(dag, a, b, dag.nodes_at(given)).open_path


def parents_or_spouses(mag: MixedGraph | DAG, node: Node) -> frozenset[Node]:
    """The neighbours of ``node`` whose edge has an arrowhead at it. Costs O(degree).

    The terms are those of Richardson and Spirtes (2002).

    >>> sorted(parents_or_spouses(MixedGraph(directed=[(1, 2), (2, 4)], bidirected=[(2, 3)]), 2))
    [1, 3]
    """
    if not isinstance(mag, MixedGraph):
        mag = as_mag(mag)
    v = mag.id_of(node)
    return frozenset(mag.nodes[u] for u in mag.table[v] if mag.table[u][v] == ARROW)


def expected_findings(
    dag: DAG | MixedGraph, latents: Nodes | None = None, targets: Nodes = ()
) -> Findings:
    """What PreDITEr finds from exact covariances, read from the graph at the cost of `mag`.

    The changed nodes are the switch's Markov blanket. One that is no target is invariant given its
    changed ancestors (Varıcı et al. 2022).

    >>> found = expected_findings(DAG([("a", "b"), ("b", "c")]), targets={"b"})
    >>> sorted(found.changed), found.invariance_sets
    (['a', 'b'], {'a': frozenset()})
    """
    graph, _, at = _augmented(dag, latents, targets)
    switch, seen = graph.nodes[at], mag(graph)
    effective = frozenset(seen.neighbours(switch))
    spouses = [
        [u for u in ends if ends[u] == seen.table[u][v]] for v, ends in enumerate(seen.table)
    ]
    district = seen.nodes_at(reachable(spouses, seen.ids_of(effective)))
    changed = effective.union(district, *map(seen.arrows.parents, district)) - {switch}
    return Findings(
        tuple(v for v in seen.nodes if v != switch),
        effective,
        changed,
        {k: parents_or_spouses(seen, k) - effective - {switch} for k in seen.neighbours(switch)},
        {
            v: changed.intersection(graph.ancestors(v))
            for v in seen.nodes
            if v in changed and v not in effective
        },
    )


def _augmented(
    graph: DAG | MixedGraph, latents: Nodes | None, targets: Nodes
) -> tuple[DAG, frozenset[int], int]:
    """The augmented graph, with the ids of its latents and of its one switch."""
    dag, hidden = with_latents(graph, latents)
    switch = switch_name(dag)
    dag, hidden = with_latents(augmented_graph(dag, dag.nodes_at(hidden), {switch: targets}), None)
    return dag, hidden, dag.index[switch]
