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


def bits_of(array: Array) -> Array:
    return array.view(f"u{array.itemsize}")


def allocate(shape: tuple[int, ...], dtype: np.dtype[Any], column_major: bool = False) -> Array:
    """Aligned and on ordinary pages, like Serrate's operands. NumPy's own allocator gives neither."""
    memory = mmap.mmap(-1, max(math.prod(shape) * dtype.itemsize, 1), flags=mmap.MAP_PRIVATE)
    return np.ndarray(shape, dtype, memory, order="F" if column_major else "C")


def allocate_like(array: Array) -> Array:
    return allocate(array.shape, array.dtype, np.isfortran(array))


def read_array(exported: Json) -> Array:
    strides = exported["strides"]
    dtype = np.dtype(STORAGE.get(exported["dtype"], exported["dtype"]))
    array = allocate(tuple(exported["shape"]), dtype, column_major=strides[0] < strides[-1])
    with open(exported["file"], "rb") as file:
        if file.readinto(array.ravel("K").data) != array.nbytes:
            raise OSError(f"{exported['file']} is shorter than its shape says")
    return array


@dataclass(frozen=True)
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

    @staticmethod
    def read(summary: Json, exported: Json) -> "Case":
        ours = read_array(exported["output"])
        return Case(
            dtype=exported["output"]["dtype"],
            inputs=[read_array(array) for array in exported["inputs"]],
            offsets=[read_array(array) for array in exported["offsets"]],
            ours=ours,
            out=allocate_like(ours),
            **{key: summary[key] for key in ("op", "axis", "in_place", "scalar", "ulp")},
        )

    def reset(self) -> None:
        """Makes every element that a peer fails to write a wrong one."""
        if self.in_place:
            np.copyto(self.out, self.inputs[0])
        else:
            np.invert(bits_of(self.ours), out=bits_of(self.out))

    @property
    def dense(self) -> Array:
        return self.ours if self.op.endswith("to_dense") else self.inputs[-1]

    @property
    def padded_lengths(self) -> list[int]:
        return list(self.dense.shape[1 : len(self.offsets) + 1])

    @cached_property
    def row_map(self) -> RowMap:
        return RowMap(self.offsets, self.padded_lengths, column_major=np.isfortran(self.dense))

    def tiny(self, lists: int = 1) -> "Case":
        """The same calls on next to no data, so that their time is overhead."""
        offsets = []
        if self.offsets:
            depth = len(self.offsets)
            lengths = [3 if self.row_map.has_cut_rows else 1] + [1] * (lists - 1)
            offsets = [np.arange(lists + 1)] * (depth - 1) + [np.cumsum([0, *lengths])]
            columns = (2,) * (self.dense.ndim - depth - 1)
            dense = (lists, *[1] * (depth - 1), 2, *columns)
            shapes = {len(dense): dense, len(dense) - depth: (sum(lengths), *columns)}
        else:
            shapes = {array.ndim: (1,) * array.ndim for array in [*self.inputs, self.ours]}
        # Index 0 is always in range, and 1 is in the domain of every unary op.
        inputs = [np.full(shapes[array.ndim], array.dtype.kind == "f", array.dtype) for array in self.inputs]
        out = np.zeros(shapes[self.ours.ndim], self.ours.dtype)
        return replace(self, inputs=inputs, offsets=offsets, ours=out, out=out)
