"""How large the terms behind each element of a sum are. Its rounding error follows them, and no other element's."""

import functools
import itertools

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


def sums_of_squares(case: Case) -> Array:
    """For each element of the output, the sum of the squares of its terms."""
    x, *others = case.inputs
    x = squared(x)
    if case.op.startswith("embedding") or case.op == "attention":
        x = x[others.pop(0)]
    lengths = np.maximum(case.lengths, 1) if case.offsets else np.ones(0)
    match case.op:
        case "sum" | "mean":
            sums = np.asarray(x.sum(axis=None if case.variant else case.axis))
            return sums if case.op == "sum" else sums * (sums.size / x.size) ** 2
        case "jagged_sum":
            return list_sums(case, x)
        case "jagged_mean":
            return per_row(1 / lengths**2, list_sums(case, x))
        case "attention":  # a mean of the newest rows, whose weights carry the error of their scores
            return per_row(SCORE_ERROR**2 / lengths / np.minimum(lengths, ATTENDED_ROWS), list_sums(case, x))
        case "jagged_cumsum":
            return np.concatenate([rows.cumsum(axis=0) for rows in lists_of(case, x)])
        case "jagged_softmax":  # nothing cancels, but rounding x - max costs a tiny result more
            results = widened(case.ours).astype(np.float64)
            return np.asarray(np.square(results * np.log(np.where(results > 0, results, 1)) / 4))
        case "jagged_log_softmax":  # x, less a logarithm whose error is absolute
            return np.asarray(x + 1)
        case "jagged_softmax_backward":
            gradient = squared(others[0])
            return np.asarray(x * (gradient + list_sums(case, x * gradient)[case.list_index]))
        case "jagged_pool" | "embedding_bag":
            return list_sums(case, per_row(squared(others[0]), x) if others else x)
        case "jagged_dot" | "embedding_dot":
            return np.asarray((x * squared(others[0])[case.list_index]).sum(axis=1))
        case "jagged_dense_bmm":
            return np.concatenate([a @ b for a, b in zip(lists_of(case, x), squared(others[0]), strict=True)])
        case "jagged_jagged_bmm":
            return np.stack(
                [a.T @ b for a, b in zip(lists_of(case, x), lists_of(case, squared(others[0])), strict=True)]
            )
        case "jagged_index_add":  # into the lists that the indices choose
            assert case.initial is not None
            sums, chosen = squared(case.initial), others[0]
            rows = np.concatenate([np.arange(*case.offsets[0][i : i + 2]) for i in chosen])
            np.add.at(sums, rows, x[: len(rows)])
            return sums
    raise NotImplementedError(f"the terms of {case.op} are not known")


@functools.lru_cache(maxsize=1)
def term_sizes(case: Case) -> Array:
    """The root of those sums, flat. It is how far a sum of such terms with random signs strays from 0."""
    return np.asarray(np.sqrt(sums_of_squares(case))).ravel()
