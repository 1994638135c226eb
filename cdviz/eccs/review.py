"""A person and a strategy, correcting a graph one pair at a time."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cdviz.arguments import whole_number
from cdviz.eccs.edges import Claim, Edges, EdgeState, members
from cdviz.eccs.problem import NO_PATH, Plan, Problem
from cdviz.eccs.records import ANSWERS, Answer, Judgement, Question
from cdviz.eccs.strategies import STRATEGIES, strategy_name
from cdviz.eccs.wording import change_in_ate, cycle_through, state_refusal
from cdviz.effects.adjustment import Effect
from cdviz.effects.columns import table_for
from cdviz.effects.estimate import Estimate
from cdviz.effects.regression import Regressions
from cdviz.errors import CdvizError, CycleError, GraphError, LimitError, listing
from cdviz.graphs.graph import DAG, PDAG, as_dag
from cdviz.graphs.names import Edge, Node, sort_nodes
from cdviz.sem.data import as_matrix

MOST_NODES = 300


@dataclass(eq=False)
class _Moment:
    edges: Edges
    estimate: Estimate
    judgements: tuple[Judgement, ...] = ()
    earlier: _Moment | None = None
    plan: Plan | None = None
    is_planned: bool = False


class Review:
    """Checks the parts of ``dag`` that matter to the effect of ``treatment`` on ``outcome``.

    `suggest` names a pair, and `judge` settles that pair or any other (Markakis et al. 2024).
    ``data`` is a DataFrame, an array or the path of a CSV file, with a column for each node; the
    others are listed in ``unused_columns``. ``strategy`` is one of `STRATEGIES`. The data are read
    once, in O(rows × n²). A suggestion then weighs O(n²) edits, or by default, up to 13 nodes,
    samples graphs in O(n² 2ⁿ). The limit is 300 nodes, and 100 for HeuristicEdit.

    >>> import cdviz as cd
    >>> cars = cd.datasets.auto_mpg_graph(), cd.datasets.auto_mpg()
    >>> review = Review(*cars, treatment="horsepower", outcome="mpg", strategy="SingleEdit")
    >>> review.suggest()
    ('weight', 'mpg')
    >>> review.judge("weight", "mpg", "->")
    weight → mpg is now fixed. The ATE stays at -0.0473.
    """

    start: DAG
    treatment: Node
    outcome: Node
    strategy: str
    seed: int
    unused_columns: list[Node]
    _problem: Problem
    _now: _Moment

    def __init__(
        self,
        dag: PDAG,
        data: object,
        treatment: Node,
        outcome: Node,
        *,
        strategy: str | None = None,
        seed: int = 0,
    ) -> None:
        effect = Effect(dag, treatment, outcome)
        self.start = dag = effect.dag
        if len(dag.nodes) > MOST_NODES:
            raise LimitError(f"A review takes at most {MOST_NODES} nodes, not {len(dag.nodes):,}.")
        self.treatment, self.outcome, self.seed = treatment, outcome, whole_number(seed, "A seed")
        self.strategy = strategy_name(strategy)
        table, self.unused_columns = table_for(dag, data, dag.nodes)
        regressions = Regressions(as_matrix(table, dag.nodes).values)
        self._problem = Problem(regressions, effect.t, effect.y, dag.labels)
        edges = Edges.of(dag)
        self._now = _Moment(edges, self._estimate(edges))

    @property
    def ate(self) -> Estimate:
        """The effect that the graph implies now: a float, with ``.interval``."""
        return self._now.estimate

    @property
    def graph(self) -> DAG:
        start = self.start
        arcs = self._arcs(self._now.edges.children)
        return DAG(arcs, start.nodes, positions=start.positions, roles=start.roles)

    @property
    def fixed(self) -> tuple[Edge, ...]:
        """The arrows that are settled as present."""
        return self._arcs(self._now.edges.fixed)

    @property
    def banned(self) -> tuple[Edge, ...]:
        """The arrows that are settled as absent, which include the reverse of each fixed one."""
        return self._arcs([heads ^ 1 << v for v, heads in enumerate(self._now.edges.banned)])

    @property
    def judgements(self) -> tuple[Judgement, ...]:
        return self._now.judgements

    def state(self, a: Node, b: Node) -> EdgeState:
        """The state of the arrow ``a`` → ``b``."""
        return self._now.edges.state(self.start.id_of(a), self.start.id_of(b))

    def is_settled(self, a: Node, b: Node) -> bool:
        """Whether one arrow between the two is fixed, or both are banned."""
        return self._now.edges.is_settled(*self._pair(a, b))

    def suggest(self) -> Edge | None:
        """The unsettled pair to judge next, or None if the strategy has no question."""
        plan, nodes = self._plan(), self.start.nodes
        return (nodes[plan.claims[0].a], nodes[plan.claims[0].b]) if plan else None

    @property
    def question(self) -> Question | None:
        """The suggestion, with its reason and the ATE under each answer."""
        if not (plan := self._plan()):
            return None
        claim, edges = plan.claims[0], self._now.edges
        a, b = self.start.nodes_at(claim[:2], keep_order=True)
        edit: Literal["add", "remove", "flip", "check"] = "remove"
        if edges.agrees(claim):
            edit = "check"
        elif claim.joined:
            edit = "flip" if edges.has(claim.b, claim.a) else "add"
        chances = dict(zip(ANSWERS, plan.chances, strict=True)) if plan.chances else None
        return Question(a, b, edit, plan.reason, self.outcomes(a, b), chances)

    def outcomes(self, a: Node, b: Node) -> dict[Answer, float]:
        """The ATE after each answer about a pair, less any that would make fixed arrows a cycle."""
        results = {}
        for answer in ANSWERS:
            edges = self._now.edges.copy()
            if edges.settle(self._claim(a, b, answer)) is not None:
                results[answer] = self._problem.ate_of(edges)
        return results

    def ate_in(self, dag: PDAG) -> Estimate:
        """The ATE that another DAG on the same nodes implies, from the same data."""
        dag = as_dag(dag)
        if odd := set(dag.nodes) ^ set(self.start.nodes):
            raise GraphError(f"Only one of the two graphs has {listing(sort_nodes(odd))}.")
        return self._estimate(Edges.of(dag))

    def judge(self, a: Node, b: Node, answer: Answer) -> Judgement:
        """Settle a pair as "->" (a causes b), "<-" (b causes a) or "none" (no edge).

        If the arrow closes a cycle, the first unjudged arrow of each such cycle is removed. A
        cycle of fixed arrows is refused. Judging a pair again replaces the earlier answer.
        """
        now, claim, dag = self._now, self._claim(a, b, answer), self.start
        edges = now.edges.copy()
        cut = edges.settle(claim)
        if cut is None:
            cycle = dag.nodes_at(cycle_through(claim, now.edges.fixed), keep_order=True)
            raise CycleError(
                f"{dag.spell(*cycle[:2])} would close the cycle {dag.spell(*cycle, cycle[0])}, "
                "whose other arrows are all fixed. Change one of those answers first.",
                cycle,
            )
        removed = tuple((dag.nodes[tail], dag.nodes[head]) for tail, head in cut)
        tail, head = dag.labels[claim.a], dag.labels[claim.b]
        sentence = f"An edge between {tail} and {head} is now banned."
        if claim.joined:
            sentence = f"{tail} → {head} is now fixed."
        if removed:
            cycle = dag.nodes_at(cycle_through(claim, now.edges.children), keep_order=True)
            sentence += (
                f" It would close the cycle {dag.spell(*cycle, cycle[0])}, so "
                f"{listing(dag.spell(*arc) for arc in removed)}, which nobody has confirmed, "
                f"{'are' if len(removed) > 1 else 'is'} removed."
            )
        after = self._estimate(edges)
        sentence += " " + change_in_ate(dag, now.estimate, after, self.treatment, self.outcome)
        judgement = Judgement(a, b, answer, now.estimate, after, removed, sentence)
        rest = _rest_of(now.plan, claim, edges)
        self._now = _Moment(edges, after, (*now.judgements, judgement), now, rest, bool(rest))
        return judgement

    def add(self, a: Node, b: Node) -> None:
        """Draw the absent arrow ``a`` → ``b``, leaving it open to question."""
        edges, u, v = self._editing(a, b, "added", EdgeState.ABSENT)
        self._link(edges, u, v)

    def remove(self, a: Node, b: Node) -> None:
        """Rub out the present arrow ``a`` → ``b``, leaving it open to question."""
        edges, u, v = self._editing(a, b, "removed", EdgeState.PRESENT)
        edges.unlink(u, v)
        self._advance(edges)

    def flip(self, a: Node, b: Node) -> None:
        """Turn the present arrow ``a`` → ``b`` round, leaving it open to question."""
        edges, u, v = self._editing(a, b, "flipped", EdgeState.PRESENT)
        self._editing(b, a, "added", EdgeState.ABSENT)
        edges.unlink(u, v)
        self._link(edges, v, u)

    def fix(self, a: Node, b: Node) -> None:
        """Settle the present arrow ``a`` → ``b`` as true, which bans its reverse."""
        edges, u, v = self._editing(a, b, "fixed", EdgeState.PRESENT)
        edges.settle(Claim(u, v, True))
        self._advance(edges)

    def unfix(self, a: Node, b: Node) -> None:
        """Open a fixed arrow, and its reverse, to question again."""
        edges, u, v = self._editing(a, b, "unfixed", EdgeState.FIXED)
        edges.fixed[u] ^= 1 << v
        edges.banned[v] ^= 1 << u
        self._advance(edges)

    def ban(self, a: Node, b: Node) -> None:
        """Settle the absent arrow ``a`` → ``b`` as false. Its reverse stays as it is."""
        edges, u, v = self._editing(a, b, "banned", EdgeState.ABSENT)
        edges.banned[u] |= 1 << v
        self._advance(edges)

    def unban(self, a: Node, b: Node) -> None:
        """Open a banned arrow to question again, unless its reverse is fixed."""
        edges, u, v = self._editing(a, b, "unbanned", EdgeState.BANNED)
        if edges.state(v, u) is EdgeState.FIXED:
            spell = self.start.spell
            raise GraphError(f"{spell(a, b)} stays banned while {spell(b, a)} is fixed.")
        edges.banned[u] ^= 1 << v
        self._advance(edges)

    def undo(self) -> None:
        """Take back the last judgement or edit."""
        if self._now.earlier is None:
            raise CdvizError("There is nothing to undo.")
        self._now = self._now.earlier

    def copy(self, strategy: str | None = None, seed: int | None = None) -> Review:
        """A review that goes its own way from here, in O(1): it shares the factored data."""
        other = copy.copy(self)
        other.strategy = strategy_name(strategy or self.strategy)
        other.seed = self.seed if seed is None else whole_number(seed, "A seed")
        if (other.strategy, other.seed) != (self.strategy, self.seed):
            other._now = replace(self._now, plan=None, is_planned=False)
        return other

    def __repr__(self) -> str:
        effect = f"{self.start.label(self.treatment)} on {self.start.label(self.outcome)}"
        return f"<Review of {effect}, {len(self.judgements)} judged: {self.ate!r}>"

    def _plan(self) -> Plan | None:
        now = self._now
        if not now.is_planned:
            seed = self.seed << 32 | len(now.judgements)
            now.plan = STRATEGIES[self.strategy](self._problem, now.edges, seed)
            now.is_planned = True
        return now.plan

    def _estimate(self, edges: Edges) -> Estimate:
        chosen = self._problem.optimal_set(edges.parents, edges.children)
        nodes = None if chosen == NO_PATH else frozenset(self.start.nodes_at(members(chosen)))
        return Estimate(self._problem.fit(chosen), nodes)

    def _arcs(self, heads: Sequence[int]) -> tuple[Edge, ...]:
        nodes = self.start.nodes
        return tuple((nodes[a], nodes[b]) for a, bits in enumerate(heads) for b in members(bits))

    def _pair(self, a: Node, b: Node) -> tuple[int, int]:
        u, v = self.start.id_of(a), self.start.id_of(b)
        if u == v:
            raise GraphError(f"An edge joins two different nodes, not {a} to itself.")
        return u, v

    def _claim(self, a: Node, b: Node, answer: Answer) -> Claim:
        u, v = self._pair(a, b)
        if answer not in ANSWERS:
            raise CdvizError(f"An answer is '->', '<-' or 'none', not {answer!r}.")
        return Claim(v, u, True) if answer == "<-" else Claim(u, v, answer == "->")

    def _editing(self, a: Node, b: Node, verb: str, needed: EdgeState) -> tuple[Edges, int, int]:
        u, v = self._pair(a, b)
        if (state := self._now.edges.state(u, v)) is not needed:
            raise GraphError(state_refusal(self.start.spell(a, b), verb, state, needed))
        return self._now.edges.copy(), u, v

    def _link(self, edges: Edges, u: int, v: int) -> None:
        edges.link(u, v)
        DAG(self._arcs(edges.children))  # refuses a cycle, and names it
        self._advance(edges)

    def _advance(self, edges: Edges) -> None:
        self._now = _Moment(edges, self._estimate(edges), self.judgements, self._now)


def _rest_of(plan: Plan | None, settled: Claim, edges: Edges) -> Plan | None:
    """What is left to ask of a plan, now that one pair is settled."""
    if plan is None or len(plan.claims) == 1:
        return None
    first, *later = plan.claims
    if {first.a, first.b} != {settled.a, settled.b}:
        return None
    if plan.served == "while applied":
        if edges.has(first.a, first.b) != first.joined:
            return None
        later = [claim for claim in later if not edges.agrees(claim)]
    return replace(plan, claims=tuple(later)) if later else None
