"""NumPy's forms. NumPy runs them all on one thread."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from bench.peers import composed
from bench.peers.case import Array, Case
from bench.peers.peer import Form, Ops, Step, in_turn
from bench.peers.rows import flat_indices

SAME_NAMES = (
    "ceil floor trunc sqrt reciprocal abs sign exp expm1 log log1p log2 sin cos tan sinh cosh tanh add minimum maximum "
    "equal not_equal less less_equal greater greater_equal logical_and logical_or logical_not"
)
UFUNCS = {name: getattr(np, name) for name in SAME_NAMES.split()}
UFUNCS |= {"round": np.rint, "neg": np.negative, "acos": np.arccos, "asin": np.arcsin, "atan": np.arctan}
UFUNCS |= {"sub": np.subtract, "mul": np.multiply, "div": np.divide}
FOLDS = {"sum": np.add, "min": np.minimum, "max": np.maximum, "any": np.logical_or, "all": np.logical_and}
MODES = ("clip", "wrap")  # the default, raise, writes to a buffer and copies that to `out`


def whole_rows(array: Array) -> Array:
    """Each row as one opaque element, which spares indexing an inner loop."""
    return array.view(f"V{array.shape[1] * array.itemsize}")[:, 0]


def elementwise(ufunc: np.ufunc, case: Case, *inputs: Array) -> Iterator[Form]:
    yield Form(f"{ufunc.__name__}(out=)", partial(ufunc, *inputs, case.out), case.out)


def reduction(fold: Any, case: Case, x: Array) -> Iterator[Form]:
    yield Form(f"{case.op}(out=)", partial(fold, x, axis=None if case.variant else case.axis, out=case.out), case.out)


def sums(case: Case, x: Array) -> Iterator[Form]:
    yield from reduction(np.add.reduce, case, x)
    if not case.variant:
        yield Form("einsum(out=)", partial(np.einsum, "ijk->ik", x, out=case.out), case.out)


def masked_fill(case: Case, x: Array, mask: Array) -> Iterator[Form]:
    out, value = case.out, x.dtype.type(case.scalar)
    fills: dict[str, Step] = {
        "putmask": partial(np.putmask, out, mask, value),
        "copyto(where=)": partial(np.copyto, out, value, where=mask),
        "a[mask] = value": partial(out.__setitem__, mask, value),
    }
    for name, fill in fills.items():
        if case.in_place:
            yield Form(name, fill, out)
        else:
            yield Form(f"copy, {name}", in_turn(partial(out.__setitem__, ..., x), fill), out)
    yield Form("where", partial(np.where, mask, value, x))


def take(case: Case, x: Array, indices: Array) -> Iterator[Form]:
    for mode in MODES:
        yield Form(f"take(out=, {mode})", partial(x.take, indices, case.axis, case.out, mode), case.out)
    yield Form("take", partial(x.take, indices, case.axis))


def take_along_axis(case: Case, x: Array, indices: Array) -> Iterator[Form]:
    flat = flat_indices(x.shape, indices, case.axis)
    for mode in MODES:
        yield Form(f"take(out=, {mode}), flat indices", partial(x.take, flat, None, case.out, mode), case.out)
    yield Form("take_along_axis", partial(np.take_along_axis, x, indices, case.axis))


def list_reduction(ufunc: np.ufunc, case: Case, x: Array) -> Iterator[Form]:
    filled = case.lengths > 0
    fold = partial(ufunc.reduceat, x, case.offsets[0][:-1][filled])
    yield Form("reduceat, without the empty lists", fold, tidy=lambda rows: rows[np.cumsum(filled) - 1])


def list_means(case: Case, x: Array) -> Iterator[Form]:
    filled = case.lengths > 0
    starts, lengths = (
        case.offsets[0][:-1][filled],
        case.lengths[filled].astype(x.dtype).reshape(-1, *[1] * (x.ndim - 1)),
    )

    def means() -> Array:
        sums = np.add.reduceat(x, starts)
        return np.asarray(np.divide(sums, lengths, out=sums))

    yield Form("reduceat, divide, without the empty lists", means, tidy=lambda rows: rows[np.cumsum(filled) - 1])


OPS: Ops = {
    **{op: partial(elementwise, ufunc) for op, ufunc in UFUNCS.items()},
    **{op: partial(reduction, ufunc.reduce) for op, ufunc in FOLDS.items()},
    **{op: partial(reduction, getattr(np.ndarray, op)) for op in ("mean", "argmin", "argmax")},
    **{f"jagged_{op}": partial(list_reduction, ufunc) for op, ufunc in FOLDS.items()},
    "sum": sums,
    "cast": lambda c, x: [Form("copyto", partial(np.copyto, c.out, x, casting="unsafe"), c.out)],
    "where": lambda _, a, b, mask: [Form("where", partial(np.where, mask, a, b))],
    "clamp": lambda c, x, low, high: [Form("clip(out=)", partial(x.clip, low, high, out=c.out), c.out)],
    "masked_fill": masked_fill,
    "take": take,
    "take_along_axis": take_along_axis,
    "put_along_axis": lambda c, x, i: [Form("put_along_axis", partial(np.put_along_axis, c.out, i, x, c.axis), c.out)],
    "index_add": lambda c, x, i: [Form("add.at", partial(np.add.at, c.out, i, x), c.out)],
    "jagged_mean": list_means,
    "jagged_broadcast": lambda c, x: [Form("repeat", partial(x.repeat, c.lengths, 0))],
    "jagged_list_index": lambda c: [Form("repeat", partial(np.arange(len(c.lengths)).repeat, c.lengths))],
}


class NumPy(composed.DenseLibrary):
    name = "NumPy"
    version = np.__version__
    has_one_thread = True

    def __init__(self) -> None:
        self.ops = OPS | {op: partial(forms, self) for op, forms in composed.OPS.items()}

    def forms(self, case: Case) -> Iterator[Form]:
        if case.dtype != "bfloat16":
            yield from self.ops[case.op](case, *case.inputs)

    def read(self, result: Any) -> Array:
        return np.asarray(result)

    def adopt(self, array: Array) -> Array:
        return array

    def cells(self, dense: Array, depth: int) -> Array:
        return dense.reshape(-1, *dense.shape[depth + 1 :], order="A")

    def gathers(self, source: Any, rows: Array, target: Array) -> dict[str, Step]:
        return {f"take({mode})": partial(source.take, rows, 0, target, mode) for mode in MODES}

    def scatters(self, source: Array, rows: Array, target: Array) -> dict[str, Step]:
        if source.ndim == 2 and source.flags.c_contiguous and target.flags.c_contiguous:
            opaque = {"a[rows] = opaque rows": partial(whole_rows(target).__setitem__, rows, whole_rows(source))}
        else:
            opaque = {}
        steps: dict[str, Step] = {"a[rows] = values": partial(target.__setitem__, rows, source), **opaque}
        if (np.diff(rows) > 0).all():
            mask = np.zeros(len(target), bool)
            mask[rows] = True
            steps["a[mask] = values"] = partial(target.__setitem__, mask, source)
        return steps

    def row_fills(self, target: Array, chosen: Array, value: float) -> dict[str, Step]:
        scalar = target.dtype.type(value)
        return {
            "a[rows] = pad": partial(target.__setitem__, np.flatnonzero(chosen), scalar),
            "a[mask] = pad": partial(target.__setitem__, chosen, scalar),
        }

    def fill(self, targets: list[Array], value: float) -> Step:
        if value == 0 and all(target.flags.c_contiguous for target in targets):
            return in_turn(*[partial(target.view(np.uint8).fill, 0) for target in targets])  # a memset
        return in_turn(*[partial(target.fill, value) for target in targets])

    def copy(self, sources: list[Array], targets: list[Array]) -> Step:
        pairs = zip(sources, targets, strict=True)
        return in_turn(*[partial(target.__setitem__, ..., source) for source, target in pairs])

    def binary(self, op: str, left: Array, right: Array, out: Array) -> Step:
        return partial(getattr(np, op), left, right, out)
