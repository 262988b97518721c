"""All that an optimizer sees of a model, and all that it remembers."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, ClassVar, NamedTuple, Protocol

import msgspec

from engine.arrays import Floats, Integers
from engine.progress import checkpoint


class Point(NamedTuple):
    cost: float
    gradient: Floats
    """Of the cost without its L1 part."""
    hessian: Floats | None = None


class Objective(Protocol):
    @property
    def row_count(self) -> int: ...

    @property
    def size(self) -> int: ...

    @property
    def convex(self) -> bool: ...

    @property
    def l1(self) -> Floats | None:
        """The factor on each |weight| in the cost, where there is an L1 penalty."""

    @property
    def vanishing_cost(self) -> float:
        """A cost this low proves that there is no minimum to reach; 0 if there always is one."""

    @property
    def hessian_price(self) -> float:
        """About how many steps one Hessian is worth. Under 1, each step may as well have one."""

    @property
    def warm_up_passes(self) -> int:
        """How many passes over the rows to spend before the first Hessian."""

    @property
    def cost_at_zeros(self) -> float | None:
        """Where it is known without reading a row."""

    def evaluate(self, weights: Floats, with_hessian: bool = False) -> Point: ...

    def rough_hessian(self, weights: Floats) -> Floats | None:
        """A likeness of the Hessian for the price of a few steps, if it has one.

        It is a stack of blocks, one for each line of weights. The lines must sum to zero.
        """

    def first_stride(self, weights: Floats, decrement: float) -> float:
        """How many times its length the first Newton step should try to go."""

    def on_rows(self, rows: Integers) -> "Objective":
        """The same cost, averaged over just these rows, given in rising order."""

    def sample(self) -> "Objective | None":
        """The same cost on a small share of the rows that resembles the whole, if one does."""

    def steepest_curvature(self) -> float:
        """L: no direction curves more than this, anywhere."""


class Status(IntEnum):
    MOVING = 0
    ARRIVED = 1
    STUCK = 2
    """No step lowers the cost, though this is not known to be the minimum."""
    OVERFLOWED = 3
    """The next step would leave the numbers that a computer can hold."""


class State(msgspec.Struct, frozen=True, gc=False):
    """One iteration. Nothing else is needed to take the next, so a run can resume from any."""

    iteration: int
    weights: Floats
    cost: float
    gradient: Floats
    notes: dict[str, Any] = {}
    """The numbers and arrays of the step that led here, and those that the next one needs."""
    status: Status = Status.MOVING
    parts: tuple["State", ...] = ()
    """Where several two-class models step together."""

    def moved(
        self, weights: Floats, point: Point, status: Status = Status.MOVING, **notes: Any
    ) -> "State":
        notes["before"] = self.weights
        return State(self.iteration + 1, weights, point.cost, point.gradient, notes, status)

    @property
    def is_foreseen(self) -> bool:
        """Whether its cost was known without a pass over the rows, so its gradient is not its own.

        After a last, tiny step the cost is half the decrement lower, and the gradient is the one
        from before. At a start from zeros, the gradient is left at zero.
        """
        return self.notes.get("trials") == 0

    def marked(self, status: Status) -> "State":
        return msgspec.structs.replace(self, status=status)


class Optimizer:
    """`start` and `step` are pure: the same state always leads to the same next one."""

    label: ClassVar[str]
    rule: ClassVar[str]
    """The update, as a textbook writes it."""
    shows: ClassVar[Mapping[str, str]] = {}
    """The notes that explain a step, each with its heading."""
    settings: ClassVar[frozenset[str]] = frozenset()
    """The recipe's settings that it heeds."""
    needs_smooth: ClassVar[bool] = True

    def __init__(self, objective: Objective, options: "Options") -> None:
        self.objective, self.options = objective, options

    def start(self, weights: Floats) -> State:
        point = self.objective.evaluate(weights)
        return State(0, weights, point.cost, point.gradient)

    def step(self, state: State, rate: float) -> State:
        raise NotImplementedError

    def measured(self, state: State) -> State:
        """With the gradient at its own weights."""
        if not state.is_foreseen:
            return state
        gradient = self.objective.evaluate(state.weights).gradient
        notes = {name: note for name, note in state.notes.items() if name != "trials"}
        return msgspec.structs.replace(state, gradient=gradient, notes=notes)

    def shortcut(self, state: State) -> State | None:
        """A run's first step, if the optimizer can guess its way straight to the end."""
        return None

    def solved(self, state: State, most_steps: int) -> State:
        """Where the steps end, for a smaller problem that is solved within one step of a run."""
        while state.status is Status.MOVING and state.iteration < most_steps:
            checkpoint()
            state = self.step(state, self.safe_rate())
        return state

    def finish(self, state: State) -> State:
        """The state to end on when the iterations run out at this one."""
        return state

    def passes(self, state: State) -> float:
        """How many times the step to this state had to read all the rows."""
        return float(state.notes.get("trials", 1))

    def safe_rate(self) -> float:
        return 1.0


class Options(NamedTuple):
    summed: bool = False
    """Whether the gradient drops its 1/m."""
    batch_size: int = 32
    seed: int = 0
