"""Holds a peer's output against Serrate's. docs/peers.md lists the differences that are accepted here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from bench.peers import terms
from bench.peers.case import Array, Case, bits_of, widened
from bench.peers.peer import REDUCTIONS

PEER_ULP = 4  # the loosest bound that the peers' vector math libraries state
FLOATING = ("half", "bfloat16", "float", "double")
CHUNK = 1 << 20  # bounds the temporaries


@dataclass(frozen=True)
class Verdict:
    accepted: bool
    text: str


@dataclass(frozen=True)
class Mismatches:
    """The elements whose bits differ, at flat row-major positions."""

    case: Case
    positions: Array
    ours: Array
    theirs: Array

    @property
    def rows(self) -> Array:
        return self.positions // (self.case.ours.size // len(self.case.ours))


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


def is_rounded_twice(found: Mismatches) -> Array:
    case = found.case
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


def is_near(squares: Callable[..., Array], found: Mismatches) -> Array:
    """Relative to the element and to its own terms, as a sum's error does not shrink where they cancel."""
    ours = widened(found.ours).astype(np.float64)
    size = np.maximum(np.abs(ours), terms.term_sizes(squares, found.case)[found.positions])
    subnormal = float(np.finfo(widened(found.ours).dtype).smallest_subnormal)
    tolerance = (2**-5 if found.ours.itemsize == 2 else 2**-13) * size + subnormal
    return np.asarray(np.isfinite(ours) & (np.abs(ours - widened(found.theirs)) <= tolerance))


def is_from_a_serial_sum(found: Mismatches, is_relative: bool) -> Array:
    """Adding n positive floats one by one may lose n roundings of the total, which then scales a whole softmax."""
    lengths = found.case.lengths[found.case.list_index[found.rows]]
    ours = widened(found.ours).astype(np.float64)
    tolerance = np.minimum(lengths * 2.0**-24, 2**-5) * (np.abs(ours) if is_relative else 1)
    return np.asarray(np.abs(ours - widened(found.theirs)) <= tolerance)


@dataclass(frozen=True)
class Excuse:
    reason: str
    explains: Callable[[Mismatches], Array]
    peer: str | None = None  # if only one has it
    itemsize: int | None = None  # of the only outputs that it is for


EMPTY_LIST = Excuse("its own value for an empty list", lambda found: found.case.lengths[found.rows] == 0)
NAN_PAYLOADS = Excuse(
    "other NaN payloads", lambda found: np.isnan(widened(found.ours)) & np.isnan(widened(found.theirs))
)
FOR_ANY_DTYPE = {
    **{f"jagged_{name}": EMPTY_LIST for name in REDUCTIONS},
    "dimuon": Excuse("a few masses at the window's edges", lambda found: np.full(found.ours.size, found.ours.size < 5)),
}
FOR_FLOATS = {
    "jagged_softmax": Excuse("adds a long list one by one", partial(is_from_a_serial_sum, is_relative=True)),
    "jagged_log_softmax": Excuse("adds a long list one by one", partial(is_from_a_serial_sum, is_relative=False)),
    "jagged_index_add": Excuse("rounds after each addition", partial(is_near, terms.index_add), itemsize=2),
    "jagged_add_two": Excuse("rounds after each addition", is_rounded_twice, itemsize=2),
    "sqrt": Excuse("within 1 ULP", lambda found: ulps_apart(found) <= 1, peer="PyTorch"),
    "sinh": Excuse("overflows early", overflows_early, peer="PyTorch"),
    "cosh": Excuse("overflows early", overflows_early, peer="PyTorch"),
    "sigmoid": Excuse("0 for a subnormal result", underflows_early, peer="PyTorch"),
}


def excuses(case: Case, peer: str) -> Iterator[Excuse]:
    if excuse := FOR_ANY_DTYPE.get(case.op):
        yield excuse
    if case.dtype not in FLOATING or case.ours.dtype.kind in "ib":
        return
    if squares := terms.SQUARES.get(case.op):
        yield Excuse("sums in another order or width", partial(is_near, squares))
    yield NAN_PAYLOADS
    if case.ulp > 0:
        yield Excuse(f"within {case.ulp + PEER_ULP:g} ULP", lambda found: ulps_apart(found) <= case.ulp + PEER_ULP)
    excuse = FOR_FLOATS.get(case.op)
    if excuse and excuse.peer in (None, peer) and excuse.itemsize in (None, case.ours.itemsize):
        yield excuse


def compare(case: Case, peer: str, output: Array) -> Verdict:
    shape = case.ours.shape
    if output.dtype != case.ours.dtype or output.shape not in (shape, (*shape, 1)):
        return Verdict(False, f"gives {output.dtype}{list(output.shape)}, not {case.ours.dtype}{list(shape)}")
    ours, theirs = case.ours.ravel(), output.ravel()
    reasons: set[str] = set()
    for start in range(0, ours.size, CHUNK):
        chunk = slice(start, start + CHUNK)
        positions = start + np.flatnonzero(bits_of(ours[chunk]) != bits_of(theirs[chunk]))
        for excuse in excuses(case, peer):
            if positions.size == 0:
                break
            explained = excuse.explains(Mismatches(case, positions, ours[positions], theirs[positions]))
            if explained.any():
                reasons.add(excuse.reason)
                positions = positions[~explained]
        if positions.size > 0:
            first = positions[0]
            index = [int(i) for i in np.unravel_index(first, shape)]
            their_value, our_value = widened(np.array([theirs[first], ours[first]])).tolist()
            return Verdict(False, f"gives {their_value} at {index}, where Serrate gives {our_value}")
    return Verdict(True, ", ".join(sorted(reasons)) or "same bits")
