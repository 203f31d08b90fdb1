"""Prints pinned_values.inc: results from NumPy and MPFR, which pin the reference from outside.

Run it as: python3 regression/pin_values.py > regression/pinned_values.inc
It needs numpy and gmpy2.
"""

import warnings
from collections.abc import Callable
from functools import partial
from itertools import chain, combinations, pairwise, product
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
STATISTICS: dict[str, Callable[..., Any]] = {
    "prod": np.prod,
    "var": np.var,
    "stddev": np.std,
    "logsumexp": np.logaddexp.reduce,
}
KEEP_HEAD = ", .padding = {Side::right, Keep::head}"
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
    """Prints one Pinned. The options are its further fields, in their order."""
    arguments = braces(literal(array, name) for array in inputs)
    print(f'{{.op = "{op}", .inputs = {arguments}, .result = {literal(result, name)}{options}}},')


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
    pin("masked_fill", [x, mask], np.where(mask != 0, np.int16(77), x), ", .fill = 77")
    near, far = np.array([[1, 0], [0, 1]], dtype=np.int32), np.array([-7, -1, 2, 9])
    for axis in (0, 1, -1):
        pin("take", [x, near], np.take(x, near, axis), f", .axis = {axis}")
        pin("take", [x, far], np.take(x, far, axis, mode="wrap"), f", .axis = {axis}, .bounds = Bounds::wrap")
        pin("take", [x, far], np.take(x, far, axis, mode="clip"), f", .axis = {axis}, .bounds = Bounds::clip")
        pin("take_along_axis", [x, near[:, None]], np.take_along_axis(x, near[:, None], axis), f", .axis = {axis}")
        from_the_end = near[:, None] - 2
        wrapping = f", .axis = {axis}, .bounds = Bounds::wrap"
        pin("take_along_axis", [x, from_the_end], np.take_along_axis(x, from_the_end, axis), wrapping)
    pin("take_along_axis", [x[:1], near[:, None]], np.take_along_axis(x[:1], near[:, None], 1), ", .axis = 1")


def pin_jagged() -> None:
    """Two levels, both cut, by NumPy's fancy indexing."""
    outer, inner = np.array([0, 3, 3, 4]), np.array([0, 1, 4, 5, 7], dtype=np.int32)
    offsets = with_offsets(outer, inner) + KEEP_HEAD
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
        pin("jagged_add", [values, dense, dense], (values.astype(wide) + packed + packed).astype(dtype), offsets)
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
    pin("where", [mask, a, b], np.where(mask, a, b))
    pin("logical_not", [mask], np.logical_not(mask))
    for op in ("logical_and", "logical_or"):
        pin(op, [mask[:, None], mask], getattr(np, op)(mask[:, None], mask))
    for source in (np.array([-2.7, 0.0, 1 + 2**-11 + 2**-40, 30000.5]), np.array([-1, 0, 2**24 + 1, 2**40 + 70000])):
        for target in (np.bool_, np.int16, np.int32, np.float16, np.float32):
            pin("cast", [source], source.astype(target))
    # NumPy's own conversion of a float outside the integer type is undefined.
    outside = np.array([np.nan, -np.inf, -32768.9, 32767.9, 1e10])
    pin("cast", [outside], np.clip(np.nan_to_num(outside), -(2**15), 2**15 - 1).astype(np.int16))
    edges = np.array([65519.99, 65520, -1e-9, 2**-25, 3 * 2**-25, 1 + 2**-11])
    pin("cast", [edges], edges.astype(np.float16))


def pin_reductions() -> None:
    x = np.array([[[3, -1], [np.nan, 7], [3, 7]], [[0.5, 2], [-4, 2], [-4, -8]]], dtype=np.float32)
    for op in REDUCTIONS:
        values = x > 2 if op in ("any", "all") else x
        pin(op, [values], getattr(np, op)(values, 1), ", .axis = 1")
        pin(op, [values[1]], getattr(np, op)(values[1]))
    large = np.full(3, 2**31 - 1, np.int32)
    pin("sum", [large], np.array(large.sum()), ", .axis = 0")
    indices, values = np.array([[2, 2], [0, 1]]), np.array([[10, 20], [30, 40]], dtype=np.int32)
    before = np.arange(6, dtype=np.int32).reshape(2, 3)
    put, added = before.copy(), before.copy()
    np.put_along_axis(put, indices, values, 1)
    np.add.at(added, (slice(None), indices[0]), values)
    pin("put_along_axis", [values, indices], put, f", .out_before = {literal(before)}, .axis = 1")
    pin("index_add", [values, indices[0]], added, f", .out_before = {literal(before)}, .axis = 1")


def with_offsets(*levels: Array) -> str:
    return ", .offsets = " + braces(literal(level) for level in levels)


def with_new_lists(lists: list[Any]) -> str:
    return ", .new_offsets = " + braces(np.cumsum([0, *map(len, lists)]))


def narrowed(array: Array) -> Array:
    return array.astype(np.float32) if array.dtype == np.float64 else array


def pin_lists() -> None:
    """NumPy's dense call on each list, in double."""
    ends = np.array([0, 3, 4, 6])
    lists = with_offsets(ends)
    x = np.array([[3, -1], [0.5, 7], [3, 2], [-2, 0.25], [1, 1], [-4, 1.5]])
    y, matrices = x[::-1] * 0.5, np.arange(12.0).reshape(3, 2, 2)
    parts = [slice(first, last) for first, last in pairwise(ends)]

    def pin_each(op: str, inputs: list[Array], result: Callable[[int, slice], Any], options: str = "") -> None:
        joined = np.concatenate([result(i, rows) for i, rows in enumerate(parts)])
        pin(op, [narrowed(array) for array in inputs], narrowed(joined), lists + options)

    def softmax(rows: slice) -> Any:
        return np.exp(x[rows]) / np.exp(x[rows]).sum(0)

    for op in REDUCTIONS:
        values = x > 0 if op in ("any", "all") else x
        pin_each(f"jagged_{op}", [values], partial(lambda f, v, _, rows: [f(v[rows], 0)], getattr(np, op), values))
    pin_each("jagged_cumsum", [x], lambda _, rows: x[rows].cumsum(0))
    pin_each("jagged_softmax", [x], lambda _, rows: softmax(rows))
    pin_each("jagged_log_softmax", [x], lambda _, rows: np.log(softmax(rows)))
    pin_each("jagged_softmax_backward", [x, y], lambda _, rows: (y[rows] - (x[rows] * y[rows]).sum(0)) * x[rows])
    ids = np.array([5, 5, 0, 2, 2, 1])
    pin_each("jagged_pool", [x, y[:, 0]], lambda _, rows: [y[rows, 0] @ x[rows]])
    pin_each("embedding_bag", [x, ids], lambda _, rows: [x[ids[rows]].mean(0)], ", .mean = true")
    pin_each("embedding_bag", [x, ids, y[:, 0]], lambda _, rows: [y[rows, 0] @ x[ids[rows]]])
    padded_ids, padding = np.array([5, -1, 0, 2, -1, 1]), ", .mean = true, .padding_index = -1"
    counts = padded_ids != -1
    pin_each("embedding_bag", [x, padded_ids], lambda _, rows: [x[padded_ids[rows][counts[rows]]].mean(0)], padding)
    pin_each(
        "embedding_bag_weights_backward",
        [x, padded_ids, y[:3]],
        lambda i, rows: np.where(counts[rows], x[padded_ids[rows]] @ y[i] / counts[rows].sum(), 0),
        padding,
    )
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
    descending = ", .descending = true"
    pin_each("jagged_sort", [x[:, 0]], lambda _, rows: -np.sort(-x[rows, 0]), descending)
    pin_each("jagged_argsort", [x[:, 0]], lambda _, rows: np.argsort(-x[rows, 0], kind="stable"), descending)
    padded = np.stack([np.pad(ids[rows][-2:], (2 - len(ids[rows][-2:]), 0)) for rows in parts])
    pin("jagged_to_dense", [ids], padded, f"{lists}, .padding = {{Side::left, Keep::tail}}")
    positions = [[2, 0, 2], [], [1]]
    taken = np.concatenate([x[rows][chosen] for rows, chosen in zip(parts, positions, strict=True)])
    index_lists = np.cumsum([0, *map(len, positions)])
    pin("jagged_take", [narrowed(x), np.array([2, 0, 2, 1])], narrowed(taken), with_offsets(ends, index_lists))


def pin_statistics() -> None:
    """Floats, reduced in double. A partial product or a square of the later ones would not fit a float."""
    columns: list[list[float]] = [
        [3, -1, 0.5, 7],
        [],
        [0, -20],
        [1e20, -1e20],
        [1e-24, 3e-24],
        [1e30, 1e30, 1e-30, 1e-30],
    ]
    x = np.array(list(chain(*columns)), dtype=np.float32)
    ends = np.cumsum([0, *map(len, columns)])
    table = np.stack([x[:4], x[-4:]])
    for op, reduce in STATISTICS.items():
        results = [reduce(part) for part in np.split(x.astype(np.float64), ends[1:-1])]
        pin(f"jagged_{op}", [x], narrowed(np.array(results)), with_offsets(ends))
        pin(op, [table], narrowed(reduce(table.astype(np.float64), 1)), ", .axis = 1")


def pin_selections() -> None:
    """Each plan is pinned by its new lists, and by what jagged_apply makes of the first input."""
    ends, other = np.array([0, 3, 4, 6]), np.array([1, 2, 2, 4])
    lists = with_offsets(ends)
    x = np.array([[3, -1], [0.5, 7], [3, 2], [-2, 0.25], [1, 1], [-4, 1.5]], dtype=np.float32)
    parts = np.split(x, ends[1:-1])

    def pin_plan(op: str, inputs: list[Array], new_lists: list[Array], options: str = "") -> None:
        pin(op, inputs, np.concatenate(new_lists), lists + with_new_lists(new_lists) + options)

    two, choice, mask = ", .length = 2", np.array([2, 0, 2]), np.array([True, False, True])
    pin_plan("jagged_top_k", [x[:, 1]], [-np.sort(-part[:, 1])[:2] for part in parts], two + ", .descending = true")
    pin_plan("jagged_top_k", [x[:, 1]], [np.sort(part[:, 1])[:2] for part in parts], two)
    pin_plan("jagged_filter", [x, x[:, 0] > 0.5], [part[part[:, 0] > 0.5] for part in parts])
    pin_plan("jagged_window", [x, np.full(3, -2)], [part[-2:] for part in parts], two)
    pin_plan("jagged_window", [x, np.full(3, 1)], [part[1:3] for part in parts], two)
    pin_plan("jagged_head", [x], [part[:2] for part in parts], two)
    pin_plan("jagged_tail", [x], [part[-2:] for part in parts], two)
    pin_plan("jagged_select", [x, choice], [parts[i] for i in choice])
    pin_plan("jagged_select", [x, mask], [parts[i] for i in np.flatnonzero(mask)])

    ids = np.array([5, -1, 0, 2, 2, 1])
    added = ids.copy()
    np.add.at(added, np.concatenate([np.arange(ends[i], ends[i + 1]) for i in choice]), np.arange(7))
    pin("jagged_index_add", [np.arange(7), choice], added, f"{lists}, .out_before = {literal(ids)}")
    both = list(zip(pairwise(ends), pairwise(other), strict=True))
    joined = [np.concatenate([ids[slice(*a)], -ids[slice(*b)]]) for a, b in both]
    pin("jagged_concat", [ids, -ids], np.concatenate(joined), with_offsets(ends, other) + with_new_lists(joined))
    pairs = [list(combinations(range(*a), 2)) for a, _ in both]
    pin("jagged_pairs", [], np.array(list(chain(*pairs))).T, lists + with_new_lists(pairs))
    crossed = [list(product(range(*a), range(*b))) for a, b in both]
    pin("jagged_cross", [], np.array(list(chain(*crossed))).T, with_offsets(ends, other) + with_new_lists(crossed))


def pin_offsets() -> None:
    inner = np.array([0, 1, 4, 5, 7], dtype=np.int32)
    pin("from_lengths", [np.diff(inner)], inner.astype(np.int64))
    ends = np.array([0, 3, 4, 6])
    cuts = [int(np.abs(ends - share).argmin()) for share in (0, 2, 4, 6)]
    parts = np.array([[a, b, ends[a], ends[b]] for a, b in pairwise(cuts)])
    pin("jagged_partition", [], parts, f"{with_offsets(ends)}, .length = 3")
    ends = np.array([2, 5, 5, 9, 10])
    for op in ("offsets", "trusted"):
        pin(op, [], np.array([ends[0], ends[-1], np.diff(ends).max()]), with_offsets(ends))
    pin("slice", [np.array([1, 3])], ends[1:4], with_offsets(ends))
    # Each row's number of visits, list and position.
    rows = np.arange(ends[0], ends[-1])
    owners = np.searchsorted(ends, rows, side="right") - 1
    visits = np.stack([np.ones_like(rows), owners, rows - ends[owners]], axis=1)
    pin("jagged_for_each", [], np.pad(visits, ((ends[0], 0), (0, 0))), with_offsets(ends))


def pin_edges() -> None:
    """Empty lists, lists that start above row 0, and values that overflow or round where a plain loop would."""
    x, ends = np.array([9, 9, 1, 2, 3, 9], dtype=np.float32), np.array([2, 3, 3, 5])
    lists, parts = with_offsets(ends), [x[first:last] for first, last in pairwise(ends)]
    padded = np.stack([np.pad(part, (0, 2 - len(part)), constant_values=7) for part in parts])
    pin("jagged_to_dense", [x], padded, f"{lists}, .fill = 7")
    for op, identity in (("sum", 0), ("min", np.inf), ("max", -np.inf)):
        pin(f"jagged_{op}", [x], np.array([getattr(np, op)(part, initial=identity) for part in parts]), lists)
    pin("jagged_mean", [x], np.array([part.sum() / np.float32(len(part)) for part in parts]), lists)
    outer = np.array([[[part @ part]] for part in parts])
    pin("jagged_jagged_bmm", [x[:, None], x[:, None]], outer, lists)

    far = np.array([[-300, -301], [500, 499], [-np.inf, 0], [-np.inf, -np.inf]])
    powers = np.exp(far - far.max(1, keepdims=True))
    shares = powers / powers.sum(1, keepdims=True)
    pin("jagged_softmax", [narrowed(far.ravel())], narrowed(shares.ravel()), with_offsets(np.array([0, 2, 2, 4, 6, 8])))

    one_list = with_offsets(np.array([0, 2]))
    values, dense = np.array([2, np.inf], dtype=np.float32), np.array([[10]], dtype=np.float32)
    pin("jagged_mul", [values, dense], values * np.pad(dense[0], (0, 1)), one_list + KEEP_HEAD)
    halves, ones = np.full(2, 2048, np.float16), np.ones((1, 2), np.float16)
    pin("jagged_add", [halves, ones, ones], (halves.astype(np.float32) + 1 + 1).astype(np.float16), one_list)
    # Rounded to long double first, this sum would become a tie.
    a, b = np.array([[1.0]]), np.array([2**-53 + 2**-100])
    pin("add", [a, b], a + b)


if __name__ == "__main__":
    print(f"// Printed by pin_values.py with NumPy {np.__version__} and {gmpy2.mpfr_version()}.")
    print("// clang-format off")
    pin_unary()
    pin_dense()
    pin_jagged()
    np.seterr(all="ignore")
    warnings.filterwarnings("ignore", "Degrees of freedom")
    pin_arithmetic()
    pin_reductions()
    pin_lists()
    pin_statistics()
    pin_selections()
    pin_offsets()
    pin_edges()
