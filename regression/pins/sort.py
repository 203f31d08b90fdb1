"""Sorts, searches and distinct values."""

from itertools import product

import numpy as np

from regression.pins.case import Case, Cases, pin
from regression.pins.inputs import LISTS, OTHER_LISTS, ROWS, Array, Draw, Lists
from regression.pins.plans import plan_cases


def order(x: Array, descending: bool) -> Array:
    """Stable in both directions. NumPy sorts only upwards, so a descending sort is of the negated ranks."""
    ranks = np.unique(x, return_inverse=True)[1]
    return np.argsort(-ranks if descending else x, kind="stable")


def samples(draw: Draw) -> list[Array]:
    return [draw.keys(ROWS), draw.keys(ROWS).astype(np.float32), draw.operands(np.int32, ROWS)]


@pin("jagged_sort")
def jagged_sort(draw: Draw) -> Cases:
    for values, descending in product(samples(draw), (False, True)):
        out = LISTS.join((x[order(x, descending)] for x in LISTS.split(values)), ROWS)
        yield Case({"values": values, "lists": LISTS}, out, {"descending": descending})


@pin("jagged_argsort")
def jagged_argsort(draw: Draw) -> Cases:
    for values, descending in product(samples(draw), (False, True)):
        out = LISTS.join((order(x, descending) for x in LISTS.split(values)), ROWS)
        yield Case({"values": values, "lists": LISTS}, out, {"descending": descending})


@pin("jagged_top_k")
def jagged_top_k(draw: Draw) -> Cases:
    for values, (k, largest) in product(samples(draw), ((3, True), (3, False), (0, True))):
        chosen = [rows[order(values[rows], largest)[:k]] for rows in LISTS.rows]
        inputs = {"values": values, "lists": LISTS}
        yield from plan_cases(inputs, chosen, {"length": k, "descending": largest})


@pin("jagged_searchsorted")
def jagged_searchsorted(draw: Draw) -> Cases:
    for values, queries in zip(samples(draw), samples(draw), strict=True):
        ascending = list(map(np.sort, LISTS.split(values)))
        inputs = {"values": LISTS.join(ascending), "lists": LISTS}
        for side, asked in product(("left", "right"), (OTHER_LISTS, Lists([1] * len(LISTS)))):
            found = [x.searchsorted(own, side) for x, own in zip(ascending, asked.split(queries), strict=True)]
            several = {"query_lists": asked} if asked is OTHER_LISTS else {}
            given = inputs | {"queries": queries[: asked.entries[-1]]} | several
            yield Case(given, asked.join(found), {"descending": side == "right"})


@pin("jagged_unique")
def jagged_unique(draw: Draw) -> Cases:
    for values in samples(draw):
        chosen = [rows[np.unique(values[rows], return_index=True)[1]] for rows in LISTS.rows]
        yield from plan_cases({"values": values, "lists": LISTS}, chosen)


@pin("unique")
def unique(draw: Draw) -> Cases:
    for values in [*samples(draw), np.array([np.nan, -0.0, 0.0, np.nan]), np.zeros(0)]:
        distinct, first, inverse, counts = np.unique(values, return_index=True, return_inverse=True, return_counts=True)
        yield Case({"values": values}, returned=[distinct.view(f"u{values.itemsize}"), first, counts, inverse])
