"""Exercises on v-structures and Markov equivalence."""

from random import Random

from cdviz.exercises import PickEdges, Remark, kind_on_graph, random_dag
from cdviz.graphs.essential import v_structures
from cdviz.graphs.graph import DAG
from cdviz.graphs.names import Edge


def _with_a_v_structure(rng: Random, difficulty: int) -> DAG | None:
    """Past the easiest level, it also has a collider whose parents are adjacent, as a trap."""
    dag = random_dag(rng, nodes=3 + difficulty + rng.randint(0, 1), edges=2 + 2 * difficulty)
    inside = {(end, c) for a, c, b in v_structures(dag) for end in (a, b)}
    outside = [edge for edge in dag.edges if edge not in inside]
    has_trap = any(len(dag.parents(head)) > 1 for _, head in outside)
    return dag if inside and outside and (has_trap or difficulty == 1) else None


@kind_on_graph("v-structures", lesson=2, title="Find the v-structures", draw=_with_a_v_structure)
def find_v_structures(dag: DAG, rng: Random) -> PickEdges:
    def why(edge: Edge) -> Remark:
        a, c = edge
        others = [b for b in dag.parents(c) if b != a]
        for b in others:
            if not dag.is_adjacent(a, b):
                return Remark(
                    f"{dag.spell(a, c)} ← {dag.label(b)} is a v-structure, because no edge joins "
                    f"{dag.listing((a, b))}.",
                    edges={(a, c): "focus", (b, c): "focus"},
                )
        reason = f"it is the only arrow into {dag.label(c)}"
        if others:
            reason = (
                f"{dag.label(a)} is adjacent to every other parent of {dag.label(c)} "
                f"({dag.listing(others)})"
            )
        shields = {(a, b): "witness" for b in others}
        return Remark(f"{dag.spell(a, c)} is in no v-structure: {reason}.", edges=shields)

    colliders = [v for v in dag.nodes if len(dag.parents(v)) > 1]
    return PickEdges(
        "Which arrows are part of a v-structure?",
        dag,
        solution={(end, c) for a, c, b in v_structures(dag) for end in (a, b)},
        why=why,
        hints=[
            "A v-structure is two arrows into one node, from nodes that no edge joins.",
            Remark(
                f"Two or more arrows meet only at {dag.listing(colliders) or 'no node'}. Check "
                "each pair of parents for an edge between them.",
                nodes=dict.fromkeys(colliders, "focus"),
            ),
        ],
        steps=[why((a, c)) for c in colliders for a in dag.parents(c)],
    )
