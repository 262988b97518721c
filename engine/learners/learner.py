"""What every model offers a run, and what every fitted model offers the plots and `predict`."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from engine.arrays import Floats
from engine.data.blocks import Block
from engine.data.problem import Problem
from engine.learners.separation import Runaway
from engine.optimize.objective import Optimizer, State
from engine.recipe import Recipe


class Scorer(msgspec.Struct, frozen=True, dict=True, tag_field="type"):
    """A fitted model's numbers, in working units."""

    def scores(self, terms: Floats) -> Floats:
        """For terms of shape (terms, rows): the positive class's lead over the other where there
        are two classes, and else each class's score, of shape (classes, rows)."""
        return self.scores_of(Block(terms))

    def scores_of(self, block: Block) -> Floats:
        raise NotImplementedError

    def probabilities(self, scores: Floats) -> Floats:
        """Of shape (classes, rows), if the model is probabilistic."""
        raise NotImplementedError

    def log_odds(self, scores: Floats) -> Floats:
        """What the probabilities are the sigmoid or the softmax of."""
        return scores

    @property
    def probabilistic(self) -> bool:
        raise NotImplementedError

    @property
    def linear_weights(self) -> Floats | None:
        """One line for each linear score that the model is made of, if it is made of such."""
        return None

    @property
    def scheme(self) -> str | None:
        """How linear scores were made to tell the classes apart."""
        return None

    @property
    def margin(self) -> float:
        """Where an SVM's margins lie: at scores of ± this."""
        return 0.0

    @property
    def codes(self) -> tuple[int, ...]:
        """Each class's number, when regressing on it."""
        return ()

    def fits(self, width: int, class_count: int) -> bool:
        """Whether the numbers make sense for this many terms, the intercept among them."""
        raise NotImplementedError


class Task(NamedTuple):
    problem: Problem
    recipe: Recipe
    optimum: Callable[[], State]
    """Where the exact solver ends on the same cost. A textbook optimizer is measured against it."""


class Learner:
    """A closed-form learner has arrived as soon as it starts."""

    optimizer: Optimizer | None = None
    """What explains the steps, where there are any."""
    work_a_step = 1

    def __init__(self, task: Task) -> None:
        self.problem, self.recipe = task.problem, task.recipe

    def start(self) -> State:
        raise NotImplementedError

    def start_near(self, neighbour: "Learner", ending: State) -> State:
        """For an exact solver, given where the same one ended under another penalty."""
        return self.start()

    def step(self, state: State, rate: float) -> State:
        return state

    def measured(self, state: State) -> State:
        """With the gradient at its own weights, though that may take a pass over the rows."""
        return state

    def finish(self, state: State) -> State:
        return state

    def leap(self, start: State, rate: float, limit: int) -> State | None:
        """Where the steps would end, if that can be found far sooner than by taking each."""
        return None

    def passes(self, state: State) -> float:
        return (
            self.optimizer.passes(state.parts[0] if state.parts else state)
            if self.optimizer
            else 1.0
        )

    def safe_rate(self) -> float:
        return 1.0

    def scorer(self, state: State) -> Scorer:
        raise NotImplementedError

    def runaways(self, state: State) -> dict[int, Runaway]:
        """By part, where the exact solver stopped at this state for want of a minimum."""
        return {}
