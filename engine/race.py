"""Every optimizer on one cost, from one start."""

from engine.progress import checkpoint, unmeasured
from engine.recipe import STEPPING
from engine.run import THE_END, Run
from engine.workspace import KeptRun

MOST_ITERATIONS = 5000


def race(run: Run) -> tuple[KeptRun, ...]:
    """The rivals of this run's optimizer, each at its own safe rate and run to its end."""
    recipe = run.asked.reset("rate", "rate_changes", "gradient")
    rivals = [name for name in run.kind.optimizers if name != run.recipe.optimizer]
    finished = []
    for place, name in enumerate(rivals):
        checkpoint(place / len(rivals))
        with unmeasured():
            rival = Run(run.table, recipe.changed(optimizer=name), run)
            if rival.recipe.reset(*STEPPING) == run.recipe.reset(*STEPPING):  # Not all can take L1.
                rival.goal.seek(THE_END)  # So that finding the optimum is not on the rival's clock.
                rival.seek(MOST_ITERATIONS)
                finished.append(KeptRun.of(rival))
    return tuple(finished)
