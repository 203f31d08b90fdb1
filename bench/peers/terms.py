"""How large the terms behind each element of a sum are. Its rounding error follows them, and no other element's."""

import functools
import itertools
from collections.abc import Callable

import numpy as np

from bench.peers.case import Array, Case, widened

ATTENDED_ROWS = 512
SCORE_ERROR = 4  # in tolerances: a peer rounds each of a score's 128 products to bfloat16


def squared(array: Array) -> Array:
    return np.asarray(np.square(widened(array), dtype=np.float64))


def list_sums(case: Case, rows: Array) -> Array:
    sums = np.zeros((len(case.lengths), *rows.shape[1:]))
    filled = case.lengths > 0
    sums[filled] = np.add.reduceat(rows, case.offsets[0][:-1][filled])
    return sums


def per_row(factors: Array, rows: Array) -> Array:
    """Multiplies each row by its factor."""
    return np.asarray((rows.T * factors).T)


def lists_of(case: Case, rows: Array) -> list[Array]:
    return [rows[begin:end] for begin, end in itertools.pairwise(case.offsets[0])]


def list_means(case: Case, rows: Array) -> Array:
    return per_row(1 / np.maximum(case.lengths, 1) ** 2, list_sums(case, rows))


def sums(case: Case, x: Array) -> Array:
    return np.asarray(x.sum(axis=None if case.variant else case.axis))


def dots(case: Case, x: Array, vectors: Array) -> Array:
    return np.asarray((x * vectors[case.list_index]).sum(axis=1))


def attention(case: Case, table: Array, ids: Array, _: Array) -> Array:
    """A mean of the newest rows, whose weights carry the error of their scores."""
    lengths = np.maximum(case.lengths, 1)
    return per_row(SCORE_ERROR**2 / lengths / np.minimum(lengths, ATTENDED_ROWS), list_sums(case, table[ids]))


def softmax(case: Case, _: Array) -> Array:
    """Nothing cancels, but rounding x - max costs a tiny result more."""
    results = widened(case.ours).astype(np.float64)
    return np.asarray(np.square(results * np.log(np.where(results > 0, results, 1)) / 4))


def index_add(case: Case, x: Array, chosen: Array) -> Array:
    assert case.initial is not None
    sums, rows = squared(case.initial), np.concatenate([np.arange(*case.offsets[0][i : i + 2]) for i in chosen])
    np.add.at(sums, rows, x[: len(rows)])
    return sums


# The ops that may sum in any order. From the case and the squares of the inputs, each gives the sum of the squares of
# each output element's terms.
SQUARES: dict[str, Callable[..., Array]] = {
    "sum": sums,
    "mean": lambda c, x: sums(c, x) * (c.ours.size / x.size) ** 2,
    "jagged_sum": list_sums,
    "jagged_mean": list_means,
    "attention": attention,
    "jagged_cumsum": lambda c, x: np.concatenate([rows.cumsum(axis=0) for rows in lists_of(c, x)]),
    "jagged_softmax": softmax,
    "jagged_log_softmax": lambda _, x: x + 1,  # x, less a logarithm whose error is absolute
    "jagged_softmax_backward": lambda c, y, g: y * (g + list_sums(c, y * g)[c.list_index]),
    "jagged_pool": lambda c, x, weights: list_sums(c, per_row(weights, x)),
    "embedding_bag": lambda c, table, ids: list_sums(c, table[ids]),
    "jagged_dot": dots,
    "embedding_dot": lambda c, table, ids, vectors: dots(c, table[ids], vectors),
    "jagged_dense_bmm": lambda c, x, matrices: np.concatenate(list(map(np.matmul, lists_of(c, x), matrices))),
    "jagged_jagged_bmm": lambda c, x, y: np.stack(
        [a.T @ b for a, b in zip(lists_of(c, x), lists_of(c, y), strict=True)]
    ),
}


@functools.lru_cache(maxsize=1)
def term_sizes(squares: Callable[..., Array], case: Case) -> Array:
    """The root of those sums, flat. It is how far a sum of such terms with random signs strays from 0."""
    inputs = [array if array.dtype.kind == "i" else squared(array) for array in case.inputs]  # but not the indices
    return np.asarray(np.sqrt(squares(case, *inputs))).ravel()
