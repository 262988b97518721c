"""What a run remembers: every iteration's cost, and enough states to reach any iteration soon."""

import math
from collections import deque

import numpy as np

from engine.arrays import Floats
from engine.optimize.objective import State

COST, GRADIENT_NORM, ERROR_RATE, PASSES, SECONDS = range(5)
"""The trace's lines. Passes over the data and seconds are running totals."""

MOST_BYTES = 96 * 2**20
MOST_CHECKPOINTS = 2048
MOST_PARTS = 8192
"""Over all the checkpoints. Each part is small, but takes as long to save as a whole state."""
MOST_RECENT = 64


class History:
    """Checkpoints stand a fixed stride apart. When there are too many, every other one goes."""

    def __init__(self, first: State) -> None:
        self.checkpoints = [first]
        self.stride = 1
        self.latest = first
        self.recent: deque[State] = deque(maxlen=MOST_RECENT)
        """The states last visited, so that stepping back and forth replays nothing."""
        self.ending: State | None = None
        """The state that the run ended on, once it has."""
        self._room = MOST_CHECKPOINTS
        self._trace: Floats = np.empty((32, 5))
        self._record(first, 0.0, 0.0)

    @property
    def trace(self) -> Floats:
        """Of shape (5, iterations + 1). What it shows never changes, so any thread may read it."""
        return self._trace[: self.latest.iteration + 1].T

    def append(self, state: State, passes: float, seconds: float) -> None:
        if state.iteration == len(self._trace):
            self._trace = np.concatenate([self._trace, np.empty_like(self._trace)])
        self._record(state, passes, seconds)
        self.latest = state
        if state.iteration % self.stride == 0:
            if state.iteration.bit_count() == 1:
                self._make_room_for(state)
            self.checkpoints.append(state)
            if len(self.checkpoints) > self._room:
                self.checkpoints, self.stride = self.checkpoints[::2], self.stride * 2

    def _record(self, state: State, passes: float, seconds: float) -> None:
        if state.iteration:
            passes += self._trace.item(state.iteration - 1, PASSES)
            seconds += self._trace.item(state.iteration - 1, SECONDS)
        norm = math.sqrt(state.gradient.dot(state.gradient))
        self._trace[state.iteration] = (
            state.cost,
            norm,
            state.notes.get("errors", math.nan),
            passes,
            seconds,
        )

    def _make_room_for(self, state: State) -> None:
        if state.weights.size < 64 and "inside" not in state.notes and not state.parts:
            return
        fitting = MOST_BYTES // size_in_bytes(state)
        by_parts = max(MOST_PARTS // max(len(state.parts), 1), MOST_RECENT)
        self._room = max(2, min(self._room, fitting * 3 // 4, by_parts))
        self.recent = deque(self.recent, max(1, min(MOST_RECENT, fitting // 4)))

    def nearest(self, iteration: int) -> State:
        """The closest kept state that is not past this iteration."""
        if iteration >= self.latest.iteration:
            return self.latest
        best = self.checkpoints[min(iteration // self.stride, len(self.checkpoints) - 1)]
        for state in tuple(self.recent):
            if best.iteration < state.iteration <= iteration:
                best = state
        return best

    def until(self, state: State) -> "History":
        """A copy that stops at this state, for a run that goes another way from there."""
        return History.of(
            self.trace[:, : state.iteration + 1], self.checkpoints, self.stride, state
        )

    @staticmethod
    def of(trace: Floats, checkpoints: list[State], stride: int, latest: State) -> "History":
        history = History(checkpoints[0])
        history.checkpoints = checkpoints[: latest.iteration // stride + 1]
        history.stride, history.latest, history._trace = stride, latest, trace.T.copy()
        history._make_room_for(latest)
        return history


def size_in_bytes(state: State) -> int:
    arrays = [state.weights, state.gradient, *state.notes.values()]
    own = sum(100 + getattr(array, "nbytes", 0) for array in arrays)
    return own + sum(map(size_in_bytes, state.parts))
