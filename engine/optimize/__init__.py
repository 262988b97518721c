"""Optimizers: each takes an objective from one state to the next."""

from engine.optimize.auto import Auto
from engine.optimize.curvature import Bfgs, ConjugateGradient, Lbfgs, Newton
from engine.optimize.first_order import Adam, GradientDescent, Momentum, StochasticDescent
from engine.optimize.objective import Optimizer

OPTIMIZERS: dict[str, type[Optimizer]] = {
    "gd": GradientDescent,
    "sgd": StochasticDescent,
    "momentum": Momentum,
    "adam": Adam,
    "cg": ConjugateGradient,
    "bfgs": Bfgs,
    "lbfgs": Lbfgs,
    "newton": Newton,
    "auto": Auto,
}
