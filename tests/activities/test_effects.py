from dataclasses import replace

import pytest

import cdviz as cd
from tests.abuse import AWKWARD_DAGS, abuse, text_of

WIDGETS = cd.AdjustmentExplorer, cd.GraphReview


def styles(widget):
    return {widget.scene.ends(edge): edge.style for edge in widget.scene.edges}


def cars():
    return cd.datasets.auto_mpg_graph(), cd.datasets.auto_mpg(), "horsepower", "mpg"


@pytest.mark.parametrize("widget", WIDGETS)
@pytest.mark.parametrize("name", AWKWARD_DAGS)
def test_random_moves_on_awkward_graphs(widget, name):
    dag = AWKWARD_DAGS[name]
    if dag.edges:
        abuse(lambda: widget(dag), moves=30)
    else:
        with pytest.raises(cd.CdvizError, match="treatment="):
            widget(dag)


@pytest.mark.parametrize("widget", WIDGETS)
def test_random_moves_on_the_example_and_on_real_data(widget):
    abuse(widget, seed=1)
    abuse(lambda: widget(*cars()), seed=2)


def test_paths_open_and_close_and_the_estimate_follows():
    explorer = cd.AdjustmentExplorer()
    assert explorer.estimate < 0 < explorer.true_effect == 1
    assert styles(explorer)["ability", "grade"] == "bad"
    explorer.click_node("ability")
    assert "blocks tutoring ← ability → grade" in explorer.message
    assert styles(explorer)["ability", "grade"] == "ghost"
    assert explorer.verdict and explorer.estimate == pytest.approx(1, abs=0.15)
    explorer.click_node("practice")
    assert styles(explorer)["practice", "grade"] == "ghost" and not explorer.verdict
    explorer.undo()
    wide = explorer.estimate.standard_error
    explorer.use_optimal_set()
    assert explorer.chosen == {"ability", "sleep"} and explorer.estimate.standard_error < wide


def test_a_latent_node_cannot_be_adjusted_for():
    dag = cd.DAG([("u", "t"), ("u", "y"), ("t", "y")], roles={"u": ["latent"]})
    with pytest.raises(cd.CdvizError, match="latent u"):
        cd.AdjustmentExplorer(dag).click_node("u")


def test_the_learner_answers_edits_and_undoes():
    widget = cd.GraphReview()
    start, (a, b) = widget.graph, widget.pair
    widget.reverse()
    assert styles(widget)[b, a] == "good"
    widget.click_node("rain"), widget.click_node("subsidy"), widget.reject()
    assert styles(widget)["rain", "subsidy"] == "ghost"
    assert not widget.graph.is_adjacent("rain", "subsidy")
    widget.undo(), widget.undo()
    assert (widget.graph, widget.pair) == (start, (a, b))


def test_following_the_expert_scores_as_the_strategy_does():
    case, widget = cd.eccs.example(), cd.GraphReview()
    run = cd.eccs.simulate(widget.review, case.truth, 4)
    for _ in range(4):
        widget.ask_expert()
    widget.show_score()
    assert widget.ate == run.ates[-1] == run.reference and "error of 0.0%" in widget.message
    assert "HeuristicEdit" in text_of(widget)
    assert "The score after 4 judgements" in text_of(widget)


def test_the_score_takes_the_place_of_the_review_and_gives_it_back():
    widget = cd.GraphReview()
    before = widget.scene
    widget.show_score()
    assert set(styles(widget)) == set(cd.eccs.example().truth.edges)
    assert not widget.view().below
    widget.hide_score()
    assert widget.scene == before


def test_the_slowest_strategy_sits_out_of_a_large_score():
    widget = cd.GraphReview(cd.families.sparse(50))
    widget.show_score()
    assert "HeuristicEdit is too slow" in text_of(widget)


def test_one_minimal_set_is_found_where_there_are_too_many_to_list():
    detours = [arc for i in range(15) for arc in ((i, "t"), (i, i + 15), (i + 15, "y"))]
    explorer = cd.AdjustmentExplorer(cd.DAG([*detours, ("t", "y")]), None, "t", "y")
    explorer.use_minimal_set()
    assert sorted(v % 15 for v in explorer.chosen) == list(range(15))


def test_nothing_on_show_depends_on_the_truth_until_it_is_asked():
    case = cd.eccs.example()
    one, other = (cd.GraphReview(replace(case, truth=dag)) for dag in (case.truth, case.start))
    for _ in range(3):
        assert (one.scene, text_of(one)) == (other.scene, text_of(other))
        one.accept(), other.accept()


@pytest.mark.parametrize("widget", WIDGETS)
def test_own_files_with_a_spare_column(widget, tmp_path):
    dag, data, t, y = cars()
    cd.write_graph(dag, tmp_path / "cars.dot")
    data.assign(maker="Ford").to_csv(tmp_path / "cars.csv", sep=";", decimal=",", index=False)
    assert "left out: maker" in widget(tmp_path / "cars.dot", tmp_path / "cars.csv", t, y).message
