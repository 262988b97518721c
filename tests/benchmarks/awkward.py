"""Data that defeats the shortcuts: a sample misleads, or the Hessian is huge or changes fast."""

from dataclasses import replace
from functools import partial

from tests.benchmarks import fits
from tests.benchmarks.contest import print_contests, wanted
from tests.benchmarks.tables import correlated, with_category


def report(seed):
    usual = partial(correlated, seed, 100_000, 20)
    work = {
        "Rare categories 100k×119": lambda: with_category(seed, usual(), 100),
        "Heavy tails 100k×20": partial(usual, tails=1.5),
        "1% positives 100k×20": partial(usual, offset=-7),
        "Nearly separable 100k×20": partial(usual, strength=200),
        "Wide 500×5,000": partial(correlated, seed, 500, 5000),
        "100 classes 20k×20": partial(correlated, seed, 20_000, 20, 100, strength=1.5),
    }
    print_contests(
        replace(fits.linear(name, make(), 1, l2=1), baseline_target=1)
        for name, make in work.items()
        if wanted(name)
    )
