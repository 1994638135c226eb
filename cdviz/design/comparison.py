"""Racing policies on the same hidden DAGs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean, stdev
from typing import Any, NamedTuple

from cdviz import experiments
from cdviz.arguments import listed
from cdviz.design.oracle import Oracle
from cdviz.design.policies import OwnPolicy, policy_name
from cdviz.design.search import search
from cdviz.design.verification import verification_number
from cdviz.errors import CdvizError, LimitError, listing
from cdviz.graphs.graph import DAG, PDAG, as_dag

USUAL_POLICIES = ("default", "separator", "max-degree", "random")


class Estimate(NamedTuple):
    """A mean and its standard error, which is 0 for a single value."""

    mean: float
    error: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Estimate":
        return cls(fmean(values), stdev(values) / len(values) ** 0.5 if len(values) > 1 else 0)

    def __str__(self) -> str:
        return f"{self.mean:.2f} ± {self.error:.2f}"


@dataclass(frozen=True, repr=False)
class Comparison:
    """For each DAG its verification number, and each policy's ``costs`` and ``rounds`` on it.

    A policy that found some DAG too large is in ``refused`` instead.

    >>> compare([DAG([(1, 2), (2, 3)])], ["separator"]).costs
    {'separator': (1,)}
    """

    verification_numbers: tuple[int, ...]
    costs: Mapping[str, tuple[float, ...]]
    rounds: Mapping[str, tuple[int, ...]]
    refused: tuple[str, ...] = ()

    def mean(self, policy: str) -> Estimate:
        """The interventions that ``policy`` used, or their cost."""
        return Estimate.of(self._costs_of(policy))

    def ratio(self, policy: str) -> Estimate:
        """Its interventions over the verification number. A DAG that needs none counts as 1."""
        pairs = zip(self._costs_of(policy), self.verification_numbers, strict=True)
        return Estimate.of([cost / least if least else 1 for cost, least in pairs])

    def _costs_of(self, policy: str) -> tuple[float, ...]:
        if policy not in list(self.costs):
            raise CdvizError(f"{policy!r} has no results. These have: {listing(self.costs)}.")
        return self.costs[policy]

    def __repr__(self) -> str:
        rows = [("policy", "interventions", "× ν", "rounds")]
        rows += [
            (name, str(self.mean(name)), str(self.ratio(name)), f"{fmean(self.rounds[name]):.1f}")
            for name in sorted(self.costs, key=self.mean)
        ]
        rows += [(name, "too large", "", "") for name in self.refused]
        width = max(len(row[0]) for row in rows)
        return "\n".join(f"{a:{width}}{b:>17}{c:>14}{d:>9}".rstrip() for a, b, c, d in rows)


def compare(
    dags: Iterable[PDAG],
    policies: Iterable[str | OwnPolicy] = USUAL_POLICIES,
    *,
    seed: int = 0,
    workers: int | None = None,
    progress: bool = True,
    **rules: Any,
) -> Comparison:
    """Run `search` with each policy on each DAG, under the same ``rules``.

    The number of ``workers`` changes no result. Long work shows its progress. Costs one search per
    DAG and policy.

    >>> paths = [DAG([(1, 2), (2, 3)]), DAG([(2, 1), (2, 3)])]
    >>> print(compare(paths, ["default"]).mean("default"))
    1.00 ± 0.00
    """
    if isinstance(dags, PDAG) or hasattr(dags, "is_directed"):
        raise CdvizError("compare takes a list of DAGs. For just one, pass [dag].")
    truths, named = list(map(as_dag, listed(dags, "The DAGs"))), named_policies(policies)
    if not truths:
        raise CdvizError("A comparison needs at least one DAG.")
    task = partial(_race, policies=list(named.values()), rules=rules)
    rows = experiments.run(task, truths, seed=seed, workers=workers, progress=progress)
    columns = {name: [row[i] for row in rows] for i, name in enumerate(named)}
    finished = {name: list(filter(None, runs)) for name, runs in columns.items() if all(runs)}
    return Comparison(
        tuple(map(verification_number, truths)),
        {name: tuple(cost for cost, _ in runs) for name, runs in finished.items()},
        {name: tuple(rounds for _, rounds in runs) for name, runs in finished.items()},
        tuple(name for name in named if name not in finished),
    )


def named_policies(policies: Iterable[str | OwnPolicy]) -> dict[str, str | OwnPolicy]:
    """Each policy under a name of its own, even if two functions share theirs."""
    if isinstance(policies, str) or not isinstance(policies, Iterable):
        raise CdvizError(f"Expected a list of policies, such as [{policies!r}], not {policies!r}.")
    named: dict[str, str | OwnPolicy] = {}
    for policy in policies:
        name = policy_name(policy)
        named[f"{name} {len(named) + 1}" if name in named else name] = policy
    if not named:
        raise CdvizError("A comparison needs at least one policy.")
    return named


def _race(
    dag: DAG, seed: int, policies: Sequence[str | OwnPolicy], rules: Mapping[str, Any]
) -> list[tuple[float, int] | None]:
    results: list[tuple[float, int] | None] = []
    for policy in policies:
        try:
            run = search(Oracle(dag), policy, seed=seed, **rules)
            results.append((run.cost, len(run.rounds)))
        except LimitError:
            results.append(None)
    return results
