"""Prints pinned_values.inc, which pins the math functions by MPFR, and the casts and patterns by NumPy.

The other ops are pinned in pins/.

Run it as: python3 regression/pin_values.py > regression/pinned_values.inc
It needs numpy and gmpy2.
"""

from collections.abc import Callable
from itertools import combinations, pairwise, product
from typing import Any, TypeAlias

import gmpy2
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
TYPES = {"bool": "boolean", "int16": "i16", "int32": "i32", "int64": "i64"}
TYPES |= {"float16": "f16", "float32": "f32", "float64": "f64"}
FORMATS = {"f16": (11, 16), "bf16": (8, 128), "f32": (24, 128), "f64": (53, 1024)}
ROUNDED = [-2.5, -0.3, 0.5, 1.5, 100.75]
UNIT = [-0.99, -0.5, 1e-3, 0.3, 0.999]
WIDE = [-9.5, -0.3, 1e-3, 2, 60000]


def sigmoid(x: Any) -> Any:
    narrow = gmpy2.get_context()
    gmpy2.set_context(gmpy2.context(precision=200))
    exact = 1 / (1 + gmpy2.exp(-x))
    gmpy2.set_context(narrow)
    return +exact


# Each op's function in MPFR, and its arguments.
UNARY: dict[str, tuple[Callable[[Any], Any], list[float]]] = {
    "ceil": (gmpy2.rint_ceil, ROUNDED),
    "floor": (gmpy2.rint_floor, ROUNDED),
    "round": (gmpy2.rint, ROUNDED),
    "trunc": (gmpy2.rint_trunc, ROUNDED),
    "sqrt": (gmpy2.sqrt, [2, 19, 3e-6, 60000, -1]),
    "acos": (gmpy2.acos, UNIT),
    "asin": (gmpy2.asin, UNIT),
    "abs": (abs, ROUNDED),
    "neg": (lambda x: -x, ROUNDED),
    "sign": (gmpy2.sign, [-2.5, 0, 1e-3]),
    "reciprocal": (lambda x: 1 / x, WIDE),
    "rsqrt": (gmpy2.rec_sqrt, WIDE),
    "sigmoid": (sigmoid, WIDE),
}
for function_name in (
    "exp",
    "expm1",
    "log",
    "log1p",
    "log2",
    "sin",
    "cos",
    "tan",
    "atan",
    "sinh",
    "cosh",
    "tanh",
    "erf",
):
    UNARY[function_name] = (getattr(gmpy2, function_name), WIDE)


def braces(items: Any) -> str:
    return "{" + ", ".join(str(item) for item in items) + "}"


def literal(array: Array, name: str | None = None) -> str:
    bits = np.ascontiguousarray(array).view(f"u{array.itemsize}").ravel()
    return braces([f"Type::{name or TYPES[array.dtype.name]}", braces(array.shape), braces(hex(b) for b in bits)])


def pin(op: str, inputs: list[Array], result: Array, name: str | None = None) -> None:
    arguments = braces(literal(array, name) for array in inputs)
    print(f'{{.op = "{op}", .inputs = {arguments}, .result = {literal(result, name)}}},')


def stored(numbers: list[Any], name: str) -> Array:
    """The numbers are exact in the type already."""
    wide = np.array([float(number) for number in numbers])
    if name == "bf16":
        return (wide.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
    return wide.astype(f"float{name[1:]}")


def pin_unary() -> None:
    for name, (precision, emax) in FORMATS.items():
        gmpy2.set_context(gmpy2.context(precision=precision, emax=emax, emin=4 - emax - precision, subnormalize=True))
        for op, (function, arguments) in UNARY.items():
            x = [+gmpy2.mpfr(argument) for argument in arguments]
            pin(op, [stored(x, name)], stored([function(number) for number in x], name), name=name)


def pin_casts() -> None:
    for source in (np.array([-2.7, 0.0, 1 + 2**-11 + 2**-40, 30000.5]), np.array([-1, 0, 2**24 + 1, 2**40 + 70000])):
        for target in (np.bool_, np.int16, np.int32, np.float16, np.float32):
            pin("cast", [source], source.astype(target))
    # NumPy's own conversion of a float outside the integer type is undefined.
    outside = np.array([np.nan, -np.inf, -32768.9, 32767.9, 1e10])
    pin("cast", [outside], np.clip(np.nan_to_num(outside), -(2**15), 2**15 - 1).astype(np.int16))
    edges = np.array([65519.99, 65520, -1e-9, 2**-25, 3 * 2**-25, 1 + 2**-11])
    pin("cast", [edges], edges.astype(np.float16))


def decimal(digits: Any) -> int:
    """The patterns join decimal digits, so that a result shows each visit and their order."""
    return int(np.polyval(digits, 10))


def pin_patterns() -> None:
    ends, other = np.array([2, 5, 5, 9, 10]), np.array([1, 3, 4, 5, 5])
    lists = [range(*pair) for pair in pairwise(ends)]
    rows = np.arange(ends[0], ends[-1])
    owners = np.searchsorted(ends, rows, side="right") - 1
    positions = rows - ends[owners]
    # Each row's number of visits, list and position.
    visits = np.stack([np.ones_like(rows), owners, positions], axis=1)
    pin("jagged_for_each", [ends], np.pad(visits, ((ends[0], 0), (0, 0))))
    scanned = [decimal([1, *own[: i + 1]]) for own in lists for i in range(len(own))]
    pin("jagged_scan", [ends], np.pad(scanned, (ends[0], 0)))
    pin("jagged_transform", [ends], np.pad(100 * owners + 10 * positions + rows, (ends[0], 0), constant_values=-1))

    # Each result starts as 1. A second input is the size of a combination, or the lists to cross with.
    forms: list[tuple[list[Array], list[Any]]] = [
        ([ends], [list(enumerate(own)) for own in lists]),
        *(([ends, np.array(k)], [list(combinations(own, k)) for own in lists]) for k in (2, 3)),
        ([ends, other], [list(product(own, range(*pair))) for own, pair in zip(lists, pairwise(other), strict=True)]),
    ]
    for op, (inputs, tuples) in product(("jagged_reduce", "jagged_transform_reduce"), forms):
        pin(op, inputs, np.array([decimal([1, *np.ravel(own)]) for own in tuples]))
    pin("transform", [np.array(4)], np.arange(4) ** 2)
    pin("transform_reduce", [np.array(4)], np.array([decimal([1, *np.arange(4) ** 2])]))


if __name__ == "__main__":
    print(f"// Printed by pin_values.py with NumPy {np.__version__} and {gmpy2.mpfr_version()}.")
    print("// clang-format off")
    pin_unary()
    np.seterr(all="ignore")
    pin_casts()
    pin_patterns()
