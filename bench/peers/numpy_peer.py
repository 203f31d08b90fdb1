"""NumPy's forms. NumPy runs them all on one thread."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from bench.peers.case import Array, Case
from bench.peers.composed import DenseLibrary, jagged_forms
from bench.peers.peer import DENSE_FAMILIES, UNARY_OPS, Form, Step, in_turn
from bench.peers.rows import flat_indices

UFUNC_NAMES = {"round": "rint", "neg": "negative", "acos": "arccos", "asin": "arcsin", "atan": "arctan"}
UFUNC_NAMES |= {"sub": "subtract", "mul": "multiply", "div": "divide"}
FOLDS = {"sum": np.add, "min": np.minimum, "max": np.maximum, "any": np.logical_or, "all": np.logical_and}


def whole_rows(array: Array) -> Array:
    """Each row as one opaque element, which spares indexing an inner loop."""
    return array.view(f"V{array.shape[1] * array.itemsize}")[:, 0]


def dense_forms(case: Case) -> Iterator[Form]:
    inputs, out = case.inputs, case.out
    if case.family == "reduction":
        axis = None if case.variant else case.axis
        fold = partial(FOLDS[case.op].reduce, inputs[0]) if case.op in FOLDS else getattr(inputs[0], case.op)
        yield Form(f"{case.op}(out=)", partial(fold, axis=axis, out=out), out)
        if case.op == "sum" and axis is not None:
            yield Form("einsum(out=)", partial(np.einsum, "ijk->ik", inputs[0], out=out), out)
    elif case.op == "cast":
        yield Form("copyto", partial(np.copyto, out, inputs[0], casting="unsafe"), out)
    elif case.op == "where":
        yield Form("where", partial(np.where, inputs[2], inputs[0], inputs[1]))
    elif case.op == "clamp":
        yield Form("clip(out=)", partial(inputs[0].clip, inputs[1], inputs[2], out=out), out)
    elif case.op == "put_along_axis":
        yield Form("put_along_axis", partial(np.put_along_axis, out, inputs[1], inputs[0], case.axis), out)
    elif case.op == "index_add":
        yield Form("add.at", partial(np.add.at, out, inputs[1], inputs[0]), out)
    else:
        ufunc = getattr(np, UFUNC_NAMES.get(case.op, case.op))
        yield Form(f"{ufunc.__name__}(out=)", partial(ufunc, *inputs, out), out)


def list_forms(case: Case) -> Iterator[Form]:
    op = case.op.removeprefix("jagged_")
    if op in FOLDS:
        filled = case.lengths > 0
        fold = partial(FOLDS[op].reduceat, case.inputs[0], case.offsets[0][:-1][filled])
        yield Form("reduceat, without the empty lists", fold, tidy=lambda rows: rows[np.cumsum(filled) - 1])
    elif op == "mean":
        filled = case.lengths > 0
        starts, x = case.offsets[0][:-1][filled], case.inputs[0]
        lengths = case.lengths[filled].astype(x.dtype).reshape(-1, *[1] * (x.ndim - 1))

        def means() -> Array:
            sums = np.add.reduceat(x, starts)
            return np.asarray(np.divide(sums, lengths, out=sums))

        yield Form("reduceat, divide, without the empty lists", means, tidy=lambda rows: rows[np.cumsum(filled) - 1])
    elif op == "broadcast":
        yield Form("repeat", partial(case.inputs[0].repeat, case.lengths, 0))
    elif op == "list_index":
        yield Form("repeat", partial(np.arange(len(case.lengths)).repeat, case.lengths))


class NumPy(DenseLibrary):
    name = "NumPy"
    version = np.__version__
    has_one_thread = True

    def forms(self, case: Case) -> Iterator[Form]:
        if case.dtype == "bfloat16":
            return
        if case.family in DENSE_FAMILIES:
            yield from dense_forms(case)
        elif case.family == "jagged":
            yield from jagged_forms(self, case, case.inputs, case.out)
        elif case.offsets:
            yield from list_forms(case)
        elif case.op in UNARY_OPS:
            if ufunc := getattr(np, UFUNC_NAMES.get(case.op, case.op), None):
                yield Form(f"{ufunc.__name__}(out=)", partial(ufunc, case.inputs[0], case.out), case.out)
        elif case.op == "masked_fill":
            yield from self.masked_fill(case)
        elif case.op == "take":
            (x, indices), out = case.inputs, case.out
            # The default mode, raise, writes to a buffer and copies that to `out`.
            for mode in ("clip", "wrap"):
                yield Form(f"take(out=, {mode})", partial(x.take, indices, case.axis, out, mode), out)
            yield Form("take", partial(x.take, indices, case.axis))
        elif case.op == "take_along_axis":
            (x, indices), out = case.inputs, case.out
            flat = flat_indices(x.shape, indices, case.axis)
            for mode in ("clip", "wrap"):
                yield Form(f"take(out=, {mode}), flat indices", partial(x.take, flat, None, out, mode), out)
            yield Form("take_along_axis", partial(np.take_along_axis, x, indices, case.axis))

    def masked_fill(self, case: Case) -> Iterator[Form]:
        (x, mask), out = case.inputs, case.out
        value = x.dtype.type(case.scalar)
        fills: dict[str, Step] = {
            "putmask": partial(np.putmask, out, mask, value),
            "copyto(where=)": partial(np.copyto, out, value, where=mask),
            "a[mask] = value": partial(out.__setitem__, mask, value),
        }
        for name, fill in fills.items():
            if case.in_place:
                yield Form(name, fill, out)
            else:
                yield Form(f"copy, {name}", in_turn(self.copy([x], [out]), fill), out)
        yield Form("where", partial(np.where, mask, value, x))

    def read(self, result: Any) -> Array:
        return np.asarray(result)

    def adopt(self, array: Array) -> Array:
        return array

    def cells(self, dense: Array, depth: int) -> Array:
        return dense.reshape(-1, *dense.shape[depth + 1 :], order="A")

    def gathers(self, source: Any, rows: Array, target: Array) -> dict[str, Step]:
        return {f"take({mode})": partial(source.take, rows, 0, target, mode) for mode in ("clip", "wrap")}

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
