"""Reading, fitting and scoring, in numpy. Nothing here imports Qt."""

__version__ = "0.1.0"
