"""Reductions and statistics. An entry of REDUCTIONS pins both the op along an axis and the one over each list."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from regression.pins.case import Case, Cases, Function, pin_each
from regression.pins.inputs import LISTS, ROWS, Array, Draw, Lists


@dataclass
class Reduction:
    of_vector: Function
    empty: float  # the result of an empty list
    skipping_nan: Function | None = None  # unless that is `of_vector` on the other elements
    takes: str = "f"  # NumPy's kinds: floating, integer and bool
    rounds: bool = True
    takes_correction: bool = False
    needs_elements: bool = False  # so an empty axis throws


REDUCTIONS = {
    "sum": Reduction(np.sum, 0, np.nansum, takes="fib"),
    "mean": Reduction(np.mean, np.nan, np.nanmean),
    "prod": Reduction(np.prod, 1, np.nanprod, takes="fi"),
    "min": Reduction(np.min, np.inf, np.nanmin, takes="fi", rounds=False, needs_elements=True),
    "max": Reduction(np.max, -np.inf, np.nanmax, takes="fi", rounds=False, needs_elements=True),
    "argmin": Reduction(np.argmin, -1, np.nanargmin, takes="fi", needs_elements=True),
    "argmax": Reduction(np.argmax, -1, np.nanargmax, takes="fi", needs_elements=True),
    "any": Reduction(np.any, False, takes="b"),
    "all": Reduction(np.all, True, takes="b"),
    "var": Reduction(np.var, np.nan, np.nanvar, takes_correction=True),
    "stddev": Reduction(np.std, np.nan, np.nanstd, takes_correction=True),
    "logsumexp": Reduction(np.logaddexp.reduce, -np.inf),
    "count_nonzero": Reduction(np.count_nonzero, 0, takes="fib"),
}

# A partial product or a square of the later ones would not fit a float.
EXTREMES: list[list[float]] = [[3, -1, 0.5, 7], [], [0, -20], [1e20, -1e20], [1e-24, 3e-24], [1e30, 1e30, 1e-30, 1e-30]]


def result_type(op: Reduction, x: Array) -> Any:
    return np.asarray(op.of_vector(np.ones(1, x.dtype))).dtype


def reduced(op: Reduction, x: Array, empty: float, skip_nan: bool = False, correction: float = 0) -> Any:
    """Of one vector. Floats are reduced in double."""
    x = x.astype(np.float64) if x.dtype.kind == "f" else x
    counted = x[~np.isnan(x)] if skip_nan else x
    if counted.size == 0:
        return empty
    # NumPy divides by 0 here, and so may give infinity. The manual promises NaN.
    if counted.size <= correction:
        return np.nan
    ddof = {"ddof": correction} if op.takes_correction else {}
    return op.skipping_nan(x, **ddof) if skip_nan and op.skipping_nan else op.of_vector(counted, **ddof)


def along(op: Reduction, x: Array, axis: int | None, empty: float, **options: Any) -> Array:
    vectors = x.ravel() if axis is None else np.moveaxis(x, axis, -1)
    results = [reduced(op, vectors[index], empty, **options) for index in np.ndindex(vectors.shape[:-1])]
    return np.array(results, result_type(op, x)).reshape(vectors.shape[:-1])


def samples(op: Reduction, draw: Draw, *shape: int) -> Iterator[tuple[Array, dict[str, Any]]]:
    """Inputs, each with its options."""
    if "f" in op.takes:
        with_nan = draw.mixed(draw.reals(*shape), np.nan)
        with_nan[..., 0] = np.nan
        yield draw.reals(*shape), {}
        yield draw.mixed(draw.ties(*shape), np.nan) if op.needs_elements else with_nan, {}
        yield with_nan, {"skip_nan": True}
        yield draw.mixed(draw.ties(*shape), np.inf, -np.inf), {}
    if op.takes_correction:
        for correction in (0.5, 1, 2):
            yield draw.reals(*shape), {"correction": correction}
        yield with_nan, {"skip_nan": True, "correction": 1}
    if "i" in op.takes:
        yield draw.operands(np.int32, *shape), {}
    if "b" in op.takes:
        yield draw.mask(*shape), {}


@pin_each(REDUCTIONS)
def dense(op: Reduction, draw: Draw) -> Cases:
    # With no list to be empty, min and max give NaN where they skip every element.
    empty = np.nan if op.needs_elements and np.isinf(op.empty) else op.empty
    inputs = [(x, axis, options) for x, options in samples(op, draw, 2, 4, 3) for axis in (None, 1, -1)]
    if not op.needs_elements:
        inputs.append((inputs[0][0][:0], 0, {}))
    if "f" in op.takes:
        inputs.append((np.array([EXTREMES[0], EXTREMES[-1]], np.float32), 1, {}))
    for x, axis, options in inputs:
        yield Case({"x": x}, along(op, x, axis, empty, **options), options | {"axis": axis}, op.rounds)


def over_lists(op: Reduction, values: Array, lists: Lists, options: dict[str, Any], empty: float | None = None) -> Case:
    inputs: dict[str, Any] = {"values": values, "lists": lists}
    dtype = result_type(op, values)
    if empty is not None:
        inputs["empty"] = dtype.type(empty)
    elif dtype.kind == "i" and np.isinf(op.empty):
        empty = np.iinfo(dtype).max if op.empty > 0 else np.iinfo(dtype).min
    else:
        empty = op.empty
    out = np.stack([along(op, part, 0, empty, **options) for part in lists.split(values)])
    return Case(inputs, out, options, op.rounds)


@pin_each({f"jagged_{name}": op for name, op in REDUCTIONS.items()})
def jagged(op: Reduction, draw: Draw) -> Cases:
    for values, options in samples(op, draw, ROWS, 3):
        yield over_lists(op, values, LISTS, options)
        yield over_lists(op, values[:, -1], LISTS, options, empty=(not op.empty) if op.takes == "b" else 5)
    if "f" in op.takes:
        yield over_lists(op, np.array(list(chain(*EXTREMES)), np.float32), Lists(map(len, EXTREMES)), {})
