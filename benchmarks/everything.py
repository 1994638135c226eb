"""Every public function, on a small and a large input of each of several shapes.

    python -m benchmarks.everything [WORD ...]

Words pick the calls that hold them. A row shows the shape on which the large input is slowest.
"Growth" is that time over the time with a tenth of the edges or cells, so 10 is linear. A call is
given up after 30 seconds. With --all, every shape gets a row.
"""

import gc
import signal
import sys
from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations
from math import isqrt
from tempfile import TemporaryDirectory
from typing import Any

import cdviz as cd
from benchmarks.timing import cpu_ms, print_table
from cdviz.design.appraisal import _appraised

MOST_SECONDS = 30
SHAPES: dict[str, Callable[[int], cd.DAG]] = {
    "path": lambda m: cd.DAG((v, v + 1) for v in range(m)),
    "star": lambda m: cd.DAG((0, v + 1) for v in range(m)),
    "collider": lambda m: cd.DAG([*((v, m - 1) for v in range(m - 1)), (m - 1, m)]),
    "clique": lambda m: cd.DAG(combinations(range(isqrt(2 * m) + 1), 2)),
    "pairs": lambda m: cd.DAG((2 * v, 2 * v + 1) for v in range(m)),
    "chordal": lambda m: cd.families.chordal(m // 2, seed=41),
    "sparse": lambda m: cd.families.sparse(m // 2, seed=41),
    "dense": lambda m: cd.families.sparse(2 * isqrt(m) + 1, m, seed=41),
}
TABLES: dict[str, Callable[[int], tuple[int, int]]] = {
    "tall": lambda cells: (cells // 10, 10),
    "wide": lambda cells: (10 * isqrt(cells // 10), isqrt(cells // 10)),
}

# Each group is the edges in its large input, and its calls on the names of `Inputs`.
ON_GRAPHS = {
    10_000: """cd.DAG(edges); cd.PDAG(undirected=edges); cd.MixedGraph(directed=edges)
        cd.DAG.from_networkx(nx); dag.to_networkx(); cd.skeleton(dag); cd.essential_graph(dag)
        cd.meek_closure(cut); cd.meek_steps(cut); cd.orient(g, open_arcs)
        cd.consistent_extension(g); cd.is_essential(g); cd.chain_components(g); cd.clique_tree(g)
        cd.maximal_cliques(g); cd.count_dags(g); next(cd.list_dags(g)); cd.sample_dags(g)
        cd.disagreeing_dags(g, *covered); cd.covered_edges(dag); cd.why_not_covered(dag, *covered)
        cd.reverse_covered(dag, *covered); cd.markov_equivalent(dag, twin)
        cd.why_not_equivalent(dag, twin); cd.structural_hamming_distance(dag, g)
        cd.verification_number(dag); cd.verifying_set(dag, costs, edges[::3])
        cd.uncut_covered_edges(dag, singles); cd.d_separated(dag, a, b, some)
        repr(cd.d_separation(dag, a, b, some)); next(cd.paths_between(dag, a, b), None)
        cd.minimal_separator(dag, a, b); cd.mag(dag, few); cd.Oracle(dag).intervene(some)
        cd.search(cd.Oracle(dag)); cd.search(cd.Oracle(dag), "separator")
        design.plan_ahead(g); design.verifying_family(dag, 3); design.benchmark(dag)
        design.suggest(g); design.assess(g); design.advice_quality(twin, dag)
        design.Adversary(g).intervene({a}); design.spend_budget(g, 3)
        design.separating_system(dag.nodes, 5); discovery.binary_code_design(dag.nodes)
        discovery.single_vertex_design(dag.nodes); discovery.with_indicators(dag, [few])
        discovery.soft_essential_graph(dag, [few]); sem.after_intervention(dag, some)
        sem.LinearModel.random(dag, high=0.5, low=0).draw(10)
        effects.is_adjustment_set(dag, a, b, some); effects.check_adjustment(dag, a, b, some)
        effects.optimal_adjustment_set(dag, a, b); targets.augmented_graph(dag, few, {a})
        targets.effective_targets(dag, few, {a}); targets.i_mag(dag, few, {a})
        targets.expected_findings(dag, few, {a}); targets.inducing_path(dag, a, b, few)
        mixtures.Mixture([dag, twin]).true_edges; formats.graph_text(dag)
        formats.parse_graph(text); cd.write_graph(dag, file, overwrite=True)
        cd.read_graph(saved); targets.parents_or_spouses(dag, b)""",
    1_000: """cd.v_structures(dag); cd.minimal_separators(dag, a, b); cd.pag(dag); cd.pag_steps(dag)
        effects.minimal_adjustment_sets(dag, a, b); targets.psi_pag(pag, findings)
        targets.psi_pag_steps(pag, findings); discovery.unsettled_pairs(dag.nodes, [some, few])
        design.review([g, cd.essential_graph(dag, [{a}])], [{a}]); design.compare([dag])
        mixtures.Mixture([dag, twin]).emergent_pairs
        mixtures.Mixture([dag, twin]).breaking_set(b)""",
    200: """discovery.pc(dag, max_given=2); discovery.identify(dag)
        mixtures.discover(mixtures.Mixture([dag, twin]).oracle())""",
}
ON_TABLES = {
    400_000: """sem.as_matrix(data); sem.fisher_z(data, a, b, few); sem.FisherZ(data)(a, b)
        discovery.pc(data, 0.001); discovery.orient_from_samples(g, [({a}, after)])
        effects.ate(dag, data, a, b); effects.regress(data, a, b, some); formats.parse_data(csv)
        targets.estimate(data, after); targets.compare({1: data, 2: after})
        eccs.Review(dag, data, a, b).suggest()""",
    40_000: """targets.rank(data, after); targets.estimate(data, after, "prediter")
        targets.from_covariances(*covariances); targets.lasso_difference(*covariances, 0.1)
        sem.partial_correlation(covariances[0], 0, 1, range(2, len(dag.nodes)))
        eccs.simulate(eccs.Review(dag, data, a, b), twin, 3)""",
}
ON_NUMBERS = {
    20_000: """cd.families.path(n); cd.families.star(n); cd.families.tree(n); cd.families.sparse(n)
        cd.families.chordal(n); cd.families.tree_like(n)""",
    300: """cd.families.clique(n); cd.families.er_moral(n); cd.families.gnp_tree(n)
        discovery.number_of_dags(n); mixtures.random_mixture(n); mixtures.worst_case(n)
        mixtures.tree_worst_case(n); targets.random_change(n, 2, 2)""",
    50: "eccs.random_model(n); eccs.random_instance(n); eccs.compare(n, ['SingleEdit'])",
}
FIXED = """datasets.sachs(); datasets.nhefs(); datasets.auto_mpg(); eccs.example()
    discovery.all_dags(range(4)); mixtures.example("five"); targets.poster_change()
    effects.adjustment_sets(cd.networks.load("sachs"), "Mek", "Akt")
    discovery.pc(cd.networks.load("hailfinder")); eccs.full_design(1, 1, 1, nodes=5)"""


class Inputs(dict[str, Any]):
    """The names that a call may use, each built when first asked for."""

    def __init__(self, dag: cd.DAG, rows: int = 0) -> None:
        order = dag.nodes_at(dag.topological_ids, keep_order=True)
        a = next(v for v in order if dag.children(v))
        b = max(dag.descendants(a), key={v: i for i, v in enumerate(order)}.__getitem__)
        others = [v for v in order if v not in (a, b)]
        super().__init__(dag=dag, a=a, b=b, some=set(others[1::5]), few=set(others[2:12:4]))
        self.update(rows=rows, labels=dag.labels)  # labels are worked out once for each graph

    def __missing__(self, name: str) -> object:
        self[name] = eval(RECIPES[name], SCOPE, self)
        return self[name]


RECIPES = {
    "edges": "list(dag.directed)",
    "nx": "dag.to_networkx()",
    "g": "cd.essential_graph(dag)",
    "open_arcs": "sorted(set(dag.directed) - set(g.directed))",
    "cut": "cd.orient(g, open_arcs[::7])",
    "covered": "(cd.covered_edges(dag) or dag.directed)[0]",
    "twin": "cd.sample_dags(g, seed=1)[0]",
    "costs": "{v: 1 + v % 7 for v in dag.nodes}",
    "singles": "[{v} for v in some]",
    "text": "formats.graph_text(dag)",
    "file": "f'{folder}/written.dagitty'",
    "saved": "cd.write_graph(dag, f'{folder}/{hash(dag)}.dagitty')",
    "pag": "cd.pag(dag)",
    "findings": "targets.expected_findings(dag, targets={a})",
    "model": "sem.LinearModel.random(dag, standardise=True)",
    "data": "model.sample(rows)",
    "after": "model.do({a}, variance=3).sample(rows, seed=1)",
    "covariances": "model.covariance(), model.soft({a}, scale=2).covariance()",
    "csv": "data.round(4).to_csv(index=False)",
}
FOLDER = TemporaryDirectory()
PACKAGES = "datasets design discovery eccs effects formats mixtures sem targets"
SCOPE = {"cd": cd, "folder": FOLDER.name} | {name: getattr(cd, name) for name in PACKAGES.split()}


@cache
def graph_inputs(shape: str, edges: int) -> Inputs:
    return Inputs(SHAPES[shape](edges))


@cache
def table_inputs(shape: str, cells: int) -> Inputs:
    rows, columns = TABLES[shape](cells)
    return Inputs(cd.families.sparse(columns, columns, seed=41), rows)


def measure(call: str, inputs: dict[str, Any]) -> float | str:
    """Milliseconds, or why there are none."""
    code = compile(call, call, "eval")
    signal.setitimer(signal.ITIMER_REAL, MOST_SECONDS)
    try:
        for name in RECIPES.keys() & set(code.co_names) if isinstance(inputs, Inputs) else ():
            inputs[name]
        gc.freeze()  # so that no call pays to sweep the inputs of all the others
        return cpu_ms(lambda _: eval(code, SCOPE, inputs), _appraised.cache_clear, seconds=0.003)
    except cd.CdvizError:
        return "refused"
    except TimeoutError:
        return f"over {MOST_SECONDS} s"
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def calls_in(text: str) -> list[str]:
    words = [word for word in sys.argv[1:] if word != "--all"] or [""]
    calls = [call.strip() for call in text.replace("\n", ";").split(";")]
    return [call for call in calls if any(word in call for word in words)]


def rows_for(
    groups: dict[int, str], shapes: list[str], inputs: Callable[[str, int], Any], small: int
) -> Iterator[list[object]]:
    for size, text in groups.items():
        for call in calls_in(text):
            measure(call, inputs(shapes[0], small))  # imports
            times = {shape: measure(call, inputs(shape, size)) for shape in shapes}
            slowest = max(shapes, key=lambda shape: slowness(times[shape]))
            for shape in shapes if "--all" in sys.argv else [slowest]:
                tiny, tenth = (measure(call, inputs(shape, n)) for n in (small, size // 10))
                large = times[shape]
                is_timed = isinstance(large, float) and isinstance(tenth, float)
                growth = f"{float(large) / float(tenth):.0f}" if is_timed else ""
                yield [f"`{call}`", tiny, large, f"{size:,} {shape}".strip(), growth]


def fixed_row(call: str) -> list[object]:
    measure(call, {})  # imports
    return [f"`{call}`", measure(call, {})]


def slowness(time: float | str) -> float:
    return time if isinstance(time, float) else -1 if time == "refused" else float("inf")


def give_up(*_: object) -> None:
    raise TimeoutError


if __name__ == "__main__":
    signal.signal(signal.SIGALRM, give_up)
    print_table(
        ["Call", "20 edges, ms", "Large, ms", "Edges and shape", "Growth"],
        rows_for(ON_GRAPHS, list(SHAPES), graph_inputs, 20),
    )
    print_table(
        ["Call", "1,000 cells, ms", "Large, ms", "Cells and shape", "Growth"],
        rows_for(ON_TABLES, list(TABLES), table_inputs, 1000),
    )
    print_table(
        ["Call", "n = 5, ms", "Large, ms", "n", "Growth"],
        rows_for(ON_NUMBERS, [""], lambda _, n: {"n": n}, 5),
    )
    print_table(["Call", "ms"], map(fixed_row, calls_in(FIXED)))
