"""Where an unfinished fit would mislead, the finished one is a click away."""

from tests.gui.driver import SAMPLES


def test_predicting_with_an_untrained_model_offers_the_finished_one(app):
    app.sample("ring")
    app.controller.menus.actions["predict"].trigger()
    app.settle()
    page = app.controller.apply_page
    assert page.model_file.training.outcome == "stopped"
    app.drop(SAMPLES / "ring.csv")
    assert page.scores.table.name == "ring.csv"
    app.click(app.button("Show the finished fit", page.warning))
    assert app.controller.is_applying and page.model_file.training.outcome == "converged"
    assert page.warning.isHidden() and page.view.rows.model.scorer is page.model_file.scorer
    assert page.scores.table.name == "ring.csv"


def test_the_parameters_page_leads_to_standard_errors(app):
    app.sample("exams")
    results = app.bench.results
    app.show_tab((app.bench.tabs, results), (results.tabs, results.parameters))
    app.click(results.parameters.remedy)
    assert "std. error" in results.parameters.grids.grids[0].headings
    assert results.parameters.remedy.isHidden()
