"""Time and memory at 100,000, a million and ten million rows of 20 columns."""

from engine.learners.catalog import MODELS
from tests.benchmarks import growth
from tests.benchmarks.contest import wanted
from tests.benchmarks.fits import fitter
from tests.benchmarks.processes import boundarylab, scratch_folder
from tests.benchmarks.tables import correlated, write_csv
from tests.benchmarks.timing import print_heading, print_row

ROWS = (100_000, 1_000_000, 10_000_000)


def report(seed):
    print_heading("Work", *(f"{rows:,} rows" for rows in ROWS), "Time grows", "Memory grows")
    tables = [correlated(seed, rows, 20) for rows in ROWS]
    for model in filter(wanted, MODELS):
        usages = [growth.usage(fitter(data, model=model), data.table) for data in tables]
        print_row(model, *growth.cells(usages))
    if not wanted("`fit` and `predict`, whole process"):
        return
    with scratch_folder() as folder:
        model, output = folder / "model.json", folder / "predictions.csv"
        paths = [write_csv(folder / f"{len(data.labels)}.csv", data) for data in tables]
        boundarylab(folder, "fit", paths[0])  # Compiles the bytecode.
        usages = [boundarylab(folder, "fit", path, "--output", model) for path in paths]
        print_row("`fit`, whole process", *growth.cells(usages))
        usages = [boundarylab(folder, "predict", model, path, "--output", output) for path in paths]
        print_row("`predict`, whole process", *growth.cells(usages))
