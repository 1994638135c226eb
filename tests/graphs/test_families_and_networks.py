import networkx as nx
import pytest

import cdviz as cd
from cdviz.graphs.families import FAMILIES
from tests import brute


@pytest.mark.parametrize("name", FAMILIES)
def test_a_family_is_seeded_and_has_every_node(name):
    family = FAMILIES[name]
    for n in (0, 1, 2, 3, 20):
        assert family(n, seed=1).nodes == tuple(range(n))
    assert family(20, seed=1) == family(20, seed=1) != family(20, seed=2)


@pytest.mark.parametrize("name", [name for name in FAMILIES if name != "sparse"])
def test_moral_families_are_connected_with_no_v_structure(name):
    for seed in range(10):
        dag = FAMILIES[name](15, seed=seed)
        assert nx.is_weakly_connected(dag.to_networkx())
        assert not brute.v_structures(dag.directed)


@pytest.mark.parametrize("name", FAMILIES)
def test_names_do_not_tell_the_direction(name):
    arcs = [arc for seed in range(200) for arc in FAMILIES[name](8, seed=seed).directed]
    assert 0.44 < sum(a < b for a, b in arcs) / len(arcs) < 0.56


def test_shapes():
    def degrees(dag):
        return sorted(len(dag.neighbours(v)) for v in dag.nodes)

    assert degrees(cd.families.path(5)) == [1, 1, 2, 2, 2]
    assert degrees(cd.families.star(5)) == [1, 1, 1, 1, 4]
    assert degrees(cd.families.tree_like(7, 2, 0, 0)) == [1, 1, 1, 1, 2, 3, 3]
    assert degrees(cd.families.er_moral(5, 1)) == degrees(cd.families.sparse(5, 10)) == [4] * 5
    assert len(cd.families.gnp_tree(6, 1).edges) == 15
    assert 1900 < len(cd.families.chordal(1000).edges) < 2300


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: cd.families.path(-1), "n must be"),
        (lambda: cd.families.tree(2.5), "n must be"),
        (lambda: cd.families.sparse(3, 4), "room for 3"),
        (lambda: cd.families.er_moral(5, 1.5), "density"),
        (lambda: cd.families.tree_like(5, 2, 3, 1), "most_extra"),
        (lambda: cd.families.clique(100_000), "more than"),
        (lambda: cd.networks.load("sacks"), "Choose from.*sachs"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(cd.CdvizError, match=words):
        call()


def test_networks_have_their_published_sizes():
    dags = {name: cd.networks.load(name) for name in cd.networks.names()}
    sizes = {name: (len(dag.nodes), len(dag.edges)) for name, dag in dags.items()}
    published = {"asia": (8, 8), "sachs": (11, 17), "alarm": (37, 46), "munin": (1041, 1397)}
    assert published.items() <= sizes.items()
    assert [n for n, _ in sizes.values()] == sorted(n for n, _ in sizes.values())
    assert cd.networks.load("Sachs").parents("Mek") == ("PKA", "PKC", "Raf")
