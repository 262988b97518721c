"""Terms that are read in place, or held as levels, act just as those that are written out."""

import numpy as np
import pytest

from engine.arrays import side_by_side
from engine.data import forms
from engine.data.blocks import Block, CellBlock
from engine.data.level_blocks import LevelBlock
from engine.data.reading import read_table
from engine.data.table import Column, Table
from engine.recipe import DEFAULTS
from engine.run import Run
from tests.engine.support import fit, named, overlapping, standardised, table_of, with_ones

ROWS = 9000


@pytest.fixture(autouse=True)
def any_size(monkeypatch):
    monkeypatch.setattr(forms, "_CELLS_NOT_WORTH_A_COPY", 0)
    monkeypatch.setattr(forms, "_CELLS_NOT_WORTH_WRITING", 0)


def write_out(monkeypatch):
    monkeypatch.setattr(forms, "_FURTHEST_MEAN", -1)


def numbers(classes=2):
    x, y = overlapping(ROWS, 3, classes)
    x = (standardised(x) + np.array([0, 25, -3])) * [1e-6, 1, 1e9]
    lines = np.ascontiguousarray(x.T)
    columns = [Column.of_numbers(f"x{place}", line) for place, line in enumerate(lines)]
    return Table((*columns, Column.of_numbers("y", y))), x


def categories(classes=2):
    x, y = overlapping(ROWS, 2, classes)
    codes = np.random.default_rng(0).integers([[35], [3], [31]], size=(3, ROWS))
    texts = {name: [f"v{code:02}" for code in own] for name, own in zip("abc", codes, strict=True)}
    levels = [own == level for own in codes for level in range(1, own.max() + 1)]
    return table_of(x, y, **texts), np.column_stack([x, *levels])


@pytest.mark.parametrize(("make", "form"), [(numbers, CellBlock), (categories, LevelBlock)])
def test_a_design_does_what_its_matrix_does(make, form):
    table, x = make()
    design, matrix = (
        Run(table, DEFAULTS.changed(target="y")).problem.design,
        with_ones(standardised(x)).T,
    )
    assert type(design.blocks[0][0]) is form
    random = np.random.default_rng(1)
    weights, factors = random.normal(size=(3, len(matrix))), random.normal(size=(3, ROWS))
    few, many, lines = np.array([0, 7, ROWS - 1]), np.arange(0, ROWS, 2), np.array([3, 0, 2])
    [(block, _rows)] = design.blocks
    for ours, expected in [
        *zip(block.sums_and_gram(factors), [factors @ matrix.T, matrix @ matrix.T], strict=True),
        *zip(
            block.sums_and_squares(factors, lines),
            [factors @ matrix.T, factors @ matrix[lines].T ** 2],
            strict=True,
        ),
        (design.scores(weights[0]), weights[0] @ matrix),
        (design.scores(weights), weights @ matrix),
        (design.weighted_sum(factors[0]), matrix @ factors[0]),
        (design.weighted_sum(factors), factors @ matrix.T),
        (design.weighted_gram(factors[0]), matrix * factors[0] @ matrix.T),
        (design.gram, matrix @ matrix.T / ROWS),
        (design.mean_squares, np.ones(len(matrix))),
        (
            block.grams([few, few[:0]]),
            np.multiply.outer([1, 0], matrix[:, few] @ matrix[:, few].T),
        ),
        (design.row(11), matrix[:, 11]),
        (design.rows(few), matrix[:, few]),
        (design.on_rows(many).scores(weights), weights @ matrix[:, many]),
        (design.lines(lines), matrix[lines]),
        (next(design.stretches(5, 9))[0].terms, matrix[:, 5:14]),
    ]:
        np.testing.assert_allclose(ours, expected, atol=1e-12 * abs(expected).max(), rtol=0)


@pytest.mark.parametrize("make", [numbers, categories])
@pytest.mark.parametrize(
    ("classes", "settings"),
    [
        (2, {}),
        (2, {"l1": 5.0, "test_fraction": 0.2}),
        (2, {"l2": 3.0, "scale": False, "balance": True}),
        (2, {"optimizer": "sgd", "iterations": 30}),
        (3, {"l2": 1.0}),
        (3, {"multiclass": "ovo"}),
        (2, {"model": "perceptron", "iterations": 40}),
        *((3, {"model": model}) for model in ("least-squares", "lda", "qda", "naive-bayes")),
    ],
    ids=named,
)
def test_a_model_is_the_same_in_every_form(monkeypatch, make, classes, settings):
    table = make(classes)[0]
    spared = fit(table, target="y", **settings)
    figures = spared.model.predict(table).figures
    write_out(monkeypatch)
    written = fit(table, target="y", **settings)
    assert written.run.problem.design.is_written_out
    assert not spared.run.problem.design.is_written_out or settings.get("scale") is False
    assert spared.outcome == written.outcome
    assert spared.state.cost == pytest.approx(written.state.cost, rel=1e-10)
    np.testing.assert_allclose(figures, written.model.predict(table).figures, atol=1e-7)


def test_naive_bayes_counts_a_tall_table_that_has_no_numbers():
    x, y = overlapping(ROWS, 1)
    high = x[:, 0] > 0
    [levels] = fit(table_of(1.0 * high[:, None], y), model="naive-bayes").model.scorer.categories
    shares = [(high[y == own].sum() + 1) / ((y == own).sum() + 2) for own in (0, 1)]
    assert levels.probabilities[:, 1] == pytest.approx(shares)


def test_columns_far_from_zero_are_written_out():
    x, y = overlapping(ROWS, 2)
    result = fit(table_of(standardised(x) + 1e7, y))
    assert type(result.run.problem.design.blocks[0][0]) is Block


def test_where_the_columns_lie_changes_no_bit():
    table = numbers()[0]
    apart = Table(tuple(Column.of_numbers(one.name, one.values.copy()) for one in table.columns))
    together, copied = fit(table), fit(apart)
    assert np.shares_memory(
        together.run.problem.design.blocks[0][0]._lines, table.columns[0].values
    )
    assert together.trace[:2].tobytes() == copied.trace[:2].tobytes()
    assert together.state.weights.tobytes() == copied.state.weights.tobytes()


def test_only_evenly_spaced_lines_make_a_matrix():
    matrix = np.arange(40.0).reshape(5, 8).copy()
    assert side_by_side([line[:6] for line in matrix[::2]]).tolist() == matrix[::2, :6].tolist()
    for lines in ([0, 1, 3], [2, 1, 0], [1, 1]):
        assert side_by_side([matrix[line] for line in lines]) is None
    assert side_by_side(list(matrix.T)) is None
    assert side_by_side(list(matrix[:, ::2])) is None
    assert side_by_side([matrix[0], matrix[1].copy()]) is None


def test_a_large_files_numbers_are_read_side_by_side(tmp_path):
    x = np.random.default_rng(0).normal(size=(150_000, 4))
    np.savetxt(tmp_path / "large.csv", x, "%.5f", ",", header="a,b,c,d", comments="")
    matrix = side_by_side([column.values for column in read_table(tmp_path / "large.csv").columns])
    np.testing.assert_allclose(matrix, x.T, atol=1e-5)


def test_a_category_that_another_determines_is_dropped_from_the_levels():
    x, y = overlapping(ROWS, 2)
    towns = np.random.default_rng(0).integers(90, size=ROWS)
    town, county = [f"t{one}" for one in towns], [f"c{one // 3}" for one in towns]
    both, alone = fit(table_of(x, y, town=town, county=county)), fit(table_of(x, y, town=town))
    assert len(both.run.problem.dropped) == 29 and not both.run.problem.design.is_written_out
    assert both.state.cost == pytest.approx(alone.state.cost, rel=1e-12)


@pytest.mark.parametrize("make", [numbers, categories])
def test_a_row_that_cannot_be_scored_is_noticed_in_every_form(make):
    table = make()[0]
    model = fit(table, target="y", l1=1e9).model
    column = table.find("a") or table.columns[1]
    column.values[17] = -1 if column.kind == "text" else np.nan
    table = Table(
        tuple(Column(one.name, one.kind, one.values, one.levels) for one in table.columns)
    )
    assert list(model.predict(table).notes) == [17]
