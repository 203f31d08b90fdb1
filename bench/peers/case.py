"""A workload's arrays and options, as the benchmark program exports them."""

import math
import mmap
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bench.peers.rows import RowMap
from bench.server import Json

Array: TypeAlias = NDArray[Any]

# NumPy has no bfloat16, so its bits travel as uint16. The other names are NumPy's own.
STORAGE = {"half": "float16", "bfloat16": "uint16", "float": "float32", "double": "float64"}
PADDING_OPS = {"jagged_to_dense", "dense_to_jagged", "jagged_add", "jagged_add_two", "jagged_mul"}  # have a dense side
JOINING_OPS = {"jagged_concat"}  # give the rows of all their inputs


def bits_of(array: Array) -> Array:
    return array.view(f"u{array.itemsize}")


def widened(array: Array) -> Array:
    return (array.astype(np.uint32) << 16).view(np.float32) if array.dtype == np.uint16 else array


def allocate(shape: tuple[int, ...], dtype: np.dtype[Any], column_major: bool = False) -> Array:
    """Aligned and on ordinary pages, like Serrate's operands. NumPy's own allocator gives neither."""
    memory = mmap.mmap(-1, max(math.prod(shape) * dtype.itemsize, 1), flags=mmap.MAP_PRIVATE)
    return np.ndarray(shape, dtype, memory, order="F" if column_major else "C")


def allocate_like(array: Array) -> Array:
    return allocate(array.shape, array.dtype, np.isfortran(array))


def read_array(exported: Json) -> Array:
    dtype = np.dtype(STORAGE.get(exported["dtype"], exported["dtype"]))
    shape, strides = exported["shape"], exported["strides"]
    span = 1 + sum((extent - 1) * stride for extent, stride in zip(shape, strides, strict=True)) if all(shape) else 0
    memory = allocate((span,), dtype)
    with open(exported["file"], "rb") as file:
        if file.readinto(memory.data) != memory.nbytes:
            raise OSError(f"{exported['file']} is shorter than its shape says")
    return np.ndarray(shape, dtype, memory, strides=[stride * dtype.itemsize for stride in strides])


@dataclass(frozen=True, eq=False)
class Case:
    op: str
    dtype: str
    inputs: list[Array]
    offsets: list[Array]  # outermost level first
    ours: Array  # Serrate's output
    out: Array  # where peers write; in place, it is their first input too
    axis: int
    in_place: bool
    scalar: float
    ulp: float
    variant: bool  # all axes, or descending
    length: int
    initial: Array | None  # the output before an op that updates it

    @staticmethod
    def read(summary: Json, exported: Json) -> "Case":
        ours = read_array(exported["output"])
        return Case(
            dtype=[*exported["inputs"], exported["output"]][0]["dtype"],
            inputs=[read_array(array) for array in exported["inputs"]],
            offsets=[read_array(array) for array in exported["offsets"]],
            ours=ours,
            out=allocate_like(ours),
            initial=read_array(exported["initial"]) if "initial" in exported else None,
            **{key: summary[key] for key in ("op", "axis", "in_place", "scalar", "ulp", "variant", "length")},
        )

    def reset(self) -> None:
        """Makes every element that a peer fails to write a wrong one."""
        if self.in_place or self.initial is not None:
            np.copyto(self.out, self.inputs[0] if self.initial is None else self.initial)
        else:
            np.invert(bits_of(self.ours), out=bits_of(self.out))

    def in_our_dtype(self, output: Array) -> Array:
        return output.astype(self.ours.dtype)

    @property
    def dense(self) -> Array:
        return max(self.ours, self.inputs[-1], key=np.ndim)

    @property
    def padded_lengths(self) -> list[int]:
        return list(self.dense.shape[1 : len(self.offsets) + 1])

    @cached_property
    def row_map(self) -> RowMap:
        return RowMap(self.offsets, self.padded_lengths, column_major=np.isfortran(self.dense))

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.offsets[0])

    @cached_property
    def list_index(self) -> Array:
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @property
    def list_count(self) -> int:
        """How many calls a form that loops over the lists makes."""
        return max(self.row_map.run_count if self.op in PADDING_OPS else len(self.lengths), 1)

    def tiny(self, lists: int = 1) -> "Case":
        """The same calls on next to no data, so that their time is overhead."""
        if self.op in PADDING_OPS:
            depth = len(self.offsets)
            lengths = [3 if self.row_map.has_cut_rows else 1] + [1] * (lists - 1)
            offsets = [np.arange(lists + 1)] * (depth - 1) + [np.cumsum([0, *lengths])]
            columns = (2,) * (self.dense.ndim - depth - 1)
            dense = (lists, *[1] * (depth - 1), 2, *columns)
            shapes = {len(dense): dense, len(dense) - depth: (sum(lengths), *columns)}
        else:
            offsets = [np.arange(lists + 1) for _ in self.offsets]
            shapes = {array.ndim: (lists, 1, 1)[: array.ndim] for array in [*self.inputs, self.ours]}
        # Index 0 is always in range, and 1 is in the domain of every unary op.
        inputs = [np.full(shapes[array.ndim], array.dtype.kind != "i", array.dtype) for array in self.inputs]
        out = np.concatenate(inputs) if self.op in JOINING_OPS else np.zeros(shapes[self.ours.ndim], self.ours.dtype)
        return replace(self, inputs=inputs, offsets=offsets, ours=out, out=out)
