"""Perfect answers to questions of independence, in any experiment."""

from collections.abc import Iterable
from dataclasses import dataclass

from cdviz.errors import listing
from cdviz.graphs.graph import DAG, PDAG, as_dag
from cdviz.graphs.names import Node
from cdviz.graphs.separation import d_separated
from cdviz.sem.independence import spell_p
from cdviz.sem.model import after_intervention


@dataclass(frozen=True)
class Answer:
    """Whether two variables are independent given some others, and the evidence if from data.

    >>> print(Answer("a", "c", ("b",), independent=True))
    a and c are independent given b
    """

    a: Node
    b: Node
    given: tuple[Node, ...]
    independent: bool
    correlation: float | None = None
    p_value: float | None = None

    def __str__(self) -> str:
        given = f" given {listing(self.given)}" if self.given else ""
        state = f"{'in' * self.independent}dependent{given}"
        if self.p_value is None:
            return f"{self.a} and {self.b} are {state}"
        evidence = f"r = {self.correlation:.2f}, {spell_p(self.p_value)}"
        return f"{self.a} and {self.b} look {state} ({evidence})"


class IndependenceOracle:
    """Hides a DAG, and says only what unlimited faithful data would: who is independent of whom.

    Unlike `cdviz.Oracle`, it gives away no skeleton. ``experiments`` lists the distinct sets that
    were intervened on, the empty one included. An answer costs O(n + m).

    >>> oracle = IndependenceOracle(PDAG([("a", "b")]))
    >>> oracle.independent("a", "b"), oracle.independent("a", "b", do={"b"})
    (False, True)
    """

    def __init__(self, dag: PDAG) -> None:
        self._dag = as_dag(dag)
        self.nodes = self._dag.nodes
        self._worlds: dict[frozenset[Node], DAG] = {}

    @property
    def experiments(self) -> tuple[frozenset[Node], ...]:
        return tuple(self._worlds)

    def independent(
        self, a: Node, b: Node, given: Iterable[Node] = (), do: Iterable[Node] = ()
    ) -> bool:
        """The answer in the experiment that sets each node of ``do`` at random."""
        return d_separated(self._world(do), a, b, given)

    def _world(self, do: Iterable[Node]) -> DAG:
        dag = self._dag
        nodes = frozenset(dag.nodes_at(dag.ids_of(do, "An intervention is")))
        if nodes not in self._worlds:
            self._worlds[nodes] = after_intervention(dag, nodes)
        return self._worlds[nodes]

    def __repr__(self) -> str:
        return f"<IndependenceOracle: {len(self.nodes)} nodes, {len(self._worlds)} experiments>"
