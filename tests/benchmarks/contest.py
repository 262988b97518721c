"""Finds each peer's quickest way to our accuracy, and then times all in turn."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import median

from threadpoolctl import ThreadpoolController

from tests.benchmarks.tables import Data
from tests.benchmarks.timing import (
    duration,
    print_heading,
    print_row,
    ratios,
    spread,
    timed,
    typical,
    verdict,
)

TOLERANCES = tuple(10.0**-power for power in range(1, 13))
CORES = os.cpu_count()
THREADS = ((1, CORES), (1, 1), (CORES, CORES))
"""For BLAS, and for the library's own loops."""
CAP_SECONDS = 30
"""For one solver, over all the tolerances that it tries."""
ROUNDS_SECONDS = 5
HOPELESS = 1.6
"""No thread count makes up for being this many times slower than the leader."""
BRIEF_SECONDS = 0.3
"""One reading under this is not trusted: the library may have been loading something."""
BASELINE = "scikit-learn"

unequal = []
"""The contests whose accuracy check failed."""


class Plan:
    only = ""
    rounds = 5


@dataclass(frozen=True)
class Peer:
    library: str
    solver: str
    fit: Callable
    """Takes the terms, the classes, one of `efforts` and a number of threads."""
    efforts: Sequence = TOLERANCES
    """From the least to the most."""
    threads: tuple[int, int] = THREADS[0]

    def run(self, terms, labels, once=lambda clock: clock()):
        blas, own = self.threads
        with _libraries().limit(limits={"blas": blas, "openmp": own}):
            return once(lambda: timed(self.fit, terms, labels, self.efforts[0], own))

    def seconds(self, data):
        return self.run(data.terms, data.labels, lambda clock: typical(lambda: clock()[0]))


@dataclass(frozen=True)
class Contest:
    name: str
    data: Data
    ours: Callable
    """Takes a fresh table."""
    peers: Sequence[Peer]
    excess: Callable
    """Takes our result and a peer's, and gives how much worse the peer's is."""
    target: float | None
    within: float = 1e-8
    baseline_target: float | None = 2
    """Against scikit-learn. `target` is against the fastest of all."""
    pilots_on_fewer_rows: bool = True
    like_the_last: bool = False
    """Whether only the last contest's winners need be tried."""

    def our_seconds(self):
        return typical(lambda: timed(self.ours, self.data.table())[0])


@cache
def _libraries():
    return ThreadpoolController()


def wanted(name):
    return Plan.only in name


def print_contests(contests):
    print_heading(
        "Work", "Ours", "Fastest peer", "Ratio", "Target", BASELINE, "Ratio", "Target", "Error"
    )
    winners = []
    for contest in contests:
        result, peers = contest.ours(contest.data.table()), contest.peers
        if contest.like_the_last and any(winners):
            names = {(peer.library, peer.solver) for peer in winners if peer}
            peers = [peer for peer in peers if (peer.library, peer.solver) in names]
        baseline = _pilot(contest, result, [peer for peer in peers if peer.library == BASELINE])
        others = [peer for peer in peers if peer.library != BASELINE]
        winners = [_pilot(contest, result, others, baseline), baseline]
        print_row(contest.name, *_held(contest, result, *winners))


def _held(contest, result, fastest, baseline):
    data = contest.data
    if not fastest:
        unequal.append(f"{contest.name}: no peer came within {contest.within:g} of us in time")
        return [duration(contest.our_seconds()), "**no peer agrees**", *[""] * 6]
    # Ours has been the yardstick so far. Now a peer that tries harder must find nothing better.
    strict = replace(fastest, efforts=fastest.efforts[:3][-1:])
    error = max(0, -contest.excess(result, strict.run(data.terms, data.labels)[1]))
    if not error <= contest.within:
        unequal.append(f"{contest.name}: ours is worse than {fastest.library}'s by {error:.1e}")

    ours, theirs = [], {peer: [] for peer in (fastest, baseline) if peer}
    for _round in range(Plan.rounds):
        ours.append(contest.our_seconds())
        for peer, readings in theirs.items():
            readings.append(peer.seconds(data))
        if len(ours) > 1 and sum(map(sum, theirs.values())) > ROUNDS_SECONDS:
            break
    fastest = min(theirs, key=lambda peer: median(theirs[peer]))

    def against(peer, name, target):
        if not peer:
            offered = any(each.library == BASELINE for each in contest.peers)
            return ["not as accurate within the cap" if offered else "has no such model", "", ""]
        gains = ratios(theirs[peer], ours)
        seconds = duration(median(theirs[peer]))
        return [f"{name} {seconds}", spread(gains), verdict(gains, target) if target else ""]

    return [
        duration(median(ours)),
        *against(fastest, f"{fastest.library} {fastest.solver}", contest.target),
        *against(baseline, baseline and baseline.solver, contest.baseline_target),
        f"{error:.0e}" if error <= contest.within else f"**{error:.0e}**",
    ]


def _pilot(contest, result, peers, leader=None):
    """The quickest of these peers and the leader, with its effort and threads set."""
    timings = {leader: leader.seconds(contest.data)} if leader else {}

    def limit():
        return min(HOPELESS * min(timings.values(), default=math.inf), CAP_SECONDS)

    forecasts = {peer: _forecast(contest, peer) for peer in peers}
    for peer in sorted(peers, key=forecasts.get):
        if forecasts[peer] < limit():
            timings |= _accurate(contest, result, peer, limit())
    for peer in sorted(timings, key=timings.get):
        if peer is not leader and timings[peer] <= limit():
            trials = [replace(peer, threads=threads) for threads in THREADS[1:]]
            # BLAS's threads can make a solver many times slower, which a few rows already show.
            most = HOPELESS * _forecast(contest, peer)
            trials = [trial for trial in trials if _forecast(contest, trial) <= most]
            timings |= {trial: trial.seconds(contest.data) for trial in trials}
    return min(timings, key=timings.get, default=None)


def _forecast(contest, peer):
    """A low guess at the seconds, from an eighth of the rows, to spare the slowest a run."""
    terms, labels = contest.data.terms, contest.data.labels
    rows = len(labels) // 8
    if not contest.pilots_on_fewer_rows or rows < max(1000, 5 * terms.shape[1]):
        return 0.0
    rough, few = replace(peer, efforts=peer.efforts[:4][-1:]), (terms[:rows], labels[:rows])
    seconds = rough.run(*few)[0]
    return 2 * (min(seconds, rough.run(*few)[0]) if seconds < 1 else seconds)


def _accurate(contest, result, peer, limit):
    """The peer at the least effort that matches our accuracy, with its seconds, if it has time."""
    data, spent = contest.data, 0
    while peer.efforts and spent < CAP_SECONDS:
        seconds, theirs = peer.run(data.terms, data.labels)
        spent += seconds
        excess = contest.excess(result, theirs)
        accurate = excess <= contest.within
        if seconds < BRIEF_SECONDS and (accurate or seconds > limit):
            seconds = peer.seconds(data)
        if seconds > limit:
            break
        if accurate:
            return {peer: seconds}
        # A tenth of the tolerance gains about a hundredfold, so from far off, take two steps.
        far = peer.efforts[0] in TOLERANCES and excess > 1e5 * contest.within > 0
        peer = replace(peer, efforts=peer.efforts[1 + far :])
    return {}
