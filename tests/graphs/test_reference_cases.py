import math

import pytest

import cdviz as cd
from cdviz.design.verification import UnverifiableError
from tests import cases

GRAPHS = cases.load("graphs")
TASKS = ("closure", "is_cpdag", "essential", "shd")
PITFALLS = [case for case in cases.load("pitfalls") if case["task"] in TASKS]


def dag_of(case):
    return cd.DAG(case["edges"], range(case["n"]))


def pdag_of(fields, nodes=None):
    return cd.PDAG(fields["directed"], fields["undirected"], nodes or fields["nodes"])


def orients(dag, nodes, arcs):
    known = cd.essential_graph(dag, [{v} for v in nodes])
    return all(known.has_arc(*arc) for arc in arcs)


def test_essential_graphs_and_class_sizes():
    for case in GRAPHS:
        graph = cd.essential_graph(dag_of(case))
        assert graph == pdag_of(case["cpdag"], graph.nodes), case["id"]
        assert cd.count_dags(graph) == int(case["mec_size"]), case["id"]
        assert cd.is_essential(graph), case["id"]


def test_interventional_essential_graphs_at_once_and_step_by_step():
    for case in GRAPHS:
        dag = dag_of(case)
        for entry in case["interventional"]:
            stepwise, together = cd.Oracle(dag), cd.Oracle(dag)
            for nodes in entry["targets"]:
                stepwise.intervene(nodes)
            together.intervene_all(entry["targets"])
            graph = cd.essential_graph(dag, entry["targets"])
            assert graph == stepwise.graph == together.graph == pdag_of(entry, dag.nodes)
            assert stepwise.interventions == together.interventions
            assert cd.count_dags(graph) == int(entry["mec_size"]), case["id"]


def test_covered_edges_and_verification_numbers():
    for case in GRAPHS:
        dag = dag_of(case)
        assert set(cd.covered_edges(dag)) == set(map(tuple, case["covered_edges"])), case["id"]
        chosen = cd.verifying_set(dag)
        assert len(chosen) == cd.verification_number(dag) == case["nu"], case["id"]
        assert orients(dag, chosen, dag.edges)


def test_cheapest_verifying_sets():
    for case in GRAPHS:
        dag = dag_of(case)
        for entry in case.get("weighted") or ():
            costs = {v: math.inf if w is None else w for v, w in enumerate(entry["weights"])}
            if entry["cost"] is None:
                with pytest.raises(UnverifiableError):
                    cd.verifying_set(dag, costs)
            else:
                chosen = cd.verifying_set(dag, costs)
                assert sum(costs[v] for v in chosen) == entry["cost"], case["id"]
                assert orients(dag, chosen, dag.edges)


def test_subset_verification():
    for case in GRAPHS:
        if subset := case.get("subset"):
            dag, arcs = dag_of(case), subset["target_edges"]
            assert cd.verification_number(dag, edges=arcs) == subset["nu"], case["id"]
            assert orients(dag, cd.verifying_set(dag, edges=arcs), arcs)


@pytest.mark.parametrize("case", PITFALLS, ids=lambda case: case["id"])
def test_pitfall(case):
    given, expected = case["input"], case["expected"]
    if case["task"] == "shd":
        assert cd.structural_hamming_distance(pdag_of(given["a"]), pdag_of(given["b"])) == expected
    elif case["task"] == "is_cpdag":
        assert cd.is_essential(pdag_of(given)) == expected
    elif case["task"] == "closure":
        assert cd.meek_closure(pdag_of(given)) == pdag_of(expected, given["nodes"])
    else:
        graph = cd.essential_graph(pdag_of(given), given["interventions"])
        assert graph == pdag_of(expected, given["nodes"])
