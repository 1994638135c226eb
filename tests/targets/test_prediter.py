import numpy as np
import pytest

import cdviz as cd
from cdviz import targets
from cdviz.sem import LinearModel
from tests import cases

CASES = cases.load("targets")


def change_of(case):
    models = [
        LinearModel(
            cd.DAG([edge[:2] for edge in case[f"edges_{i}"]], range(case["p"])),
            {(a, b): weight for a, b, weight in case[f"edges_{i}"]},
            dict(enumerate(case[f"noise_var_{i}"])),
        )
        for i in (1, 2)
    ]
    return targets.Change(*models, case["latents"])


def by_node(table):
    return {int(node): set(nodes) for node, nodes in table.items()}


def residual_variance(covariance, v, given):
    links = covariance[given, v]
    return covariance[v, v] - links @ np.linalg.solve(covariance[np.ix_(given, given)], links)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_case(case):
    change = change_of(case)
    graph = change.dag, case["latents"], case["targets"]
    assert list(change.targets) == case["targets"]
    assert change.difference() == pytest.approx(np.array(case["delta"]), abs=1e-12)
    assert targets.effective_targets(*graph) == set(case["K"])

    units = np.logspace(-6, 6, len(change.observed))
    rescaled = [covariance * np.outer(units, units) for covariance in change.covariances]
    for found in (
        change.expected(),
        change.prediter(),
        targets.from_covariances(*rescaled, change.observed),
    ):
        assert (found.targets, found.changed) == (set(case["K"]), set(case["S_delta"]))
        assert found.parents_or_spouses == by_node(case["ps"])
        assert found.complete
        for v in set(change.observed) - found.targets:
            given = sorted(found.invariance_set(v))
            one, two = (
                residual_variance(model.covariance(), v, given)
                for model in (change.before, change.after)
            )
            assert one == pytest.approx(two, abs=1e-10)
    assert change.expected().invariance_sets == by_node(case["invariance_set"])

    mag = cd.mag(*graph[:2])
    arrows, hidden = ([e[:2] for e in case["mag_edges"] if e[2] == k] for k in ("->", "<->"))
    assert mag == cd.MixedGraph(nodes=case["observed"], directed=arrows, bidirected=hidden)
    assert {k: targets.parents_or_spouses(mag, k) for k in case["K"]} == by_node(case["ps_all"])
    switch = [("F", k) for k in case["K"]]
    assert targets.i_mag(*graph) == cd.MixedGraph(
        mag.marked_edges, [*mag.nodes, "F"], directed=switch
    )
    pag = cd.pag(mag)
    assert targets.psi_pag(pag, change.prediter()) == targets.psi_pag(pag, change.expected())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_default_on_a_large_sample(case):
    found = targets.estimate(*change_of(case).draw(40_000)).targets
    assert found <= set(case["K"])
    if case["smallest_nonzero"] > 0.015 or case["K"] == case["targets"]:
        assert found == set(case["K"])


def test_the_trace_matches_the_matrices():
    change = targets.poster_change()
    steps = change.prediter().steps
    assert {step.kind for step in steps} == {"prune", "clear", "target", "parent", "not parent"}
    for step in steps[1:]:
        i, j = (step.subset.index(step.nodes[end]) for end in (0, -1))
        assert (change.difference(step.subset)[i, j] == 0) == (step.kind in ("clear", "not parent"))


def test_a_search_that_would_explode_is_bounded_and_says_so():
    change = targets.random_change(100, targets=20)
    found = targets.from_covariances(*change.covariances, change.observed, max_subsets=2000)
    assert not found.complete
    assert "2,000 smallest" in repr(found)
    assert found.targets >= change.expected().targets
    assert not targets.estimate(*change.draw(2000), "prediter", max_subsets=100).complete


def test_the_lasso_meets_its_optimality_conditions():
    from cdviz.targets.lasso import solve_lassos

    first, second = targets.random_change(9, 1, 3, seed=2).covariances
    exact = np.linalg.inv(first) - np.linalg.inv(second)
    assert targets.lasso_difference(first, second, 0) == pytest.approx(exact, abs=1e-3)

    found, step = np.zeros_like(first), 1 / np.linalg.norm(first, 2) / np.linalg.norm(second, 2)
    for _ in range(8000):  # proximal gradient descent: another route to the same minimum
        found -= step * (first @ found @ second - second + first)
        found = np.sign(found) * np.maximum(abs(found) - 0.1 * step, 0)
    answers, converged = solve_lassos(np.stack([first, first]), np.stack([second, first]), 0.1)
    assert converged
    assert answers[0] == pytest.approx((found + found.T) / 2, abs=1e-3)
    assert 0 < np.count_nonzero(answers[0]) < found.size / 2
    assert not answers[1].any()


def test_the_published_method_finds_two_of_five_nominal_targets_in_sachs():
    baseline, lasso = cd.datasets.sachs("baseline"), targets.Lasso(0.3, 0.3, None, 0.01, True)
    found, ranked_first = set(), set()
    for name in ("aktinhib", "g0076", "psitect", "u0126", "ly"):
        data, nominal = cd.datasets.sachs(name), {cd.datasets.SACHS_CONDITIONS[name].target}
        found |= nominal & targets.estimate(baseline, data, "prediter", lasso=lasso).targets
        ranked_first |= nominal & {targets.rank(baseline, data)[0].node}
    assert found == ranked_first == {"Mek", "PIP2"}


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        (np.eye(2), np.eye(3), "one size"),
        (np.ones((5, 2)), np.ones((5, 2)), "square"),
        (np.eye(2), [[1, 1], [0, 1]], "symmetric"),
        (np.eye(2), np.ones((2, 2)), "positive definite"),
        (np.eye(1), [["x"]], "numbers"),
    ],
)
def test_bad_covariances(first, second, words):
    with pytest.raises(cd.DataError, match=words):
        targets.from_covariances(first, second)
