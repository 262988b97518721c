import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.stats import multivariate_normal
from sklearn.metrics import log_loss

from engine.data.reading import read_table
from engine.fit import Fit, finished
from engine.generation import generate
from engine.recipe import DEFAULTS
from engine.run import Run
from engine.synthetic import SOURCES, Draw, usual_draw
from engine.views import trace
from engine.views.landscape import landscapes
from engine.views.projection import plane_for
from engine.views.results import parameter_page, row_page
from engine.views.surface import Sheet, bells
from resources import FOLDER
from tests.engine.support import overlapping, table_of


def sample(name, **settings):
    return finished(read_table(FOLDER / "samples" / f"{name}.csv"), DEFAULTS.changed(**settings))


def numbers(fit):
    return np.column_stack([column.values for column in fit.run.selection.features])


@pytest.mark.parametrize("settings", [{}, {"degree": 2, "l2": 1}, {"scale": False, "l2": 1}])
def test_on_the_projection_every_row_is_on_the_side_that_it_is_predicted(settings):
    fit = sample("creatures", target="kind", **settings)
    plane = plane_for(fit, None)
    at_places = fit.model.scorer.scores(plane.terms(fit.model.encoder, plane.x, plane.y))
    assert plane.x == pytest.approx(fit.train.scores) and at_places == pytest.approx(
        fit.train.scores
    )


@pytest.mark.parametrize(
    "settings",
    [{"l2": 1e4}, {"model": "lda"}, {"model": "naive-bayes"}],
    ids=["logistic", "lda", "naive-bayes"],
)
def test_rare_terms_fling_no_row_far_off_the_discriminants(settings):
    x, y = overlapping(5000, 10, classes=4)
    random = np.random.default_rng(0)
    rare = random.exponential(size=(5000, 500)) ** 4 * (random.random((5000, 500)) < 0.001)
    plane = plane_for(
        finished(table_of(np.hstack([x, rare]), y), DEFAULTS.changed(**settings)), None
    )
    for places in (plane.x, plane.y):
        assert np.ptp(places) < 20 * np.ptp(np.percentile(places, [25, 75]))


def test_a_chosen_pair_holds_the_rest_at_their_means():
    fit = sample("creatures", target="kind")
    plane = plane_for(fit, ("speed", "health"))
    held = numbers(fit).mean(axis=0)
    score = fit.model.scorer.scores(
        plane.terms(fit.model.encoder, np.array([10.0]), np.array([20.0]))
    )
    assert score == pytest.approx(fit.model.theta()[1][0] @ [1, 20, *held[1:5], 10])
    assert f"attack = {held[1]:.4g}" in plane.caption


@pytest.mark.parametrize("settings", [{"multiclass": "ovo"}, {}, {"model": "qda"}])
def test_a_boundary_among_many_classes_has_different_classes_beside_it(settings):
    fit = sample("blobs", **settings)
    plane, model = plane_for(fit, None), fit.model
    x, y = Sheet(plane, plane.bounds, model).surface(model).boundary
    x, y = x[~np.isnan(x)], y[~np.isnan(y)]
    around = [
        model.decide(model.scorer.scores(plane.terms(model.encoder, x + dx, y + dy)))
        for dx, dy in 0.005 * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
    ]
    assert len(x) > 100 and (np.ptp(around, axis=0) > 0).all()


def test_ellipses_and_bayes_rule_are_in_the_files_units():
    fit = sample("blobs", model="qda")
    cells, labels = numbers(fit), fit.train.labels
    densities = []
    for place, (mean, covariance) in enumerate(bells(fit.model, plane_for(fit, None))):
        own = cells[labels == place]
        assert mean == pytest.approx(own.mean(axis=0)) and covariance == pytest.approx(
            np.cov(own.T, bias=True)
        )
        densities.append(multivariate_normal(mean, covariance).pdf(cells[4]))
    [grid] = row_page(fit, 4).grids
    assert [float(row[2].replace("−", "-")) for row in grid.rows[:3]] == pytest.approx(
        densities, rel=1e-4
    )


def test_a_rows_contributions_add_up_to_its_score():
    fit = sample("ring", degree=2)
    *terms, score, _chance = (
        [cell.replace("−", "-") for cell in row] for row in row_page(fit, 3).grids[0].rows
    )
    first, second = numbers(fit)[3]
    assert [float(row[1]) for row in terms] == pytest.approx(
        [1, first, second, first**2, first * second, second**2], rel=1e-4
    )
    assert sum(float(row[3]) for row in terms) == pytest.approx(float(score[3]), rel=1e-3)


def test_the_landscape_is_the_cost_minimised_over_the_intercept():
    fit = sample("exams")
    [landscape] = landscapes(fit)
    cells = numbers(fit)
    slopes = landscape.weights[4, 15, 1:]
    scores, signs = (cells - cells.mean(0)) / cells.std(0) @ slopes, 2 * fit.train.labels - 1
    best = minimize_scalar(lambda intercept: np.logaddexp(0, -signs * (scores + intercept)).mean())
    assert landscape.costs[4, 15] == pytest.approx(best.fun, rel=1e-3)


@pytest.mark.parametrize(
    ("file", "size"), [("exams.csv", 30_000), ("creatures.csv", 3000), ("blobs.csv", 150)]
)
def test_the_optimum_is_the_landscapes_lowest_point_even_on_a_subsample(file, size):
    fit = finished(
        Draw(file, 1, size).table(), DEFAULTS.changed(degree=1 + (file == "creatures.csv"))
    )
    landscape = next(landscapes(fit))
    assert ("sample" in landscape.caption) == (size > 1000)
    assert fit.state.cost * (1 - 1e-3) <= landscape.costs.min() < fit.state.cost * 1.1


def test_the_test_cost_is_the_test_rows_log_loss():
    run = Run(
        usual_draw("creatures.csv").table(),
        DEFAULTS.changed(train_where="number<=50", optimizer="gd"),
    )
    iterations, costs = trace.test_trace(Fit(run, run.seek(30)))
    earlier = Fit(run, run.seek(int(iterations[5])))
    assert costs[5] == pytest.approx(log_loss(earlier.test.labels, earlier.test.figures.T))


def test_a_long_trace_keeps_its_extremes():
    fit = sample("exams", optimizer="sgd", iterations=20_000)
    costs = trace.trace_of(fit).past[1]
    assert len(costs) < 1500 and (costs.min(), costs.max()) == (
        fit.trace[0].min(),
        fit.trace[0].max(),
    )


@pytest.mark.parametrize("model", ["qda", "lda", "naive-bayes"])
def test_generated_rows_refit_to_the_model_that_made_them(model):
    fit = sample("penguins", model=model, features=["bill length (mm)", "body mass (g)"])
    table = generate(fit, 60_000, seed=1)
    again = finished(table, DEFAULTS.changed(model=model, target="species"))
    for (mean, spread), (refound, respread) in zip(
        *(bells(each.model, plane_for(each, None)) for each in (fit, again)), strict=True
    ):
        assert refound == pytest.approx(mean, rel=0.005) and respread == pytest.approx(
            spread, rel=0.06
        )
    assert again.model.scorer.priors == pytest.approx(fit.model.scorer.priors, abs=0.01)
    assert (
        generate(fit, 60_000, seed=1).columns[0].values.tolist() == table.columns[0].values.tolist()
    )


def test_generated_levels_have_the_models_shares():
    fit = sample("symptoms", model="naive-bayes", smoothing=0)
    shares = [
        np.mean(np.take(each.levels, each.values) == "yes")
        for each in (fit.run.table.columns[0], generate(fit, 40_000, 0).columns[0])
    ]
    assert shares[1] == pytest.approx(shares[0], abs=0.01)


@pytest.mark.parametrize("file", SOURCES)
def test_a_shipped_sample_is_its_generators_usual_draw(file):
    shipped, drawn = read_table(FOLDER / "samples" / file), usual_draw(file).table()
    for ours, theirs in zip(shipped.columns, drawn.columns, strict=True):
        assert list(map(ours.text, range(shipped.row_count))) == list(
            map(theirs.text, range(drawn.row_count))
        )


def test_each_pairs_boundary_is_where_its_own_score_is_zero():
    fit = sample("blobs", multiclass="ovo")
    plane = plane_for(fit, None)
    sheet = Sheet(plane, plane.bounds, fit.model)
    lines = sheet.zeros_of(fit.model.scorer.weights.dot(sheet.terms))
    for theta, (x, y) in zip(fit.model.theta()[1], lines, strict=True):
        assert len(x) > 20 and theta[0] + theta[1] * x[:-1] + theta[2] * y[:-1] == pytest.approx(
            0, abs=1e-9
        )


@pytest.mark.parametrize("poor_guess", [False, True])
def test_among_many_lowest_points_the_landscape_marks_the_one_that_descent_reaches(poor_guess):
    x, y = overlapping(200, 2)
    table = table_of(x, y, total=x.sum(axis=1))
    fit = finished(table, DEFAULTS.changed(optimizer="gd", poor_guess=poor_guess))
    landscape = next(landscapes(fit))
    assert landscape.optimum == pytest.approx(fit.state.weights, abs=1e-3)
    assert "one of many" in landscape.caption


def test_an_odds_ratio_near_one_shows_how_it_differs():
    x, y = overlapping(2000, 1)
    [grid] = parameter_page(finished(table_of(1e6 * x, y), DEFAULTS)).grids
    estimate, *_tests, odds, interval = (cell.replace("−", "-") for cell in grid.rows[1][1:])
    low, high = map(float, interval.split(" to "))
    assert low < float(odds) < high
    assert np.log(float(odds)) == pytest.approx(float(estimate), rel=0.1)
