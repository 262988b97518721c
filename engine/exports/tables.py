"""Tables as CSV, in which a user's text stays text when a spreadsheet opens it."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import BinaryIO

import msgspec
import numpy as np

from engine.arrays import Floats
from engine.data.reading.grid import PlainRows
from engine.data.table import Column, Table
from engine.fit import Fit
from engine.history import COST, GRADIENT_NORM
from engine.learners.catalog import is_exact
from engine.model import Model, Prediction
from engine.progress import checkpoint

Chunk = Sequence[Sequence[str]]
"""Some rows, as one sequence of cell texts for each column. The first may be `PlainRows`."""

_CELLS_A_CHUNK = 100_000
_FORMULA = re.compile(r"\s*([=@]|[+-](?![\d.,]*(e[+-]?\d+)?%?$))|[\t\r]", re.IGNORECASE)


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe stops it."""
    return "'" + cell if _FORMULA.match(cell) else cell


def write_predictions(
    file: BinaryIO,
    model: Model,
    table: Table,
    prediction: Prediction,
    chunks: Iterable[Chunk] | None = None,
) -> None:
    """The rows with the model's answers added. `chunks` are the cells as the file spelled them."""
    labels = np.array([*map(as_text, model.classes), ""], dtype=object)

    def extended() -> Iterator[Chunk]:
        start = 0
        for chunk in _defused(table, chunks or _chunks_of(table)):
            rows = range(start, start + len(chunk[0]))
            span, start = slice(start, rows.stop), rows.stop
            figures = [_number_texts(line) for line in prediction.figures[:, span]]
            notes = list(map(prediction.notes.get, rows, repeat("")))
            yield [*chunk, labels[prediction.classes[span]].tolist(), *figures, notes]

    added = added_names(table.names, ["prediction", *model.figure_names, "note"])
    _write(file, table, [*table.names, *added], extended(), plain=not prediction.notes)


def added_names(taken: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """An input column keeps its name; an added one that would clash gets a number."""
    names = list(taken)
    for name in wanted:
        numbered = (name if count == 1 else f"{name}_{count}" for count in range(1, len(names) + 2))
        names.append(next(each for each in numbered if each not in names))
    return names[len(taken) :]


def write_table(file: BinaryIO, table: Table) -> None:
    _write(file, table, table.names, _defused(table, _chunks_of(table)))


def write_trace(file: BinaryIO, fit: Fit) -> None:
    trace = fit.trace[:, : fit.state.iteration + 1]
    run, norms = fit.run, trace[GRADIENT_NORM].copy()
    # Only an exact solver leaves a gradient unmeasured on the way, and it takes few steps.
    for iteration in range(len(norms) - 1 if is_exact(run.recipe) else 0):
        norms[iteration] = np.linalg.norm(run.measured(run.seek(iteration)).gradient)
    norms[-1] = np.linalg.norm(fit.gradient)
    columns = {
        "iteration": np.arange(trace.shape[1]),
        "cost": trace[COST],
        "gradient_norm": norms,
    }
    write_table(
        file, Table(tuple(Column.of_numbers(name, values) for name, values in columns.items()))
    )


def _write(
    file: BinaryIO, table: Table, names: list[str], chunks: Iterable[Chunk], plain: bool = True
) -> None:
    texts = [*names, *(level for column in table.columns for level in column.levels)]
    if not (plain and all(map(str.isascii, texts))) and file.seekable():
        file.write(codecs.BOM_UTF8)  # Without the mark, Excel garbles anything but ASCII.
    file.write(_csv([[as_text(name)] for name in names]))
    done = 0
    for chunk in chunks:
        file.write(_csv(chunk))
        done += len(chunk[0])
        checkpoint(done / table.row_count)


def _csv(chunk: Chunk) -> bytes:
    """Joining is far quicker than the csv module, and right unless a cell needs quotes."""
    first, count = chunk[0], len(chunk[0])
    width = len(chunk) + (first.width - 1 if isinstance(first, PlainRows) else 0)
    joined = "\r\n".join([*map(",".join, zip(*chunk, strict=True)), ""]).encode()
    signs = np.frombuffer(joined, np.uint8)
    found = sum(np.count_nonzero(signs == sign) for sign in b',\r\n"')
    if width > 1 and found == count * (width + 1):
        return joined
    text = io.StringIO()
    csv.writer(text).writerows(zip(*_split(chunk), strict=True))
    return text.getvalue().encode()


def _split(chunk: Chunk) -> Chunk:
    return [*chunk[0].columns(), *chunk[1:]] if isinstance(chunk[0], PlainRows) else chunk


def _defused(table: Table, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    # The table holds nothing of a row with too many cells, so it cannot vouch for them.
    unvouched = any(finding.kind == "long-rows" for finding in table.findings)
    risky = [
        unvouched or any(map(_FORMULA.match, (*column.levels, *column.strays.values())))
        for column in table.columns
    ]

    def defused(chunk: Chunk) -> Chunk:
        pairs = zip(_split(chunk), risky, strict=True)
        return [list(map(as_text, cells)) if guard else cells for cells, guard in pairs]

    return map(defused, chunks) if any(risky) else iter(chunks)


def _chunks_of(table: Table) -> Iterator[Chunk]:
    stride = max(1, _CELLS_A_CHUNK // len(table.columns))
    for start in range(0, table.row_count, stride):
        rows = range(start, min(start + stride, table.row_count))
        yield [
            _number_texts(column.values[start : rows.stop])
            if column.kind == "number" and not column.strays
            else list(map(column.text, rows))
            for column in table.columns
        ]


def _number_texts(values: Floats) -> list[str]:
    """At full precision, and empty where missing."""
    listed = msgspec.json.encode(values.tolist()).decode()[1:-1] + ","
    return listed.replace("null", "").replace(".0,", ",").split(",")[:-1]
