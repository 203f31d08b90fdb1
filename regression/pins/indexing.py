"""Gathers, scatters and counts, and the moves between lists and their elements."""

import numpy as np

from regression.pins.case import Case, Cases, pin
from regression.pins.inputs import LISTS, OTHER_LISTS, ROWS, Array, Draw, Lists, lookups

SHAPE = (2, 3, 4)
AXES = (0, 1, -1)


def resized(axis: int, extent: int) -> list[int]:
    shape = list(SHAPE)
    shape[axis] = extent
    return shape


@pin("take")
def take(draw: Draw) -> Cases:
    x = draw.integers(0, 1000, *SHAPE, dtype=np.int16)
    for axis in AXES:
        for indices, bounds, meant in lookups(draw, SHAPE[axis], 2, 3):
            yield Case({"x": x, "indices": indices}, np.take(x, meant, axis), {"axis": axis, "bounds": bounds})


@pin("take_along_axis")
def take_along_axis(draw: Draw) -> Cases:
    x = draw.reals(*SHAPE)
    # In the last two, one operand broadcasts.
    for source, axis, shape in [*((x, axis, resized(axis, 5)) for axis in AXES), (x[:1], 1, SHAPE), (x, 1, (2, 5, 1))]:
        for indices, bounds, meant in lookups(draw, SHAPE[axis], *shape):
            out = np.take_along_axis(source, meant, axis)
            yield Case({"x": source, "indices": indices}, out, {"axis": axis, "bounds": bounds})


@pin("put_along_axis")
def put_along_axis(draw: Draw) -> Cases:
    before = draw.reals(*SHAPE)
    for axis in AXES:
        for indices, bounds, meant in lookups(draw, SHAPE[axis], *resized(axis, 3)):
            values = np.float64(7.5) if bounds == "clip" else draw.reals(*indices.shape)
            out = before.copy()
            np.put_along_axis(out, meant, values, axis)
            yield Case({"values": values, "indices": indices}, out, {"axis": axis, "bounds": bounds}, before=before)


@pin("index_add")
def index_add(draw: Draw) -> Cases:
    for axis in AXES:
        for indices, bounds, meant in lookups(draw, SHAPE[axis], 5):
            dtype = np.int32 if bounds == "wrap" else np.float64
            before, values = draw.operands(dtype, *SHAPE), draw.operands(dtype, *resized(axis, 5))
            out = before.copy()
            np.add.at(np.moveaxis(out, axis, 0), meant, np.moveaxis(values, axis, 0))
            options = {"axis": axis, "bounds": bounds}
            yield Case({"values": values, "indices": indices}, out, options, rounds=True, before=before)


@pin("bincount")
def bincount(draw: Draw) -> Cases:
    for keys in (draw.integers(1, 6, 30), np.zeros(0, np.int32)):
        yield Case({"keys": keys}, np.bincount(keys, minlength=8))


@pin("weighted_bincount")
def weighted_bincount(draw: Draw) -> Cases:
    keys = draw.integers(1, 6, 30)
    for weights in (draw.reals(30), draw.integers(-9, 9, 30, dtype=np.int32)):
        out = np.bincount(keys, weights, minlength=8).astype(weights.dtype)
        yield Case({"weights": weights, "keys": keys}, out, rounds=True)


@pin("jagged_broadcast")
def jagged_broadcast(draw: Draw) -> Cases:
    per_list = draw.reals(len(LISTS), 2)
    yield Case({"per_list": per_list, "lists": LISTS}, LISTS.join([np.repeat(per_list, LISTS.lengths, axis=0)], ROWS))


@pin("jagged_list_index")
def jagged_list_index(draw: Draw) -> Cases:
    yield Case({"lists": LISTS}, LISTS.join([np.repeat(np.arange(len(LISTS)), LISTS.lengths)], ROWS))


@pin("jagged_local_index")
def jagged_local_index(draw: Draw) -> Cases:
    yield Case({"lists": LISTS}, LISTS.join(map(np.arange, LISTS.lengths.tolist()), ROWS))


@pin("jagged_take")
def jagged_take(draw: Draw) -> Cases:
    values, fill = draw.reals(ROWS, 2), np.float64(-3)
    for asked in (OTHER_LISTS, Lists([1] * len(LISTS))):
        positions: list[Array] = list(map(draw.integers, [-1] * len(LISTS), LISTS.lengths, asked.lengths))
        # Position -1 finds the fill after each list's last row.
        taken = [np.vstack([x, [fill, fill]])[own] for x, own in zip(LISTS.split(values), positions, strict=True)]
        inputs = {"values": values, "lists": LISTS, "indices": asked.join(positions), "fill": fill}
        yield Case(inputs | ({"index_lists": asked} if asked is OTHER_LISTS else {}), asked.join(taken))
