"""The remedies that several findings offer."""

from engine.finding import Remedy
from engine.language import N_

FINISH = Remedy(
    N_("Show the finished fit"),
    {
        "optimizer": "auto",
        "iterations": None,
        "start": None,
        "poor_guess": False,
        "rate": None,
        "rate_changes": (),
        "gradient": "mean",
    },
)
PENALISE = Remedy(N_("Add an L2 penalty"), {"l2": 1.0})
STANDARDISE = Remedy(
    N_("Standardise the features"), {"scale": True, "rate": None, "rate_changes": ()}
)
