"""What a peer may work out from the offsets before the clock starts."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray


def stretches(chosen: NDArray[np.bool_]) -> list[slice]:
    """The maximal slices over which `chosen` is true."""
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).tolist()
    return [slice(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]


class RowMap:
    """Pairs the rows of the values with the cells of the dense array, which is seen as [cells, columns...]."""

    def __init__(self, offsets: list[NDArray[Any]], padded_lengths: list[int], column_major: bool) -> None:
        extents = [len(offsets[0]) - 1, *padded_lengths]
        strides = [math.prod(extents[:i] if column_major else extents[i + 1 :]) for i in range(len(extents))]
        cell = np.arange(extents[0]) * strides[0]
        kept = np.ones(extents[0], bool)
        for level, extent, stride in zip(offsets, extents[1:], strides[1:], strict=True):
            lengths = np.diff(level)
            position = np.arange(level[-1]) - np.repeat(level[:-1], lengths)
            cell = np.repeat(cell, lengths) + position * stride
            kept = np.repeat(kept, lengths) & (position < extent)

        self.cell_count = math.prod(extents)
        self.is_cut = ~kept  # per row: it lies past the dense extent on some level
        self.has_cut_rows = bool(self.is_cut.any())
        self.cell_of_row = np.where(kept, cell, 0)
        self.kept_rows = np.flatnonzero(kept)
        self.kept_cells = cell[kept]
        self.is_padding = np.ones(self.cell_count, bool)
        self.is_padding[self.kept_cells] = False
        steps = (np.diff(self.kept_rows, prepend=-2) != 1) | (np.diff(self.kept_cells, prepend=-2) != 1)
        self._run_starts = np.flatnonzero(steps)
        self.run_count = len(self._run_starts)

    def row_of_cell(self, row_for_padding: int) -> NDArray[Any]:
        rows = np.full(self.cell_count, row_for_padding)
        rows[self.kept_cells] = self.kept_rows
        return rows

    @cached_property
    def runs(self) -> list[tuple[slice, slice]]:
        """Rows and cells that are consecutive on both sides: usually one pair per list."""
        starts = self._run_starts
        sizes = np.diff(starts, append=len(self.kept_rows))
        triples = np.column_stack([self.kept_rows[starts], self.kept_cells[starts], sizes]).tolist()
        return [(slice(row, row + size), slice(cell, cell + size)) for row, cell, size in triples]


def flat_indices(shape: tuple[int, ...], indices: NDArray[Any], axis: int) -> NDArray[Any]:
    """take_along_axis's indices as positions in the flattened row-major input."""
    return np.take_along_axis(np.arange(math.prod(shape)).reshape(shape), indices, axis)
