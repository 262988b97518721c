import numpy as np
import pytest

from tests.gui.driver import INPUTS, SAMPLES


def click_cell(app, view, row, column):
    app.click(view.viewport(), view.visualRect(view.cells.index(row, column)).center())


def test_a_click_on_the_confusion_matrix_shows_those_rows(app):
    app.sample("creatures")
    app.click(app.bench.transport.end)
    app.show_tab((app.bench.tabs, app.bench.results))
    click_cell(app, app.bench.results.summary.grids.views[2], 0, 2)
    test = app.fit.test
    assert app.bench.table.isVisible()
    assert (
        app.bench.table.view.rows.order.tolist()
        == test.rows[(test.labels == 0) & (test.scores >= 0)].tolist()
    )
    app.click(app.button("Show all rows"))
    assert app.bench.table.view.rows.filled_rows == 200


def test_inference_appears_only_where_it_is_valid(app):
    app.sample("exams")
    results = app.bench.results
    app.show_tab((app.bench.tabs, results), (results.tabs, results.parameters))
    assert "only at the minimum" in results.parameters.remark.text()
    app.click(app.bench.transport.end)
    assert "std. error" in results.parameters.grids.grids[0].headings
    app.set(l2=1)
    assert (
        "penalty" in results.parameters.remark.text()
        and "p" not in results.parameters.grids.grids[0].headings
    )


def test_separation_is_announced_and_firth_mends_it(app):
    app.drop(INPUTS / "perfect_separation.csv")
    assert "separation" in app.notice
    app.click(app.button("Apply Firth's correction"))
    assert app.fit.outcome == "converged" and not app.notice and app.field("firth").isVisible()


def test_a_comparison_ranks_every_model_and_opens_the_chosen_one(app):
    app.sample("ring")
    app.set(degree=1)
    app.controller.menus.actions["compare"].trigger()
    app.settle()
    comparison = app.bench.runs.comparison
    assert len(comparison.standings) == 8
    click_cell(app, comparison.grids.views[0], 0, 0)
    assert app.fit.run.recipe.model in ("qda", "naive-bayes") and comparison.standings
    app.choose(app.bench.data_settings.split.way, "random")
    assert not comparison.standings


def test_a_sweep_finds_the_rings_degree(app):
    app.sample("ring")
    app.set(degree=1)
    sweep = app.bench.runs.sweep
    app.show_tab((app.bench.tabs, app.bench.runs), (app.bench.runs, sweep))
    app.choose(sweep.setting, "degree")
    app.click(sweep.study.switch)
    assert sweep.paths.isVisible()
    app.click(sweep.apply)
    assert 2 <= app.fit.run.recipe.degree <= 4


def test_a_race_pins_every_rival_and_curvature_wins(app):
    app.sample("exams")
    app.show_tab((app.bench.tabs, app.bench.runs))
    app.click(app.bench.runs.pinned.race)
    iterations = {
        each.run.recipe.optimizer: each.state.iteration for each in app.document.scene.pinned
    }
    assert (
        len(iterations) == 8
        and max(iterations[name] for name in ("cg", "bfgs", "lbfgs")) < app.iteration / 20
    )
    assert all(outline.size for outline in app.bench.boundary.drawing.pinned)


def test_generated_rows_are_drawn_apart_and_saved_as_synthetic(app, tmp_path):
    app.sample("blobs")
    app.set(model="qda")
    results = app.bench.results
    app.show_tab((app.bench.tabs, results), (results.tabs, results.generative))
    app.click(results.generative.draw)
    assert sum(len(item.data) for item in app.bench.boundary.generated.items) == 100
    with app.answering(tmp_path / "new.csv"):
        app.click(results.generative.save)
    lines = (tmp_path / "new.csv").read_text().split()
    assert lines[0] == "x1,x2,group,synthetic" and len(lines) == 101
    app.set(model="lda")
    assert not any(item.isVisible() for item in app.bench.boundary.generated.items)


def test_logistic_regression_starts_at_ldas_line_and_moves_away(app):
    app.sample("exams")
    app.set(model="lda")
    line, results = app.fit.model.theta()[1], app.bench.results
    app.show_tab((app.bench.tabs, results), (results.tabs, results.parameters))
    app.click(results.generative.to_logistic)
    assert app.iteration == 0 and app.fit.model.theta()[1] == pytest.approx(line)
    app.click(app.bench.transport.end)
    assert not np.allclose(app.fit.model.theta()[1], line, rtol=0.01)


def test_the_pairs_vote_under_the_pointer(app):
    app.sample("blobs")
    app.click(app.bench.transport.end)
    app.document.selection.point_at((7.5, 3.5))
    assert app.bench.pairs.verdict.text().startswith("B wins")
    assert [row[2] for row in app.bench.pairs.votes.grid.rows if "B" in row[0]] == ["B", "B"]


def test_the_threshold_does_not_sway_a_comparison(app):
    app.sample("exams")
    found = []
    for threshold in (0.5, 0.02):
        app.document.change(threshold=threshold)
        app.settle()
        app.controller.compare()
        app.settle()
        found.append([each.accuracy for each in app.bench.runs.comparison.standings])
    assert found[0] == found[1]


def test_a_pinned_run_is_named_by_what_sets_it_apart(app):
    app.sample("creatures")
    app.click(app.bench.transport.pin)
    app.tick(app.bench.data_settings.features, "speed")
    assert app.bench.cost.legend.keys[1].name.endswith("6 features")


def test_no_class_ticked_asks_for_two(app):
    app.drop(SAMPLES / "penguins.csv")
    app.document.change(classes=[])
    app.settle()
    assert app.bench.obstacle.text.text() == "Choose at least two classes."
