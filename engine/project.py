"""A project: one zip file with the tables, the settings, the runs and the iteration on show.

`project.json` describes everything, and points into `arrays.bin` for the numbers. Runs are stored
and not replayed, so a project looks the same on another machine.
"""

import math
import zipfile
import zlib
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from engine.data.table import Column, Table
from engine.file_options import ColumnKind
from engine.files import refusing_unreadable, replacing
from engine.finding import Finding, Refusal
from engine.history import History
from engine.language import N_
from engine.model_file import ReadAs, checked_recipe
from engine.optimize.objective import State, Status
from engine.progress import checkpoint
from engine.recipe import Recipe
from engine.stored import decode_document
from engine.synthetic import SOURCES, Draw
from engine.workspace import KeptRun, Workspace

SUFFIX = ".blab"
FORMAT, VERSION = "boundarylab-project", 1
_CHUNK = 8 * 2**20
_MOST_COMPRESSION = 20
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    OverflowError,
    RuntimeError,
    ValueError,
)


class _Array(msgspec.Struct, array_like=True):
    type: Literal["<f8", "<i4", "<i8"]
    shape: list[int]
    offset: int


class _Column(msgspec.Struct):
    name: str
    kind: ColumnKind
    values: _Array
    levels: tuple[str, ...]
    strays: dict[int, str]


class _Note(msgspec.Struct):
    kind: str
    message: str
    column: str | None
    serious: bool


class _Table(msgspec.Struct):
    name: str
    columns: list[_Column]
    read_as: ReadAs
    findings: list[_Note]


class _State(msgspec.Struct, array_like=True):
    iteration: int
    weights: _Array
    cost: float
    gradient: _Array
    notes: dict[str, _Array]
    status: Status
    parts: list["_State"]


class _Run(msgspec.Struct):
    table: int
    recipe: Recipe
    trace: _Array
    stride: int
    checkpoints: list[_State]
    latest: _State
    shown: _State
    ending: _State | None


class _Project(msgspec.Struct):
    format: Literal["boundarylab-project"]
    version: Literal[1]
    tables: list[_Table]
    """The open one first."""
    recipe: Recipe
    iteration: int
    run: _Run | None
    pinned: list[_Run]
    draw: Draw | None


def save_project(workspace: Workspace, path: Path) -> None:
    packer = _Packer()
    tables = list(dict.fromkeys([workspace.table, *(each.table for each in workspace.pinned)]))
    own = workspace.saved_run
    if own and not own.is_of(workspace.table, workspace.recipe):
        own = None
    project = _Project(
        "boundarylab-project",
        1,
        list(map(packer.table, tables)),
        workspace.recipe,
        workspace.iteration,
        packer.run(own, 0, workspace.iteration) if own else None,
        [
            packer.run(each, tables.index(each.table), workspace.iteration)
            for each in workspace.pinned
        ],
        workspace.draw,
    )
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr("project.json", msgspec.json.encode(project))
        with archive.open("arrays.bin", "w", force_zip64=True) as numbers:
            for array, place in packer.arrays.values():
                checkpoint(place.offset / packer.size if array.nbytes > _CHUNK // 8 else None)
                numbers.write(np.ascontiguousarray(array, dtype=place.type).tobytes())


class _Packer:
    def __init__(self) -> None:
        self.arrays: dict[int, tuple[NDArray[Any], _Array]] = {}
        self.size = 0

    def array(self, value: Any) -> _Array:
        """An array that is shared, as an unedited column is, is stored once."""
        array = np.asarray(value)
        if id(array) not in self.arrays:
            kind: Any = (
                "<f8" if array.dtype.kind == "f" else "<i4" if array.dtype == np.int32 else "<i8"
            )
            self.arrays[id(array)] = array, _Array(kind, list(array.shape), self.size)
            self.size += array.size * np.dtype(kind).itemsize
        return self.arrays[id(array)][1]

    def table(self, table: Table) -> _Table:
        return _Table(
            table.name,
            [
                _Column(
                    each.name, each.kind, self.array(each.values), each.levels, dict(each.strays)
                )
                for each in table.columns
            ],
            ReadAs.of(table.read_as),
            [_Note(each.kind, each.message, each.column, each.serious) for each in table.findings],
        )

    def state(self, state: State) -> _State:
        notes = {
            name: self.array(value) for name, value in state.notes.items() if value is not None
        }
        parts = list(map(self.state, state.parts))
        return _State(
            state.iteration,
            self.array(state.weights),
            float(state.cost),
            self.array(state.gradient),
            notes,
            state.status,
            parts,
        )

    def run(self, kept: KeptRun, table: int, iteration: int) -> _Run:
        ending, latest = kept.history.ending, kept.history.latest
        history = kept.history.until(latest)  # A copy, as the run may be going on.
        return _Run(
            table,
            kept.recipe,
            self.array(history.trace),
            history.stride,
            list(map(self.state, history.checkpoints)),
            self.state(latest),
            self.state(kept.history.nearest(iteration)),
            self.state(ending) if ending else None,
        )


def load_project(path: Path) -> Workspace:
    try:
        project, numbers = _read(path)
        return _Unpacker(numbers).workspace(project)
    except _SIGNS_OF_DAMAGE as error:
        raise Refusal(
            N_("{file} is damaged, or is no Boundary Lab project: {reason}."),
            file=[path.name],
            reason=str(error),
        ) from error


def _read(path: Path) -> tuple[_Project, bytearray]:
    with refusing_unreadable(path), zipfile.ZipFile(path) as archive:
        unpacked_size = sum(member.file_size for member in archive.infolist())
        if unpacked_size > _MOST_COMPRESSION * path.stat().st_size:
            raise ValueError("it unpacks to far more than a project does")
        description = archive.read("project.json")
        project = decode_document(description, path.name, FORMAT, VERSION, _Project)
        numbers = bytearray()
        with archive.open("arrays.bin") as stored:
            while chunk := stored.read(_CHUNK):
                checkpoint()
                numbers += chunk
    return project, numbers


def _is_sound(column: Column, shape: tuple[int, ...]) -> bool:
    values = np.asarray(column.values)
    if values.ndim != 1 or values.shape != shape:
        return False
    if column.kind != "text":
        return values.dtype == np.float64 and not np.isinf(values).any()
    return values.dtype == np.int32 and not ((values < -1) | (values >= len(column.levels))).any()


class _Unpacker:
    def __init__(self, numbers: bytearray) -> None:
        self._numbers = numbers

    def workspace(self, project: _Project) -> Workspace:
        tables = list(map(self.table, project.tables))
        return Workspace(
            tables[0],
            checked_recipe(project.recipe),
            max(project.iteration, 0),
            pinned=tuple(self.run(each, tables) for each in project.pinned),
            draw=project.draw if project.draw and project.draw.file in SOURCES else None,
            saved_run=self.run(project.run, tables) if project.run else None,
        )

    def array(self, place: _Array) -> Any:
        array = np.frombuffer(
            self._numbers, place.type, math.prod(place.shape), place.offset
        ).reshape(place.shape)
        return np.require(array, requirements="A") if place.shape else array.item()

    def table(self, table: _Table) -> Table:
        columns = tuple(
            Column(each.name, each.kind, self.array(each.values), each.levels, each.strays)
            for each in table.columns
        )
        for column in columns:
            if not _is_sound(column, np.shape(columns[0].values)):
                raise ValueError(f"the column “{column.name}” is unsound")
        if not columns:
            raise ValueError("it has no columns")
        findings = tuple(
            Finding(
                each.kind,
                "{text}",
                {"text": each.message},
                column=each.column,
                serious=each.serious,
            )
            for each in table.findings
        )
        return Table(columns, table.name, table.read_as, findings)

    def state(self, state: _State) -> State:
        notes = {name: self.array(place) for name, place in state.notes.items()}
        parts = tuple(map(self.state, state.parts))
        return State(
            state.iteration,
            self.array(state.weights),
            state.cost,
            self.array(state.gradient),
            notes,
            state.status,
            parts,
        )

    def run(self, run: _Run, tables: list[Table]) -> KeptRun:
        trace, latest = np.asarray(self.array(run.trace)), self.state(run.latest)
        if trace.shape != (5, latest.iteration + 1) or run.stride < 1:
            raise ValueError("a run's costs do not match its iterations")
        history = History.of(trace, list(map(self.state, run.checkpoints)), run.stride, latest)
        history.recent.append(self.state(run.shown))
        history.ending = self.state(run.ending) if run.ending else None
        return KeptRun(tables[run.table], checked_recipe(run.recipe), history)
