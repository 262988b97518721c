"""Where an unfinished fit would mislead, the finished one is a click away."""


def test_predicting_with_an_untrained_model_offers_the_finished_one(app):
    app.sample("ring")
    app.controller.menus.actions["predict"].trigger()
    app.settle()
    page = app.controller.apply_page
    assert page.model_file.training.outcome == "stopped"
    app.click(app.button("Show the finished fit", app.window.notice))
    assert app.controller.is_applying and page.model_file.training.outcome == "converged"
    assert app.window.notice.isHidden()


def test_the_parameters_page_leads_to_standard_errors(app):
    app.sample("exams")
    results = app.bench.results
    app.show_tab((app.bench.tabs, results), (results.tabs, results.parameters))
    app.click(results.parameters.remedy)
    assert "std. error" in results.parameters.grids.grids[0].headings
    assert results.parameters.remedy.isHidden()
