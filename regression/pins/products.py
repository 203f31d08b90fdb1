"""Sums of products per list, as dense products with the matrix that says which list has which row."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from regression.pins.case import Case, Cases, pin
from regression.pins.inputs import LISTS, ROWS, Array, Draw, lookups

COUNT, WIDTH, TABLE_ROWS = len(LISTS), 3, 7
MEMBERS = np.array([np.isin(np.arange(ROWS), rows) for rows in LISTS.rows]).astype(np.float64)


def per_row(result: Array) -> Array:
    return LISTS.join(LISTS.split(result), ROWS)


def of_lists(out: Array, options: dict[str, Any] | None = None, **inputs: Array) -> Case:
    return Case(inputs | {"lists": LISTS}, out, options or {}, rounds=True)


@dataclass
class Bags:
    indices: Array
    options: dict[str, Any]
    rows: Array  # the table's row for each index
    members: Array  # MEMBERS without the padding

    @property
    def shares(self) -> Array:
        """What each index counts for in each list."""
        lengths = np.maximum(self.members.sum(axis=1, keepdims=True), 1)
        return np.asarray(self.members / lengths if self.options.get("mean") else self.members)


def bags(draw: Draw, **options: Any) -> Iterator[Bags]:
    """With each kind of bounds, and with padding inside and outside the table."""
    for (indices, bounds, rows), padding in zip(lookups(draw, TABLE_ROWS, ROWS), (-1, 2, None), strict=True):
        yield Bags(indices, options | {"bounds": bounds}, rows, MEMBERS)
        if padding is not None:
            padded = draw.mixed(indices, padding)
            padded[LISTS.rows[2]] = padding
            given = options | {"bounds": bounds, "padding_index": padding}
            yield Bags(padded, given, rows, MEMBERS * (padded != padding))


@pin("jagged_pool")
def jagged_pool(draw: Draw) -> Cases:
    values, weights = draw.reals(ROWS, WIDTH), draw.reals(ROWS)
    yield of_lists(np.einsum("bi,i,id->bd", MEMBERS, weights, values), values=values, weights=weights)


@pin("embedding_bag")
def embedding_bag(draw: Draw) -> Cases:
    table, weights = draw.reals(TABLE_ROWS, WIDTH), draw.reals(ROWS)
    for bag in [*bags(draw), *bags(draw, mean=True)]:
        inputs = {"table": table, "indices": bag.indices}
        yield of_lists(bag.shares @ table[bag.rows], bag.options, **inputs)
        yield of_lists(bag.shares * weights @ table[bag.rows], bag.options, **inputs, weights=weights)
    table[3, 1] = np.nan
    for bag in bags(draw, max=True):
        out = [table[bag.rows[own > 0]].max(axis=0) if own.any() else np.zeros(WIDTH) for own in bag.members]
        yield Case({"table": table, "indices": bag.indices, "lists": LISTS}, np.array(out), bag.options)


@pin("jagged_dot")
def jagged_dot(draw: Draw) -> Cases:
    values, vectors = draw.reals(ROWS, WIDTH), draw.reals(COUNT, WIDTH)
    yield of_lists(per_row(np.einsum("bi,id,bd->i", MEMBERS, values, vectors)), values=values, vectors=vectors)


@pin("embedding_dot")
def embedding_dot(draw: Draw) -> Cases:
    table, vectors = draw.reals(TABLE_ROWS, WIDTH), draw.reals(COUNT, WIDTH)
    for indices, bounds, rows in lookups(draw, TABLE_ROWS, ROWS):
        out = per_row(np.einsum("bi,id,bd->i", MEMBERS, table[rows], vectors))
        yield of_lists(out, {"bounds": bounds}, table=table, indices=indices, vectors=vectors)


@pin("jagged_dense_bmm")
def jagged_dense_bmm(draw: Draw) -> Cases:
    values, own, shared = draw.reals(ROWS, WIDTH), draw.reals(COUNT, WIDTH, 2), draw.reals(WIDTH, 2)
    yield of_lists(per_row(np.einsum("bi,ik,bkm->im", MEMBERS, values, own)), values=values, matrices=own)
    yield of_lists(per_row(values @ shared), values=values, matrices=shared)


@pin("jagged_jagged_bmm")
def jagged_jagged_bmm(draw: Draw) -> Cases:
    a, b = draw.reals(ROWS, WIDTH), draw.reals(ROWS, 2)
    for axes in ("bmp", "mp"):
        yield of_lists(np.einsum(f"bi,im,ip->{axes}", MEMBERS, a, b), a=a, b=b)


def attended(values: Array, queries: Array, scale: float) -> Array:
    powers = MEMBERS * np.exp(scale * queries @ values.T)
    return np.nan_to_num(powers / powers.sum(axis=1, keepdims=True) @ values)


@pin("jagged_attention")
def jagged_attention(draw: Draw) -> Cases:
    values, table, queries = draw.reals(ROWS, WIDTH), draw.reals(TABLE_ROWS, WIDTH), draw.reals(COUNT, WIDTH)
    for scale in (1, 0.3, -2, 0):
        yield of_lists(attended(values, queries, scale), {"scale": scale}, values=values, queries=queries)
    for (indices, bounds, rows), scale in product(lookups(draw, TABLE_ROWS, ROWS), (1, 0.3)):
        out = attended(table[rows], queries, scale)
        yield of_lists(out, {"scale": scale, "bounds": bounds}, table=table, indices=indices, queries=queries)
