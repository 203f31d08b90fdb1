"""Tells whether a round had its cores to itself, as bench/rounds.cpp does for the benchmark program."""

import contextlib
import time
from collections.abc import Callable
from pathlib import Path

MOST_WAITING = 0.1  # of a round, for any one thread
ATTEMPTS = 5

Sample = tuple[float, bool]  # seconds per call, and whether it was disturbed


def seconds_waited() -> dict[Path, float]:
    """How long each thread has been ready to run without a core. Only Linux says."""
    waited = {}
    for thread in Path("/proc/self/task").glob("*/schedstat"):
        with contextlib.suppress(OSError):  # the thread has ended
            waited[thread] = int(thread.read_text().split()[1]) / 1e9
    return waited


def watched(take_round: Callable[[], float]) -> Sample:
    before, start = seconds_waited(), time.perf_counter()
    seconds = take_round()
    limit = MOST_WAITING * (time.perf_counter() - start)
    return seconds, any(now - before.get(thread, now) > limit for thread, now in seconds_waited().items())


def undisturbed(take_sample: Callable[[], Sample]) -> float | None:
    for _ in range(ATTEMPTS):
        seconds, disturbed = take_sample()
        if not disturbed:
            return seconds
    return None
