"""The gradients. Those of linear ops come from the forward op alone, by applying it to each unit input."""

from functools import partial

import numpy as np

from regression.pins.case import Case, Cases, Function, pin, pin_each
from regression.pins.inputs import LISTS, ROWS, UNTOUCHED, Array, Draw
from regression.pins.products import COUNT, MEMBERS, TABLE_ROWS, WIDTH, Bags, bags, of_lists, per_row

# Each forward op as an einsum of MEMBERS, the values and the factors, and the shape of those.
PRODUCTS = {
    "jagged_pool_backward": ("bi,id,i->bd", (ROWS,)),
    "jagged_dot_backward": ("bi,id,bd->i", (COUNT, WIDTH)),
}


def backward(linear: Function, x: Array, gradient: Array) -> Array:
    units = np.eye(x.size).reshape(-1, *x.shape)
    return np.reshape([np.vdot(linear(unit), gradient) for unit in units], x.shape)


@pin_each(PRODUCTS)
def of_product(op: tuple[str, tuple[int, ...]], draw: Draw) -> Cases:
    forward = partial(np.einsum, op[0], MEMBERS)
    values, factors = draw.reals(ROWS, WIDTH), draw.reals(*op[1])
    gradient = draw.reals(*forward(values, factors).shape)
    inputs = {"values": values, "factors": factors, "gradient": gradient}
    yield of_lists(per_row(backward(lambda unit: forward(unit, factors), values, gradient)), {}, **inputs)
    other = backward(partial(forward, values), factors, gradient)
    yield of_lists(per_row(other) if len(factors) == ROWS else other, {"shows_other": True}, **inputs)


@pin("jagged_softmax_backward")
def jagged_softmax_backward(draw: Draw) -> Cases:
    softmax, gradient = np.abs(draw.reals(ROWS, 2)), draw.reals(ROWS, 2)
    out = np.full_like(softmax, UNTOUCHED)
    for rows in LISTS.rows:
        for column, y in enumerate(softmax[rows].T):
            out[rows, column] = (np.diag(y) - np.outer(y, y)) @ gradient[rows, column]
    yield of_lists(out, softmax=softmax, gradient=gradient)


def pooled(bag: Bags, weights: Array, table: Array) -> Array:
    return np.asarray(bag.shares * weights @ table[bag.rows])


def of_used_rows(bag: Bags, of_table: Array, **inputs: Array) -> Case:
    """Only the rows that were looked up are written, and their numbers are returned."""
    used = np.unique(bag.rows[bag.members.any(axis=0)])
    spare = TABLE_ROWS - len(used)
    out = np.vstack([of_table[used], np.full((spare, WIDTH), UNTOUCHED)])
    given = inputs | {"indices": bag.indices, "lists": LISTS}
    return Case(given, out, bag.options, rounds=True, returned=[[len(used)], np.pad(used, (0, spare))])


@pin("embedding_bag_backward")
def embedding_bag_backward(draw: Draw) -> Cases:
    table, weights, gradient = draw.ties(TABLE_ROWS, WIDTH), draw.reals(ROWS), draw.reals(COUNT, WIDTH)
    inputs = {"table": table, "gradient": gradient}
    for bag in [*bags(draw), *bags(draw, mean=True)]:
        yield of_used_rows(bag, backward(partial(pooled, bag, np.ones(ROWS)), table, gradient), **inputs)
        yield of_used_rows(bag, backward(partial(pooled, bag, weights), table, gradient), **inputs, weights=weights)
    for bag in bags(draw, max=True):
        of_table = np.zeros_like(table)
        for own, own_gradient in zip(bag.members, gradient, strict=True):
            if (rows := bag.rows[own > 0]).size:
                of_table[rows[table[rows].argmax(axis=0)], np.arange(WIDTH)] += own_gradient
        yield of_used_rows(bag, of_table, **inputs)


@pin("embedding_bag_weights_backward")
def embedding_bag_weights_backward(draw: Draw) -> Cases:
    table, gradient = draw.reals(TABLE_ROWS, WIDTH), draw.reals(COUNT, WIDTH)
    for bag in [*bags(draw), *bags(draw, mean=True)]:
        out = per_row(backward(partial(pooled, bag, table=table), np.ones(ROWS), gradient))
        yield of_lists(out, bag.options, table=table, indices=bag.indices, gradient=gradient)
