"""Between jagged values and padded dense operands, by NumPy's fancy indexing."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from regression.pins.case import Case, Cases, Function, pin, pin_each
from regression.pins.inputs import LISTS, ROWS, UNTOUCHED, Array, Draw, Lists

OUTER = Lists([3, 0, 1, 3], first=1, dtype=np.int32)
ARITHMETIC: dict[str, Function] = {"jagged_add": np.add, "jagged_mul": np.multiply}


class Padding:
    """Where the rows of LISTS go, alone or as the inner level of OUTER."""

    def __init__(self, nested: bool, side: str, keep: str) -> None:
        self.levels = {"outer": OUTER, "lists": LISTS} if nested else {"lists": LISTS}
        self.options = {"side": side, "keep": keep}
        # The row of each dense element, or -1 for padding.
        self.sources = self.fitted(LISTS, np.arange(ROWS), 10 if keep == "all" else 3)
        if nested:
            self.sources = self.fitted(OUTER, self.sources, 4 if keep == "all" else 2)
        self.reached = np.concatenate([LISTS.rows[i] for i in np.concatenate(OUTER.rows)] if nested else LISTS.rows)

    def fitted(self, lists: Lists, items: Array, length: int) -> Array:
        out = np.full((len(lists), length, *items.shape[1:]), -1)
        for padded, own in zip(out, lists.split(items), strict=True):
            kept = own[-length:] if self.options["keep"] == "tail" else own[:length]
            padded[np.s_[length - len(kept) :] if self.options["side"] == "left" else np.s_[: len(kept)]] = kept
        return out

    def to_dense(self, values: Array, fill: Any = 0) -> Array:
        return np.vstack([values, np.full_like(values[:1], fill)])[self.sources]

    def to_jagged(self, dense: Array) -> Array:
        """The rows that were cut get 0."""
        values = np.zeros((ROWS, 2), dense.dtype)
        values[self.sources[self.sources >= 0]] = dense[self.sources >= 0]
        return values

    def jagged_case(self, inputs: dict[str, Any], result: Array) -> Case:
        out = np.full_like(result, UNTOUCHED)
        out[self.reached] = result[self.reached]
        return Case(inputs | self.levels, out, self.options)


def samples(draw: Draw) -> Iterator[tuple[Padding, Array, Array]]:
    """Each padding, with values and a dense operand. The types take turns."""
    ways = product((False, True), ("right", "left"), ("head", "tail", "all"))
    for way, dtype in zip(ways, (np.float64, np.float16, np.int32, np.float32) * 3, strict=True):
        padding = Padding(*way)
        yield padding, draw.operands(dtype, ROWS, 2), draw.operands(dtype, *padding.sources.shape, 2)


@pin("jagged_to_dense")
def jagged_to_dense(draw: Draw) -> Cases:
    for padding, values, _ in samples(draw):
        fill = values.dtype.type(-7)
        yield Case({"values": values, "fill": fill} | padding.levels, padding.to_dense(values, fill), padding.options)


@pin("dense_to_jagged")
def dense_to_jagged(draw: Draw) -> Cases:
    for padding, _, dense in samples(draw):
        yield padding.jagged_case({"dense": dense}, padding.to_jagged(dense))


@pin_each(ARITHMETIC)
def arithmetic(function: Function, draw: Draw) -> Cases:
    for padding, values, dense in samples(draw):
        yield padding.jagged_case({"values": values, "dense": dense}, function(values, padding.to_jagged(dense)))
    # A row that was cut still meets a 0, so that infinity times it is NaN.
    values, dense = np.array([2, np.inf], np.float32), np.array([[10]], np.float32)
    out = function(values, np.pad(dense[0], (0, 1)))
    yield Case({"values": values, "lists": Lists([2]), "dense": dense}, out, {"keep": "head"})


@pin("jagged_add_two")
def jagged_add_two(draw: Draw) -> Cases:
    for padding, values, dense in samples(draw):
        other, wide = dense[::-1], values.astype(np.float32) if values.dtype == np.float16 else values
        total = (wide + padding.to_jagged(dense) + padding.to_jagged(other)).astype(values.dtype)
        yield padding.jagged_case({"values": values, "dense0": dense, "dense1": other}, total)
    # In half, each 1 alone would be lost.
    values, ones = np.full(2, 2048, np.float16), np.ones((1, 2), np.float16)
    inputs = {"values": values, "lists": Lists([2]), "dense0": ones, "dense1": ones}
    yield Case(inputs, (values.astype(np.float32) + 1 + 1).astype(np.float16))


@pin("jagged_add_to_dense")
def jagged_add_to_dense(draw: Draw) -> Cases:
    for padding, values, dense in samples(draw):
        inputs = {"values": values, "dense": dense} | padding.levels
        yield Case(inputs, padding.to_dense(values) + dense, padding.options)
