"""Prints pinned_values.inc: results from NumPy and MPFR, which pin the reference from outside.

Run it as: python3 regression/pin_values.py > regression/pinned_values.inc
It needs numpy and gmpy2.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import gmpy2
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
TYPES = {"bool": "boolean", "uint8": "u8", "int16": "i16", "int32": "i32", "int64": "i64"}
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


def pin(op: str, inputs: list[Array], result: Array, options: str = "", name: str | None = None) -> None:
    arguments = braces(braces([literal(array, name)]) for array in inputs)
    print(f'{{{{.op = "{op}", .inputs = {arguments}{options}}}, {literal(result, name)}}},')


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


def pin_dense() -> None:
    x = np.arange(12, dtype=np.int16).reshape(2, 3, 2)
    mask = np.array([[2], [0], [255]], dtype=np.uint8)
    pin("masked_fill", [x, mask], np.where(mask != 0, np.int16(77), x), ", .scalar = 77")
    near, far = np.array([[-1, 0], [1, -2]], dtype=np.int32), np.array([-7, -1, 2, 9])
    for axis in (0, 1, -1):
        pin("take", [x, near], np.take(x, near, axis), f", .axis = {axis}")
        pin("take", [x, far], np.take(x, far, axis, mode="wrap"), f", .axis = {axis}, .bounds = Bounds::wrap")
        pin("take", [x, far], np.take(x, far, axis, mode="clip"), f", .axis = {axis}, .bounds = Bounds::clip")
        pin("take_along_axis", [x, near[:, None]], np.take_along_axis(x, near[:, None], axis), f", .axis = {axis}")
    pin("take_along_axis", [x[:1], near[:, None]], np.take_along_axis(x[:1], near[:, None], 1), ", .axis = 1")


def pin_jagged() -> None:
    """Two levels, both cut, by NumPy's fancy indexing."""
    outer, inner = np.array([0, 3, 3, 4]), np.array([0, 1, 4, 5, 7], dtype=np.int32)
    pin("from_lengths", [np.diff(inner)], inner.astype(np.int64))
    offsets = ", .offsets = " + braces(braces([literal(level)]) for level in (outer, inner))
    leaf = np.repeat(np.arange(4), np.diff(inner))
    top = np.repeat(np.arange(3), np.diff(outer))[leaf]
    place = np.stack([top, leaf - outer[top], np.arange(7) - inner[leaf]])
    kept = (place[1:] < 2).all(axis=0)
    for dtype in (np.float16, np.float64, np.int32):
        big = 2**30 if dtype is np.int32 else 100.1
        values = (np.arange(7) * big).astype(np.int64 if dtype is np.int32 else dtype).astype(dtype)
        dense = (np.arange(12).reshape(3, 2, 2) * 3.3 + 1).astype(dtype)
        padded, packed = np.zeros_like(dense), np.zeros_like(values)
        padded[tuple(place[:, kept])] = values[kept]
        packed[kept] = dense[tuple(place[:, kept])]
        wide = np.float32 if dtype is np.float16 else dtype
        pin("jagged_to_dense", [values], padded, offsets)
        pin("dense_to_jagged", [dense], packed, offsets)
        pin("jagged_add", [values, dense], values + packed, offsets)
        pin("jagged_mul", [values, dense], values * packed, offsets)
        pin("jagged_add_two", [values, dense, dense], (values.astype(wide) + packed + packed).astype(dtype), offsets)
        pin("jagged_add_to_dense", [values, dense], padded + dense, offsets)


if __name__ == "__main__":
    print(f"// Printed by pin_values.py with NumPy {np.__version__} and {gmpy2.mpfr_version()}.")
    print("// clang-format off")
    pin_unary()
    pin_dense()
    pin_jagged()
