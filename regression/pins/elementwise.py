"""The exact elementwise ops. pin_values.py has the math functions and the casts."""

import numpy as np

from regression.pins.case import Case, Cases, Function, pin, pin_each
from regression.pins.inputs import Draw

TYPES = (np.float16, np.float64, np.int32)
BINARY: dict[str, Function] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "minimum": np.minimum,
    "maximum": np.maximum,
    "equal": np.equal,
    "not_equal": np.not_equal,
    "less": np.less,
    "less_equal": np.less_equal,
    "greater": np.greater,
    "greater_equal": np.greater_equal,
}
OF_INTEGERS: dict[str, Function] = {"abs": np.abs, "neg": np.negative, "sign": np.sign}
LOGICAL: dict[str, Function] = {"logical_and": np.logical_and, "logical_or": np.logical_or}
BYTES = np.array([2, 0, 255], dtype=np.uint8)


@pin_each(BINARY)
def binary(function: Function, draw: Draw) -> Cases:
    for dtype in TYPES[:2] if function is np.divide else TYPES:
        specials = [2**31 - 1, -(2**31), 0] if dtype is np.int32 else [np.nan, np.inf, 1000.7, 0]
        x = np.append(draw.operands(dtype, 3), specials).astype(dtype)
        for a, b in ((x[:, None], x), (x, x[0]), (x[-2], x)):
            yield Case({"a": a, "b": b}, function(a, b))
    # Rounded to long double first, their sum would become a tie.
    a, b = np.array([1.0]), np.array([2**-53 + 2**-100])
    yield Case({"a": a, "b": b}, function(a, b))


@pin_each(OF_INTEGERS)
def of_integers(function: Function, draw: Draw) -> Cases:
    x = np.array([-(2**31), -7, 0, 3, 2**31 - 1], dtype=np.int32)
    yield Case({"x": x}, function(x))


@pin_each(LOGICAL)
def logical(function: Function, draw: Draw) -> Cases:
    for a, b in ((BYTES[:, None], BYTES), (draw.mask(3, 4), draw.mask(4))):
        yield Case({"a": a, "b": b}, function(a, b))


@pin("logical_not")
def logical_not(draw: Draw) -> Cases:
    for x in (BYTES, draw.mask(3, 4)):
        yield Case({"x": x}, np.logical_not(x))


@pin("clamp")
def clamp(draw: Draw) -> Cases:
    for dtype in TYPES:
        x = draw.operands(dtype, 4, 6)
        for low, high in ((draw.operands(dtype, 6), draw.operands(dtype, 4, 1)), (dtype(-3), dtype(2))):
            yield Case({"x": x, "low": low, "high": high}, np.clip(x, low, high))


@pin("where")
def where(draw: Draw) -> Cases:
    yes = draw.reals(4, 1)
    for mask, no in ((BYTES, draw.reals(3)), (draw.mask(4, 3), np.float64(-0.0))):
        yield Case({"yes": yes, "no": no, "mask": mask}, np.where(mask, yes, no))


@pin("masked_fill")
def masked_fill(draw: Draw) -> Cases:
    x, fill = draw.integers(0, 50, 2, 3, 2, dtype=np.int16), np.int16(-9)
    for mask in (BYTES[:, None], draw.mask(2, 3, 2)):
        yield Case({"x": x, "mask": mask, "fill": fill}, np.where(mask, fill, x))
