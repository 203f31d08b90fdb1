"""The ops that give each row of a list a result from that list, and the dense cumsum."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regression.pins.case import Case, Cases, Function, pin, pin_each
from regression.pins.inputs import LISTS, ROWS, Array, Draw, Lists


def log_softmax(x: Array) -> Array:
    wide = x.astype(np.longdouble)
    total = np.logaddexp.reduce(wide, axis=0)
    # Infinity less itself makes NaN of only that element. The manual promises it for the whole list.
    return np.asarray(wide - np.where(np.isposinf(total), np.nan, total)).astype(x.dtype)


@dataclass
class OfList:
    function: Function  # from a list's rows to as many
    rounds: bool = False
    takes_integers: bool = False


# Ops that are called as op(exec, values, lists, out).
OF_EACH_LIST = {
    "jagged_cumsum": OfList(lambda x: np.cumsum(x, axis=0, dtype=x.dtype), rounds=True, takes_integers=True),
    "jagged_softmax": OfList(lambda x: np.exp(log_softmax(x)), rounds=True),
    "jagged_log_softmax": OfList(log_softmax, rounds=True),
    "jagged_reverse": OfList(np.flipud, takes_integers=True),
}
WITH_ONE_PER_LIST: dict[str, Function] = {
    "jagged_add_per_list": np.add,
    "jagged_sub_per_list": np.subtract,
    "jagged_mul_per_list": np.multiply,
    "jagged_div_per_list": np.divide,
}


def samples(op: OfList, draw: Draw) -> Iterator[tuple[Array, Lists]]:
    yield draw.reals(ROWS), LISTS
    yield draw.mixed(draw.reals(ROWS, 4), np.nan, np.inf, -np.inf, -np.inf), LISTS
    # Their powers would underflow or overflow.
    yield np.array([-300, -301, 500, 499, -np.inf, 0, -np.inf, -np.inf], np.float32), Lists([2, 0, 2, 2, 2])
    if op.takes_integers:
        yield draw.operands(np.int32, ROWS, 2), LISTS


@pin_each(OF_EACH_LIST)
def of_each_list(op: OfList, draw: Draw) -> Cases:
    for values, lists in samples(op, draw):
        out = lists.join(map(op.function, lists.split(values)), len(values))
        yield Case({"values": values, "lists": lists}, out, rounds=op.rounds)


@pin_each(WITH_ONE_PER_LIST)
def with_one_per_list(function: Function, draw: Draw) -> Cases:
    for dtype in (np.float16, np.float64) if function is np.divide else (np.float16, np.float64, np.int32):
        for row in ((), (2,)):
            values, per_list = draw.operands(dtype, ROWS, *row), draw.operands(dtype, len(LISTS), *row)
            out = LISTS.join(map(function, LISTS.split(values), per_list[:, None]), ROWS)
            yield Case({"values": values, "lists": LISTS, "per_list": per_list}, out)


@pin("cumsum")
def cumsum(draw: Draw) -> Cases:
    for x in (draw.reals(3, 4, 2), draw.operands(np.int32, 3, 4, 2), draw.mask(3, 4, 2)):
        for axis in (0, 1, -1):
            yield Case({"x": x}, np.cumsum(x, axis), {"axis": axis}, rounds=True)
