"""The lists that the cases share, and seeded arrays."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

# What an output holds before the call, and after it in the rows outside the lists.
UNTOUCHED = 77


class Lists:
    def __init__(self, lengths: Iterable[int], first: int = 0, dtype: Any = np.int64) -> None:
        self.entries = np.cumsum([first, *lengths]).astype(dtype)
        self.lengths = np.diff(self.entries)
        self.rows = [np.arange(start, end) for start, end in pairwise(self.entries)]

    def __len__(self) -> int:
        return len(self.rows)

    def split(self, values: Array) -> list[Array]:
        return [values[rows] for rows in self.rows]

    def join(self, parts: Iterable[Any], row_count: int | None = None) -> Array:
        """An output that has these parts as its lists. It ends with them, unless it is to have more rows."""
        joined = np.concatenate(list(parts))
        out = np.full((row_count or self.entries[-1], *joined.shape[1:]), UNTOUCHED, joined.dtype)
        out[self.entries[0] : self.entries[-1]] = joined
        return out


# They have empty lists at both ends and within, and rows before and after them that an op must not use.
LISTS = Lists([0, 3, 1, 0, 9, 2, 4, 0], first=2)
OTHER_LISTS = Lists([2, 0, 3, 0, 4, 1, 5, 1], first=1, dtype=np.int32)
ROWS = 22


class Draw:
    """Each op has its own seed, so a new op changes no other's cases."""

    def __init__(self, op: str) -> None:
        # Unlike a Generator, it gives the same numbers in every version of NumPy.
        self.random = np.random.RandomState(zlib.crc32(op.encode()))

    def reals(self, *shape: int) -> Array:
        return np.asarray(self.random.normal(size=shape))

    def integers(self, low: int, high: int, *shape: int, dtype: Any = np.int64) -> Array:
        """From `low` to just below `high`."""
        return np.asarray(self.random.randint(low, high, shape)).astype(dtype)

    def mask(self, *shape: int) -> Array:
        return np.asarray(self.random.random_sample(shape) < 0.5)

    def ties(self, *shape: int) -> Array:
        return self.integers(-2, 4, *shape) * 0.75

    def mixed(self, values: Array, *others: float) -> Array:
        """About a quarter of the values are replaced by some of the others."""
        chosen = self.random.choice(others, values.shape)
        return np.where(self.random.random_sample(values.shape) < 0.25, chosen, values).astype(values.dtype)

    def keys(self, *shape: int) -> Array:
        """What is hard to order."""
        return self.mixed(self.ties(*shape), np.nan, np.nan, -0.0, np.inf, -np.inf)

    def operands(self, dtype: Any, *shape: int) -> Array:
        """Their sums and products round and overflow, or wrap."""
        if np.issubdtype(dtype, np.integer):
            return self.mixed(self.integers(-5, 6, *shape, dtype=dtype), 2**31 - 1, -(2**31))
        return self.mixed((self.reals(*shape) * 100).astype(dtype), np.nan, np.inf, 0, 1.5, 1.5)


def lookups(draw: Draw, extent: int, *shape: int) -> Iterator[tuple[Array, str, Array]]:
    """For each kind of bounds: indices, its name, and the indices within the extent that np.take says they mean."""
    inside = draw.integers(0, extent, *shape, dtype=np.int32)
    yield inside, "check", inside
    around = draw.integers(-2 * extent, 2 * extent, *shape)
    yield around, "wrap", np.arange(extent).take(around, mode="wrap")
    yield around, "clip", np.arange(extent).take(around, mode="clip")
