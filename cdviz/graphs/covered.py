"""Covered edges: the arrows that can be reversed without leaving the equivalence class."""

from dataclasses import dataclass

from cdviz.errors import GraphError
from cdviz.graphs.graph import DAG, PDAG, as_dag
from cdviz.graphs.names import Edge, Node


@dataclass(frozen=True)
class Obstacle:
    """Why ``arc`` = (u, v) is not covered: ``witness`` is a parent of one end and not the other.

    ``kind`` says what reversing it would do: "cycle" (u → witness → v), "new v-structure"
    (witness → u ← v) or "lost v-structure" (u → v ← witness). ``sentence`` says so in words.
    """

    kind: str
    arc: Edge
    witness: Node
    sentence: str

    @property
    def pattern(self) -> tuple[Edge, ...]:
        """The witness's arrows that stand in the way."""
        (u, v), w = self.arc, self.witness
        if self.kind == "cycle":
            return (u, w), (w, v)
        return ((w, u if self.kind == "new v-structure" else v),)


def covered_edges(dag: PDAG) -> tuple[Edge, ...]:
    """The arrows u → v where v's parents are exactly u and u's parents (Chickering 1995).

    Reversing one arrow keeps the equivalence class exactly when it is covered. Costs O(n + m).

    >>> covered_edges(DAG([("a", "b"), ("b", "c")]))
    (('a', 'b'),)
    """
    dag = as_dag(dag)
    nodes = dag.nodes
    return tuple((nodes[u], nodes[v]) for u, v in sorted(covered_ids(dag)))


def covered_ids(dag: DAG) -> list[tuple[int, int]]:
    """The covered edges as ids, heads in topological order. They form a forest of out-trees."""
    parents, last = dag.parent_ids, dag.last_parent_ids
    return [
        (u, v)
        for v in dag.topological_ids
        if (u := last[v]) >= 0
        and len(parents[u]) + 1 == len(parents[v])
        and parents[u] < parents[v]
    ]


def why_not_covered(dag: PDAG, a: Node, b: Node) -> Obstacle | None:
    """What stops the edge between ``a`` and ``b`` from being reversed, or None if it is covered.

    Costs the degrees of its ends (Chickering 1995).

    >>> why_not_covered(DAG([("a", "b"), ("b", "c")]), "b", "c").sentence
    'Reversing b → c would make the new v-structure a → b ← c, as a and c are not adjacent.'
    """
    dag = as_dag(dag)
    u, v = arc_ids(dag, a, b)
    parents, names = dag.parent_ids, dag.labels
    tail, head, others = names[u], names[v], parents[v] - parents[u] - {u}
    if found := others & dag.child_ids[u]:
        kind, w = "cycle", names[min(found)]
        effect = f"close the cycle {tail} → {w} → {head} → {tail}"
    elif found := others:
        kind, w = "lost v-structure", names[min(found)]
        effect = f"destroy the v-structure {tail} → {head} ← {w}"
    elif found := parents[u] - parents[v]:
        kind, w = "new v-structure", names[min(found)]
        effect = (
            f"make the new v-structure {w} → {tail} ← {head}, as {w} and {head} are not adjacent"
        )
    else:
        return None
    sentence = f"Reversing {tail} → {head} would {effect}."
    return Obstacle(kind, (dag.nodes[u], dag.nodes[v]), dag.nodes[min(found)], sentence)


def reverse_covered(dag: PDAG, a: Node, b: Node) -> DAG:
    """The equivalent DAG with the covered edge between ``a`` and ``b`` reversed, in O(n).

    Such moves reach the whole class (Chickering 1995). Any other edge is refused, with the reason.

    >>> reverse_covered(DAG([("a", "b"), ("b", "c")]), "a", "b")
    DAG([('b', 'a'), ('b', 'c')])
    """
    dag = as_dag(dag)
    if obstacle := why_not_covered(dag, a, b):
        raise GraphError(obstacle.sentence)
    u, v = arc_ids(dag, a, b)
    parents = list(dag.parent_ids)
    parents[u], parents[v] = parents[u] | {v}, parents[u]
    return DAG.oriented_like(dag, parents, dag.undirected_ids)


def arc_ids(dag: DAG, a: Node, b: Node) -> tuple[int, int]:
    """The ids of the tail and head of the edge between ``a`` and ``b``."""
    u, v = dag.id_of(a), dag.id_of(b)
    if u not in dag.adjacent_ids[v]:
        raise GraphError(f"There is no edge between {dag.labels[u]} and {dag.labels[v]}.")
    return (u, v) if u in dag.parent_ids[v] else (v, u)
