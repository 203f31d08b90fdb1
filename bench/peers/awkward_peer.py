"""Awkward Array's forms, on one column. It runs them on one thread, and none takes an output."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import awkward as ak
import numpy as np

from bench.peers.case import Array, Case
from bench.peers.peer import REDUCTIONS, Form, Peer


def jagged(offsets: Array, values: Array) -> Any:
    return ak.Array(ak.contents.ListOffsetArray(ak.index.Index64(offsets), ak.contents.NumpyArray(values)))


def values(case: Case) -> Any:
    return jagged(case.offsets[0], case.inputs[0])


def rows(case: Case, level: int = 0) -> Any:
    return jagged(case.offsets[level], np.arange(case.offsets[level][-1]))


def dimuon(case: Case, _: Any) -> Any:
    pt, eta, phi, charge = [jagged(case.offsets[0], column) for column in case.inputs]
    muons = ak.zip({"pt": pt, "eta": eta, "phi": phi, "charge": charge})[(pt > 20) & (abs(eta) < 2.4)]
    a, b = ak.unzip(ak.combinations(muons, 2))
    opposite = a.charge != b.charge
    mass = np.sqrt(2 * a.pt * b.pt * (np.cosh(a.eta - b.eta) - np.cos(a.phi - b.phi)))
    has_z = ak.any(opposite & (mass > 60) & (mass < 120), axis=1)
    return has_z, ak.sum(ak.num(muons) >= 2), ak.sum(opposite), ak.sum(has_z)


@dataclass(frozen=True)
class Call:
    name: str
    run: Callable[[Case, Any], Any]  # on the clock, and given what `prepare` gave
    prepare: Callable[[Case], Any] = values
    has_own_dtype: bool = False


def reduction(name: str) -> Call:
    fold = getattr(ak, name)
    return Call(name, lambda _, x: fold(x, axis=1, mask_identity=False), has_own_dtype=True)


OPS = {
    **{f"jagged_{name}": reduction(name) for name in REDUCTIONS},
    "jagged_softmax": Call("softmax", lambda _, x: ak.softmax(x, axis=-1), has_own_dtype=True),
    "jagged_broadcast": Call("broadcast_arrays", lambda c, x: ak.broadcast_arrays(c.inputs[0], x)[0], rows),
    "jagged_local_index": Call("local_index", lambda _, x: ak.local_index(x), rows),
    "jagged_sort": Call("sort", lambda _, x: ak.sort(x)),
    "jagged_argsort": Call("argsort", lambda _, x: ak.argsort(x)),
    # Slices are views until they are packed.
    "jagged_filter": Call("a[mask]", lambda c, x: ak.to_packed(x[jagged(c.offsets[0], c.inputs[1])])),
    "jagged_select": Call("a[indices]", lambda c, x: ak.to_packed(x[c.inputs[1]])),
    "jagged_window": Call("a[:, -k:]", lambda c, x: ak.to_packed(x[:, -c.length :])),
    "jagged_top_k": Call("sort, a[:, :k]", lambda c, x: ak.to_packed(ak.sort(x, ascending=False)[:, : c.length])),
    "jagged_concat": Call("concatenate", lambda c, x: ak.concatenate([x, jagged(c.offsets[1], c.inputs[1])], axis=1)),
    "jagged_pairs": Call("combinations", lambda _, x: ak.combinations(x, 2), rows),
    "jagged_cross": Call("cartesian", lambda _, both: ak.cartesian(both), lambda c: [rows(c, 0), rows(c, 1)]),
    "dimuon": Call("combinations", dimuon),
}


class Awkward(Peer):
    name = "Awkward"
    version = str(ak.__version__)
    ops = OPS
    has_one_thread = True

    def __init__(self, device: str) -> None:
        if device != "cpu":
            raise RuntimeError("it is timed on CPUs only")

    def forms(self, case: Case) -> Iterator[Form]:
        if all(array.ndim <= 1 for array in case.inputs):
            call = OPS[case.op]
            tidy = case.in_our_dtype if call.has_own_dtype else np.asarray
            yield Form(call.name, partial(call.run, case, call.prepare(case)), tidy=tidy)

    def read(self, result: Any) -> Array:
        if isinstance(result, tuple):
            result = result[0]
        columns = [ak.to_numpy(ak.ravel(column)) for column in ak.unzip(result)]
        return np.asarray(np.stack(columns) if len(columns) > 1 else columns[0])
