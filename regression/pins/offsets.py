"""The ways to make an Offsets, and to cut one into parts."""

from itertools import groupby, pairwise
from typing import Any

import numpy as np

from regression.pins.case import Case, Cases, pin, pin_each
from regression.pins.inputs import LISTS, OTHER_LISTS, ROWS, Draw, Lists


def wrapped(inputs: dict[str, Any], entries: Any) -> Case:
    """Offsets that refer to the caller's entries show their totals, and the list of each row."""
    first, last = entries[0], entries[-1]
    owners = np.searchsorted(entries, np.arange(first, last), side="right") - 1
    totals = [len(entries) - 1, first, last, np.ptp(entries), np.diff(entries).max(initial=0)]
    return Case(inputs, Lists([last - first], first).join([owners], ROWS), returned=[totals])


@pin_each(dict.fromkeys(["Offsets", "trusted"]))
def wrapping(_: None, draw: Draw) -> Cases:
    for lists in (LISTS, OTHER_LISTS, Lists([], first=3)):
        yield wrapped({"entries": lists}, lists.entries)


@pin("slice")
def some_lists(draw: Draw) -> Cases:
    for first, last in ((0, len(LISTS)), (2, 6), (3, 3)):
        yield wrapped({"entries": LISTS, "first": first, "last": last}, LISTS.entries[first : last + 1])


@pin("from_lengths")
def from_lengths(draw: Draw) -> Cases:
    for lengths in (draw.integers(0, 4, 9, dtype=np.int32), np.full(3, 200, np.uint8), np.zeros(0, np.int64)):
        yield Case({"lengths": lengths}, returned=[np.append(0, np.cumsum(lengths))])


@pin("from_runs")
def from_runs(draw: Draw) -> Cases:
    for keys in (draw.integers(-1, 2, 30), np.zeros(0, np.int32)):
        yield Case({"keys": keys}, returned=[Lists(len(list(run)) for _, run in groupby(keys)).entries])


@pin("uniform")
def uniform(draw: Draw) -> Cases:
    for count, length in ((4, 3), (3, 0), (0, 5)):
        yield Case({"list_count": count, "length": length}, returned=[np.arange(count + 1) * length])


@pin("rebased")
def rebased(draw: Draw) -> Cases:
    for lists in (LISTS, OTHER_LISTS):
        yield Case({"lists": lists}, returned=[lists.entries - lists.entries[0]])


@pin("jagged_flatten")
def jagged_flatten(draw: Draw) -> Cases:
    outer = Lists([2, 0, 3, 1], first=2)
    merged = Lists(map(np.sum, outer.split(LISTS.lengths)), first=LISTS.entries[2])
    yield Case({"outer": outer, "inner": LISTS}, returned=[merged.entries])


@pin("jagged_lengths")
def jagged_lengths(draw: Draw) -> Cases:
    for lists in (LISTS, OTHER_LISTS):
        yield Case({"lists": lists}, np.diff(lists.entries))


@pin("jagged_partition")
def jagged_partition(draw: Draw) -> Cases:
    # The manual leaves open which of two equally near starts is the cut, so these have no ties.
    lists = Lists([5, 1, 7, 3, 1, 7], first=2)
    entries = lists.entries
    for count in (1, 2, 3, 12):
        cuts = [np.abs(entries - share).argmin() for share in np.linspace(entries[0], entries[-1], count + 1)]
        parts = [(first, last, entries[first], entries[last]) for first, last in pairwise(cuts)]
        yield Case({"lists": lists}, options={"length": count}, returned=[parts])
