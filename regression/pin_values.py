"""Prints pinned_values.inc: results from NumPy and MPFR, which pin the reference from outside.

Run it as: python3 regression/pin_values.py > regression/pinned_values.inc
It needs numpy and gmpy2.
"""

from collections.abc import Callable
from functools import partial
from itertools import combinations, pairwise, product
from typing import Any, TypeAlias

import gmpy2
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
TYPES = {"bool": "boolean", "uint8": "u8", "int16": "i16", "int32": "i32", "int64": "i64"}
TYPES |= {"float16": "f16", "float32": "f32", "float64": "f64"}
FORMATS = {"f16": (11, 16), "bf16": (8, 128), "f32": (24, 128), "f64": (53, 1024)}
ROUNDED = [-2.5, -0.3, 0.5, 1.5, 100.75]

REDUCTIONS = ("sum", "mean", "min", "max", "argmin", "argmax", "any", "all")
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
    offsets = with_offsets(outer, inner)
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


def pin_arithmetic() -> None:
    names = {"sub": "subtract", "mul": "multiply", "div": "divide"}
    comparisons = ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")
    for dtype in (np.float16, np.float64, np.int32):
        special, big = (np.nan, 1000.7) if dtype is not np.int32 else (0, 2**31 - 1)
        a, b = np.array([[1.5], [special], [big]]).astype(dtype), np.array([-7.3, 1.5, big]).astype(dtype)
        for op in ("add", "sub", "mul", "div", "minimum", "maximum", *comparisons):
            if op != "div" or dtype is not np.int32:
                pin(op, [a, b], getattr(np, names.get(op, op))(a, b))
        pin("clamp", [a, b, b + b], np.clip(a, b, b + b))
    mask = np.array([2, 0, 255], dtype=np.uint8)
    pin("where", [a, b, mask], np.where(mask, a, b))
    pin("logical_not", [mask], np.logical_not(mask))
    for op in ("logical_and", "logical_or"):
        pin(op, [mask[:, None], mask], getattr(np, op)(mask[:, None], mask))
    # NumPy leaves floats outside an integer type undefined; public_api.cpp pins those.
    for source in (np.array([-2.7, 0.0, 1 + 2**-11 + 2**-40, 30000.5]), np.array([-1, 0, 2**24 + 1, 2**40 + 70000])):
        for target in (np.bool_, np.int16, np.int32, np.float16, np.float32):
            pin("cast", [source], source.astype(target))


def pin_reductions() -> None:
    x = np.array([[[3, -1], [np.nan, 7], [3, 7]], [[0.5, 2], [-4, 2], [-4, -8]]], dtype=np.float32)
    for op in REDUCTIONS:
        values = x > 2 if op in ("any", "all") else x
        pin(op, [values], getattr(np, op)(values, 1), ", .axis = 1")
        pin(op, [values[1]], getattr(np, op)(values[1], keepdims=True), ", .variant = true")
    large = np.full(3, 2**31 - 1, np.int32)
    pin("sum", [large], large.sum(keepdims=True))
    indices, values = np.array([[2, -1], [0, 0]]), np.array([[10, 20], [30, 40]], dtype=np.int32)
    before = np.arange(6, dtype=np.int32).reshape(2, 3)
    put, added = before.copy(), before.copy()
    np.put_along_axis(put, indices, values, 1)
    np.add.at(added, (slice(None), indices[0]), values)
    pin("put_along_axis", [values, indices], put, f", .output = {{{literal(before)}}}, .axis = 1")
    pin("index_add", [values, indices[0]], added, f", .output = {{{literal(before)}}}, .axis = 1")


def with_offsets(*levels: Array) -> str:
    return ", .offsets = " + braces(braces([literal(level)]) for level in levels)


def pin_lists() -> None:
    """NumPy's dense call on each list, in double."""
    ends = np.array([0, 3, 4, 6])
    lists = with_offsets(ends)
    x = np.array([[3, -1], [0.5, 7], [3, 2], [-2, 0.25], [1, 1], [-4, 1.5]])
    y, matrices = x[::-1] * 0.5, np.arange(12.0).reshape(3, 2, 2)
    parts = [slice(first, last) for first, last in pairwise(ends)]

    def pin_each(op: str, inputs: list[Array], result: Callable[[int, slice], Any], options: str = "") -> None:
        joined = np.concatenate([result(i, rows) for i, rows in enumerate(parts)])
        narrow = [array.astype(np.float32) if array.dtype == np.float64 else array for array in [*inputs, joined]]
        pin(op, narrow[:-1], narrow[-1], lists + options)

    def softmax(rows: slice) -> Any:
        return np.exp(x[rows]) / np.exp(x[rows]).sum(0)

    for op in REDUCTIONS:
        values = x > 0 if op in ("any", "all") else x
        pin_each(f"jagged_{op}", [values], partial(lambda f, v, _, rows: [f(v[rows], 0)], getattr(np, op), values))
    pin_each("jagged_cumsum", [x], lambda _, rows: x[rows].cumsum(0))
    pin_each("jagged_softmax", [x], lambda _, rows: softmax(rows))
    pin_each("jagged_log_softmax", [x], lambda _, rows: np.log(softmax(rows)))
    pin_each("jagged_softmax_backward", [x, y], lambda _, rows: (y[rows] - (x[rows] * y[rows]).sum(0)) * x[rows])
    ids = np.array([5, -1, 0, 2, 2, 1])
    pin_each("jagged_pool", [x, y[:, 0]], lambda _, rows: [y[rows, 0] @ x[rows]])
    pin_each("embedding_bag", [x, ids], lambda _, rows: [x[ids[rows]].mean(0)], ", .variant = true")
    pin_each("jagged_dot", [x, y[:3]], lambda i, rows: x[rows] @ y[i])
    pin_each("embedding_dot", [x, ids, y[:3]], lambda i, rows: x[ids[rows]] @ y[i])
    pin_each("jagged_dense_bmm", [x, matrices], lambda i, rows: x[rows] @ matrices[i])
    pin_each("jagged_jagged_bmm", [x, y], lambda _, rows: [x[rows].T @ y[rows]])
    pin_each("jagged_broadcast", [y[:3]], lambda i, rows: np.broadcast_to(y[i], x[rows].shape))
    pin_each("jagged_take", [x, np.array([2, 0, 1])], lambda i, rows: [x[rows][[2, 0, 1][i]]])
    pin_each("jagged_list_index", [], lambda i, rows: np.full(len(x[rows]), i))
    pin_each("jagged_local_index", [], lambda _, rows: np.arange(len(x[rows])))
    keys = np.array([3, np.nan, 3, 1, 0.0, -0.0])
    pin_each("jagged_sort", [keys], lambda _, rows: np.sort(keys[rows], kind="stable"))
    pin_each("jagged_argsort", [keys], lambda _, rows: np.argsort(keys[rows], kind="stable"))
    pin_each("jagged_top_k", [x[:, 1]], lambda _, rows: -np.sort(-x[rows, 1])[:2], ", .variant = true, .length = 2")
    pin_each("jagged_filter", [x, keys > 0], lambda _, rows: x[rows][keys[rows] > 0])
    pin_each("jagged_window", [x, np.full(3, -2)], lambda _, rows: x[rows][-2:], ", .length = 2")
    choice = np.array([2, 0, 2])
    pin_each("jagged_select", [x, choice], lambda i, _: x[parts[choice[i]]])

    rows = np.concatenate([np.arange(6)[parts[i]] for i in choice])
    added = ids.copy()
    np.add.at(added, rows, np.arange(7))
    pin("jagged_index_add", [np.arange(7), choice], added, f"{lists}, .output = {{{literal(ids)}}}")
    other = np.array([1, 2, 2, 4])
    both = list(zip(pairwise(ends), pairwise(other), strict=True))
    joined = np.concatenate([part for a, b in both for part in (ids[slice(*a)], -ids[slice(*b)])])
    pin("jagged_concat", [ids, -ids], joined, with_offsets(ends, other))
    pin("jagged_pairs", [], np.array([pair for a, _ in both for pair in combinations(range(*a), 2)]).T, lists)
    crossed = [pair for a, b in both for pair in product(range(*a), range(*b))]
    pin("jagged_cross", [], np.array(crossed).T, with_offsets(ends, other))
    cuts = [int(np.abs(ends - share).argmin()) for share in (0, 2, 4, 6)]
    pin(
        "jagged_partition", [], np.array([[a, b, ends[a], ends[b]] for a, b in pairwise(cuts)]), f"{lists}, .length = 3"
    )
    padded = np.stack([np.pad(ids[rows][-2:], (2 - len(ids[rows][-2:]), 0)) for rows in parts])
    pin("jagged_to_dense", [ids], padded, f"{lists}, .padding = {{serrate::Side::left, serrate::Keep::tail}}")


if __name__ == "__main__":
    print(f"// Printed by pin_values.py with NumPy {np.__version__} and {gmpy2.mpfr_version()}.")
    print("// clang-format off")
    pin_unary()
    pin_dense()
    pin_jagged()
    np.seterr(all="ignore")
    pin_arithmetic()
    pin_reductions()
    pin_lists()
