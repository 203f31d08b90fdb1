"""Holds a peer's output against Serrate's. docs/peers.md lists the differences that are accepted here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from bench.peers.case import Array, Case, bits_of, widened
from bench.peers.terms import term_sizes

PEER_ULP = 4  # the loosest bound that the peers' vector math libraries state
FLOATING = ("half", "bfloat16", "float", "double")
SUMMING_FAMILIES = ("reduction", "list_reduction", "scan", "pooling", "product", "job")
CHUNK = 1 << 20  # bounds the temporaries


@dataclass(frozen=True)
class Verdict:
    accepted: bool
    text: str


@dataclass(frozen=True)
class Mismatches:
    """The elements whose bits differ, at flat row-major positions."""

    positions: Array
    ours: Array
    theirs: Array


def ulps_apart(found: Mismatches) -> Array:
    ours, theirs = bits_of(found.ours), bits_of(found.theirs)
    # Between opposite signs this is huge, which is right: no tolerance covers a wrong sign.
    return np.asarray(np.maximum(ours, theirs) - np.minimum(ours, theirs))


def add_rounded(left: Array, right: Array) -> Array:
    total = widened(left).astype(np.float32) + widened(right)
    if left.dtype == np.float16:
        return np.asarray(total.astype(np.float16))
    bits = bits_of(total)
    return np.asarray((bits + 0x7FFF + ((bits >> 16) & 1)) >> 16, np.uint16)


def is_rounded_twice(case: Case, found: Mismatches) -> Array:
    values, *operands = case.inputs
    row, *column = np.unravel_index(found.positions, values.shape)
    total = values[(row, *column)]
    for dense in operands:
        cells = dense.reshape(-1, *values.shape[1:], order="A")
        term = cells[(case.row_map.cell_of_row[row], *column)]
        term[case.row_map.is_cut[row]] = 0
        total = add_rounded(total, term)
    return np.asarray(bits_of(total) == bits_of(found.theirs))


def overflows_early(found: Mismatches) -> Array:
    ours, theirs = widened(found.ours), widened(found.theirs)
    return np.asarray((theirs == np.copysign(np.inf, ours)) & (np.abs(ours) >= np.finfo(ours.dtype).max / 2))


def underflows_early(found: Mismatches) -> Array:
    ours = widened(found.ours)
    return np.asarray((widened(found.theirs) == 0) & (np.abs(ours) < np.finfo(ours.dtype).smallest_normal))


def is_of_an_empty_list(case: Case, found: Mismatches) -> Array:
    return np.asarray(case.lengths[found.positions // (case.ours.size // len(case.ours))] == 0)


def is_near(case: Case, sizes: Array, found: Mismatches) -> Array:
    """Relative to the element and to its own terms, as a sum's error does not shrink where they cancel."""
    ours = widened(found.ours).astype(np.float64)
    size = np.maximum(np.abs(ours), sizes[found.positions])
    subnormal = float(np.finfo(widened(found.ours).dtype).smallest_subnormal)
    tolerance = (2**-5 if case.ours.itemsize == 2 else 2**-13) * size + subnormal
    return np.asarray(np.isfinite(ours) & (np.abs(ours - widened(found.theirs)) <= tolerance))


def is_from_a_serial_sum(case: Case, found: Mismatches) -> Array:
    """Adding n positive floats one by one may lose n roundings of the total, which then scales a whole softmax."""
    lengths = case.lengths[case.list_index[found.positions // (case.ours.size // len(case.ours))]]
    ours = widened(found.ours).astype(np.float64)
    tolerance = np.minimum(lengths * 2.0**-24, 2**-5) * (np.abs(ours) if case.op == "jagged_softmax" else 1)
    return np.asarray(np.abs(ours - widened(found.theirs)) <= tolerance)


def explanations(case: Case, peer: str) -> Iterator[tuple[str, Callable[[Mismatches], Array]]]:
    if case.family == "list_reduction":
        yield "its own value for an empty list", lambda found: is_of_an_empty_list(case, found)
    if case.op == "dimuon":
        yield (
            "a few masses at the window's edges",
            lambda found: np.full(found.positions.size, found.positions.size < 5),
        )
    if case.dtype not in FLOATING or case.ours.dtype.kind in "ib":
        return
    if case.family in SUMMING_FAMILIES and case.op.removeprefix("jagged_") not in ("min", "max"):
        yield "sums in another order or width", lambda found: is_near(case, term_sizes(case), found)
    if case.op == "jagged_index_add" and case.ours.itemsize == 2:
        yield "rounds after each addition", lambda found: is_near(case, term_sizes(case), found)
    if case.op in ("jagged_softmax", "jagged_log_softmax"):
        yield "adds a long list one by one", lambda found: is_from_a_serial_sum(case, found)
    yield "other NaN payloads", lambda found: np.isnan(widened(found.ours)) & np.isnan(widened(found.theirs))
    if case.ulp > 0:
        yield f"within {case.ulp + PEER_ULP:g} ULP", lambda found: ulps_apart(found) <= case.ulp + PEER_ULP
    if case.op == "jagged_add_two" and case.ours.itemsize == 2:
        yield "rounds after each addition", lambda found: is_rounded_twice(case, found)
    if peer == "PyTorch" and case.op == "sqrt":
        yield "within 1 ULP", lambda found: ulps_apart(found) <= 1
    if peer == "PyTorch" and case.op in ("sinh", "cosh"):
        yield "overflows early", overflows_early
    if peer == "PyTorch" and case.op == "sigmoid":
        yield "0 for a subnormal result", underflows_early


def compare(case: Case, peer: str, output: Array) -> Verdict:
    shape = case.ours.shape
    if output.dtype != case.ours.dtype or output.shape not in (shape, (*shape, 1)):
        return Verdict(False, f"gives {output.dtype}{list(output.shape)}, not {case.ours.dtype}{list(shape)}")
    ours, theirs = case.ours.ravel(), output.ravel()
    reasons: set[str] = set()
    for start in range(0, ours.size, CHUNK):
        chunk = slice(start, start + CHUNK)
        positions = start + np.flatnonzero(bits_of(ours[chunk]) != bits_of(theirs[chunk]))
        for reason, explains in explanations(case, peer):
            if positions.size == 0:
                break
            explained = explains(Mismatches(positions, ours[positions], theirs[positions]))
            if explained.any():
                reasons.add(reason)
                positions = positions[~explained]
        if positions.size > 0:
            first = positions[0]
            index = [int(i) for i in np.unravel_index(first, shape)]
            their_value, our_value = widened(np.array([theirs[first], ours[first]])).tolist()
            return Verdict(False, f"gives {their_value} at {index}, where Serrate gives {our_value}")
    return Verdict(True, ", ".join(sorted(reasons)) or "same bits")
