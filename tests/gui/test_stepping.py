import json

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from engine.run import THE_END
from tests.gui.driver import SAMPLES

EXAMS = SAMPLES / "exams.csv"
X = np.loadtxt(EXAMS, delimiter=",", skiprows=1, usecols=(0, 1))
Y = np.loadtxt(EXAMS, delimiter=",", skiprows=1, usecols=2, dtype=str) == "admitted"


def descend(features, rates):
    terms = np.column_stack([np.ones(len(Y)), features])
    theta = np.zeros(3)
    for rate in rates:
        theta -= rate * terms.T @ (expit(terms @ theta) - Y) / len(Y)
    return theta


def shown_number(text):
    return float(text.replace("−", "-"))


def test_drop_step_and_export_match_steps_worked_by_hand(app, tmp_path):
    assert app.window.windowTitle() == "Boundary Lab"
    app.drop(EXAMS)
    assert app.window.windowTitle() == "exams.csv — Boundary Lab"
    app.press("F8", times=4)
    app.press("F7")
    with app.answering(tmp_path / "model"):
        app.press("Ctrl+E")

    saved = json.loads((tmp_path / "model.json").read_text(encoding="utf-8"))
    scaled = descend((X - X.mean(0)) / X.std(0), [1, 1, 1])
    slopes = scaled[1:] / X.std(0)
    assert saved["theta"] == pytest.approx([scaled[0] - slopes @ X.mean(0), *slopes], rel=1e-12)
    assert (saved["training"]["iterations"], saved["training"]["outcome"]) == (3, "stopped")

    assert "short of the minimum" in app.notice
    app.click(app.button("Show the finished fit"))
    exact = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(X, Y)
    assert app.fit.model.theta()[1][0, 1:] == pytest.approx(exact.coef_[0], rel=1e-6)


def test_the_start_has_no_boundary_and_rings_no_errors(app):
    app.drop(EXAMS)
    view = app.bench.boundary
    assert "every probability is 0.5" in view.formula.line.text()
    assert not view.drawing.surface.boundary.size and not len(view.drawing.wrong)
    app.press("F8")
    theta = app.fit.model.theta()[1][0]
    x, y = view.drawing.surface.boundary[:, :-1]
    assert theta[0] + theta[1] * x + theta[2] * y == pytest.approx(0, abs=1e-9)
    assert (
        view.drawing.wrong.tolist() == np.flatnonzero((theta[0] + X @ theta[1:] >= 0) != Y).tolist()
    )


def test_by_hand_gives_a_calculators_digits(app):
    app.drop(EXAMS)
    app.click(app.bench.step.by_hand)
    app.type_into(app.bench.step.rate.box, "0.001")
    app.press("F8", times=2)
    [grid] = app.bench.step.grids.grids
    before, after = descend(X, [0.001]), descend(X, [0.001] * 2)
    expected = np.column_stack([before, (before - after) / 0.001, after - before, after])
    assert [[shown_number(cell) for cell in row[1:]] for row in grid.rows] == pytest.approx(
        expected, rel=1e-5
    )


def test_a_new_rate_continues_and_a_new_threshold_refits_nothing(app):
    app.drop(EXAMS)
    app.press("F8", times=2)
    app.set(rate=0.25)
    assert app.iteration == 2
    app.press("F8")
    assert app.fit.state.weights == pytest.approx(descend((X - X.mean(0)) / X.std(0), [1, 1, 0.25]))

    state = app.fit.state
    app.show_tab((app.bench.tabs, app.bench.results))
    app.type_into(app.bench.results.threshold.box, "0,8")
    assert app.fit.state is state and app.fit.model.threshold == 0.8


def test_another_setting_starts_afresh_and_ends_if_the_last_run_had(app):
    app.drop(EXAMS)
    app.press("F8", times=2)
    app.set(degree=2)
    assert app.iteration == 0
    app.set(l2=1)
    app.click(app.bench.transport.end)
    app.set(degree=3)
    assert app.fit.outcome == "converged" and len(app.fit.model.encoder.terms) == 9
    app.press("Ctrl+Z")
    assert app.field("degree").box.value() == 2 and app.fit.outcome == "converged"


def test_pause_holds_the_iteration_on_screen(app):
    app.drop(EXAMS)
    app.choose(app.bench.transport.speed, 1000)
    app.set(rate=0.001)
    app.press("F5", settle=False)
    app.wait_for(lambda: app.iteration > 20)
    assert app.bench.transport.play.text() == "Pause"
    on_screen = app.iteration
    app.press("F5")
    assert app.iteration == on_screen and app.bench.transport.play.text() == "Play"


def test_play_stops_by_itself_at_the_end(app):
    app.drop(EXAMS)
    app.set(optimizer="newton")
    app.choose(app.bench.transport.speed, 100)
    app.press("F5", settle=False)
    app.wait_for(lambda: not app.controller.playback.running)
    assert app.fit.outcome == "converged"


def test_arrow_keys_step_while_a_plot_has_focus(app):
    app.drop(EXAMS)
    app.bench.boundary.plot.setFocus()
    app.press("Right", times=3)
    app.press("Left")
    assert app.iteration == 2


def test_a_rate_that_diverges_offers_a_safe_one(app):
    app.drop(EXAMS)
    app.set(scale=False, rate=1)
    app.click(app.bench.transport.end)
    assert app.fit.outcome == "diverged" and "too large" in app.notice
    app.click(app.window.notice.buttons.itemAt(0).widget())
    assert (np.diff(app.fit.trace[0]) <= 0).all()


def test_dropping_another_file_in_mid_run_never_shows_the_old_one(app):
    app.sample("ring")
    app.set(degree=6)
    app.controller.playback.go_to(THE_END)
    app.wait_for(lambda: app.iteration > 0)
    shown = []
    app.document.opened.connect(
        lambda: app.document.shown.connect(lambda scene: shown.append(scene.workspace.table.name))
    )
    app.drop(EXAMS)
    assert set(shown) == {"exams.csv"} and app.iteration == 0


def test_closing_in_mid_run_ends_the_threads(app):
    app.sample("ring")
    app.set(degree=6)
    app.controller.playback.go_to(THE_END)
    app.wait_for(lambda: app.iteration > 0)
    assert app.window.close()
    assert not app.fit.run.history.ending
