"""The engine's other work, on an input and on one ten times as large."""

import io
import shutil
from collections import deque
from functools import cache, partial
from itertools import count
from pathlib import Path

import pandas as pd

from engine.comparison import cross_validate, every_model, every_value
from engine.data.reading import read_table
from engine.data.selection import select
from engine.diagnostics import findings
from engine.exports.python import python_scorer
from engine.exports.report import report as report_page
from engine.exports.tables import write_predictions, write_table
from engine.fit import finished
from engine.model_file import as_json, describe
from engine.project import load_project, save_project
from engine.recipe import DEFAULTS
from engine.run import Run
from engine.views.landscape import landscapes
from engine.workspace import KeptRun, Workspace
from tests.benchmarks import growth
from tests.benchmarks.contest import wanted
from tests.benchmarks.processes import scratch_folder
from tests.benchmarks.tables import correlated, with_category, write_csv
from tests.benchmarks.timing import print_heading, print_row


def report(seed):
    print_heading("Work", "n", "At n", "At 10n", "Time grows", "Memory grows")
    make = partial(correlated, seed)

    def levels(how_many):
        return with_category(seed, make(20_000, 5), how_many)

    with scratch_folder() as folder:

        def csv(data, line_end="\n"):
            path = write_csv(folder / "table.csv", data, line_end)
            return lambda: path

        def workbook(rows):
            pd.read_csv(csv(make(rows, 10))()).to_excel(folder / "table.xlsx", index=False)
            copies = (folder / f"{rows}-{copy}.xlsx" for copy in count())
            # The reader remembers the last workbook, so each reading gets a copy.
            return lambda: Path(shutil.copy(folder / "table.xlsx", next(copies)))

        def saved(fit):
            save_project(_workspace(fit), folder / "work.blab")
            return folder / "work.blab"

        def fitted(rows):
            table = make(rows, 20).table()
            return lambda: finished(table, DEFAULTS)

        work = (
            ("Read n×20", 30_000, read_table, lambda n: csv(make(n, 20))),
            ("Read n×20, CRLF", 30_000, read_table, lambda n: csv(make(n, 20), "\r\n")),
            ("Read 500×n", 500, read_table, lambda n: csv(make(500, n))),
            ("Read a workbook of n×10", 3000, read_table, workbook),
            ("Write n×20", 10_000, _written, lambda n: make(n, 20).table),
            ("Findings, n×20", 100_000, findings, fitted),
            ("Landscape, n×20", 10_000, lambda fit: list(landscapes(fit)), fitted),
            ("Report, n×20", 100_000, partial(report_page, figures={}), fitted),
            ("Predictions as CSV, n×20", 10_000, _predicted, fitted),
            ("Save a project, n×20", 100_000, saved, fitted),
            (
                "Open a project, n×20",
                100_000,
                load_project,
                lambda n: cache(lambda: saved(fitted(n)())),
            ),
            (
                "Python file, 500×n",
                100,
                _exported,
                lambda n: partial(finished, make(500, n).table(), DEFAULTS.changed(l2=1)),
            ),
            ("Model file, n×20", 100_000, _described, lambda n: make(n, 20).table),
            (
                "Model file, 500×n, λ = 1",
                500,
                partial(_described, l2=1),
                lambda n: make(500, n).table,
            ),
            ("Model file, 500×n, λ = 0", 500, _described, lambda n: make(500, n).table),
            ("Model file, 500×n, L1", 500, partial(_described, l1=3), lambda n: make(500, n).table),
            ("Model file, 20k rows, n levels", 50, _described, lambda n: levels(n).table),
            *(
                (
                    f"Model file, 20k×20, n classes, {model}",
                    10,
                    partial(_described, model=model),
                    lambda n: make(20_000, 20, n, strength=1.5).table,
                )
                for model in ("logistic", "least-squares", "qda")
            ),
            ("Compare, n×20", 1000, _compared, lambda n: make(n, 20).table),
            (
                "Sweep L1, n×20",
                10_000,
                partial(_compared, setting="l1"),
                lambda n: make(n, 20).table,
            ),
            (
                "Sweep degree, n×2",
                5000,
                partial(_compared, setting="degree"),
                lambda n: make(n, 2).table,
            ),
        )
        for name, size, job, inputs in work:
            if wanted(name):
                usages = [growth.usage(job, inputs(n)) for n in (size, 10 * size)]
                print_row(name, f"{size:,}", *growth.cells(usages))


def _written(table):
    write_table(io.BytesIO(), table)


def _predicted(fit):
    write_predictions(io.BytesIO(), fit.model, fit.run.table, fit.model.predict(fit.run.table))


def _exported(fit):
    return python_scorer(fit.model, ())


def _workspace(fit):
    return Workspace(fit.run.table, fit.run.asked, saved_run=KeptRun.of(fit.run))


def _described(table, **settings):
    """The fit, with its findings, standard errors and metrics."""
    return as_json(describe(finished(table, DEFAULTS.changed(**settings))))


def _compared(table, setting=None):
    candidates = every_value(Run(table, DEFAULTS), setting) if setting else every_model(DEFAULTS)
    deque(cross_validate(select(table, DEFAULTS), DEFAULTS, candidates), 0)
