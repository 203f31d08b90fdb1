"""The ops that make new lists from lists or keys."""

from itertools import chain, combinations, product
from typing import Any

import numpy as np

from regression.pins.case import Case, Cases, Function, pin, pin_each
from regression.pins.inputs import LISTS, OTHER_LISTS, ROWS, Array, Draw, Lists, lookups
from regression.pins.plans import plan_cases

ENDS: dict[str, Function] = {
    "jagged_head": lambda rows, length: rows[:length],
    "jagged_tail": lambda rows, length: rows[::-1][:length][::-1],
}
# The axis of a batch [keys, samples] that each chooses along.
KEYED = {"permute_keys": 0, "select_samples": 1}


def with_values(draw: Draw, **others: Any) -> dict[str, Any]:
    return {"values": draw.reals(ROWS, 2), "lists": LISTS, **others}


@pin("filter")
def dense_filter(draw: Draw) -> Cases:
    mask = draw.mask(ROWS)
    yield from plan_cases({"values": draw.reals(ROWS, 2), "mask": mask}, [np.flatnonzero(mask)])


@pin("jagged_filter")
def jagged_filter(draw: Draw) -> Cases:
    for mask in (draw.mask(ROWS), draw.integers(0, 3, ROWS, dtype=np.uint8)):
        yield from plan_cases(with_values(draw, mask=mask), [np.extract(mask[rows], rows) for rows in LISTS.rows])


@pin("jagged_select")
def jagged_select(draw: Draw) -> Cases:
    for indices, bounds, meant in lookups(draw, len(LISTS), 10):
        yield from plan_cases(with_values(draw, indices=indices), [LISTS.rows[i] for i in meant], {"bounds": bounds})
    mask = draw.mask(len(LISTS))
    yield from plan_cases(with_values(draw, mask=mask), [LISTS.rows[i] for i in np.flatnonzero(mask)])


@pin("jagged_index_add")
def jagged_index_add(draw: Draw) -> Cases:
    indices = np.array([4, 1, 0, 4, 6])
    chosen = [LISTS.rows[i] for i in indices]
    rows, entries = np.concatenate(chosen), Lists(map(len, chosen)).entries
    for before, values in (
        (draw.reals(ROWS, 2), draw.reals(len(rows), 2)),
        (draw.operands(np.int32, ROWS), draw.operands(np.int32, len(rows))),
    ):
        out = before.copy()
        np.add.at(out, rows, values)
        inputs = {"values": values, "lists": LISTS, "indices": indices}
        yield Case(inputs, out, {"adds": True}, rounds=True, before=before, returned=[entries])


@pin_each(ENDS)
def one_end(end: Function, draw: Draw) -> Cases:
    for length in (0, 2, 50):
        yield from plan_cases(with_values(draw), [end(rows, length) for rows in LISTS.rows], {"length": length})


@pin("jagged_window")
def jagged_window(draw: Draw) -> Cases:
    for start in (np.int64(1), np.int64(-2), np.int64(-4), draw.integers(-5, 5, len(LISTS))):
        # Unlike a slice, a window that starts before its list loses those positions.
        firsts = np.where(start < 0, LISTS.entries[1:], LISTS.entries[:-1]) + start
        chosen = [np.intersect1d(rows, first + np.arange(3)) for rows, first in zip(LISTS.rows, firsts, strict=True)]
        yield from plan_cases(with_values(draw, start=start), chosen, {"length": 3})


@pin_each(KEYED)
def keyed(axis: int, draw: Draw) -> Cases:
    batch = np.arange(len(LISTS)).reshape(2, -1)
    for indices, bounds, meant in lookups(draw, batch.shape[axis], 5):
        chosen = [LISTS.rows[i] for i in batch.take(meant, axis).flat]
        yield from plan_cases(with_values(draw, indices=indices), chosen, {"length": len(batch), "bounds": bounds})


def rows_by_key(keys: Array, rows: Array, count: int) -> list[Array]:
    return [rows[keys[rows] == key] for key in range(count)]


@pin("group_by_key")
def group_by_key(draw: Draw) -> Cases:
    for keys in (draw.integers(1, 6, ROWS), draw.integers(0, 4, ROWS, dtype=np.uint8) * 2, np.zeros(0, np.int32)):
        yield from plan_cases({"keys": keys}, rows_by_key(keys, np.arange(len(keys)), 7), {"length": 7})


@pin("jagged_transpose")
def jagged_transpose(draw: Draw) -> Cases:
    keys = draw.integers(1, 6, ROWS)
    chosen = rows_by_key(keys, np.concatenate(LISTS.rows), 7)
    for inputs in ({"keys": keys, "lists": LISTS}, with_values(draw, keys=keys)):
        yield from plan_cases(inputs, chosen, {"length": 7})


@pin("jagged_concat")
def jagged_concat(draw: Draw) -> Cases:
    a, b = draw.reals(ROWS, 2), draw.reals(ROWS, 2)
    joined = [np.vstack(pair) for pair in zip(LISTS.split(a), OTHER_LISTS.split(b), strict=True)]
    inputs = {"a": a, "b": b, "a_lists": LISTS, "b_lists": OTHER_LISTS}
    yield Case(inputs, np.vstack(joined), returned=[Lists(map(len, joined)).entries], through="jagged_apply")


def of_pairs(inputs: dict[str, Lists], pairs: list[list[tuple[Any, Any]]]) -> Case:
    return Case(inputs, returned=[Lists(map(len, pairs)).entries, *np.transpose(list(chain(*pairs)))])


@pin("jagged_pairs")
def jagged_pairs(draw: Draw) -> Cases:
    yield of_pairs({"a_lists": LISTS}, [list(combinations(rows, 2)) for rows in LISTS.rows])


@pin("jagged_cross")
def jagged_cross(draw: Draw) -> Cases:
    pairs = [list(product(a, b)) for a, b in zip(LISTS.rows, OTHER_LISTS.rows, strict=True)]
    yield of_pairs({"a_lists": LISTS, "b_lists": OTHER_LISTS}, pairs)
