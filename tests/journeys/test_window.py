"""The built application's window, with a real drag and real key presses."""

import json

import numpy as np
import pytest
from PIL import Image

from tests.journeys.desktop import PATIENCE_SECONDS, wait_for


def descend_by_hand(features, labels, steps):
    """Return θ in the file's units and its cost, after gradient descent from zeros."""
    rows = len(labels)
    mean, deviation = features.mean(axis=0), features.std(axis=0)
    design = np.column_stack([np.ones(rows), (features - mean) / deviation])
    # A rate below 2/L cannot raise a cost whose curvature is at most L.
    curvature = np.linalg.eigvalsh(design.T @ design / (4 * rows)).max()
    rate = next(rate for rate in (1, 0.3, 0.1, 0.03) if rate < 2 / curvature)

    weights = np.zeros(design.shape[1])
    for _ in range(steps):
        weights -= rate * design.T @ (1 / (1 + np.exp(-design @ weights)) - labels) / rows

    probability = 1 / (1 + np.exp(-design @ weights))
    cost = -np.log(np.where(labels, probability, 1 - probability)).mean()
    slopes = weights[1:] / deviation
    return [weights[0] - slopes @ mean, *slopes], cost


def save(desktop, path, *keys):
    """Press the keys that open a save dialog, and answer it."""
    window = desktop.focused_window()
    desktop.press(*keys)
    wait_for(lambda: desktop.focused_window() not in ("", window), "the save dialog")
    desktop.press("ctrl+a")
    desktop.type(path)
    desktop.press("Return")
    wait_for(path.exists, path.name)
    wait_for(lambda: desktop.focused_window() == window, "the save dialog to close")


def close(desktop, process, capfd):
    desktop.press("ctrl+q")
    assert process.wait(PATIENCE_SECONDS) == 0
    # Qt prints an exception in a slot, and carries on.
    assert "Traceback" not in capfd.readouterr().err


def test_drop_step_and_export(application, desktop, students, tmp_path, capfd):
    table, export = tmp_path / "students.csv", tmp_path / "three steps.json"
    students.to_csv(table, index=False)
    process = desktop.start(application)
    desktop.wait_for_title("Boundary Lab")

    desktop.drop(table)
    desktop.wait_for_title("students.csv — Boundary Lab")
    desktop.press("F8", "F8", "F8")
    save(desktop, export, "ctrl+e")

    model = json.loads(export.read_text(encoding="utf-8"))
    features = students[["hours", "score"]].to_numpy()
    theta, cost = descend_by_hand(features, (students["passed"] == "yes").to_numpy(), steps=3)
    assert model["classes"] == ["no", "yes"]
    assert model["terms"] == ["intercept", "hours", "score"]
    assert model["training"]["iterations"] == 3
    assert model["theta"] == pytest.approx(theta, rel=1e-9)
    assert model["training"]["cost"] == pytest.approx(cost, rel=1e-9)

    close(desktop, process, capfd)


def test_figures_and_the_animation_are_saved(application, desktop, students, tmp_path, capfd):
    students.to_csv(tmp_path / "students.csv", index=False)
    process = desktop.start(application, tmp_path / "students.csv")
    desktop.wait_for_title("students.csv — Boundary Lab")
    desktop.press("F8", "F8")
    save(desktop, tmp_path / "model.json", "ctrl+e")  # This waits for the steps to be shown.

    for suffix, mark in ((".png", b"\x89PNG"), (".svg", b"<svg"), (".pdf", b"%PDF")):
        figure = tmp_path / f"boundary{suffix}"
        save(desktop, figure, "alt+x", "Up", "Up", "Up", "Right", "Return")
        assert mark in figure.read_bytes()[:200]
    save(desktop, tmp_path / "run.gif", "alt+x", "Up", "Return")

    with Image.open(tmp_path / "run.gif") as animation:
        assert animation.n_frames > 1
    close(desktop, process, capfd)


def test_a_lesson_with_formulas_opens(application, desktop, capfd):
    process = desktop.start(application, "--lesson", "sigmoid")
    desktop.wait_for_title("study.csv — Boundary Lab")
    close(desktop, process, capfd)


def test_the_manual_opens(application, desktop, students, tmp_path, capfd):
    students.to_csv(tmp_path / "students.csv", index=False)
    process = desktop.start(application, tmp_path / "students.csv")
    desktop.wait_for_title("students.csv — Boundary Lab")

    desktop.press("F1")
    desktop.wait_for_title("Manual")
    desktop.press("Escape")

    desktop.wait_for_title("students.csv — Boundary Lab")
    close(desktop, process, capfd)
