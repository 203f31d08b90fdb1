"""Awkward Array's forms, on one column. It runs them on one thread, and none takes an output."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import awkward as ak
import numpy as np

from bench.peers.case import Array, Case
from bench.peers.peer import Form, Peer, Step


def jagged(offsets: Array, values: Array) -> Any:
    return ak.Array(ak.contents.ListOffsetArray(ak.index.Index64(offsets), ak.contents.NumpyArray(values)))


def dimuon(pt: Any, eta: Any, phi: Any, charge: Any) -> Any:
    muons = ak.zip({"pt": pt, "eta": eta, "phi": phi, "charge": charge})[(pt > 20) & (abs(eta) < 2.4)]
    a, b = ak.unzip(ak.combinations(muons, 2))
    opposite = a.charge != b.charge
    mass = np.sqrt(2 * a.pt * b.pt * (np.cosh(a.eta - b.eta) - np.cos(a.phi - b.phi)))
    has_z = ak.any(opposite & (mass > 60) & (mass < 120), axis=1)
    return has_z, ak.sum(ak.num(muons) >= 2), ak.sum(opposite), ak.sum(has_z)


class Awkward(Peer):
    name = "Awkward"
    version = str(ak.__version__)
    has_one_thread = True

    def __init__(self, device: str) -> None:
        if device != "cpu":
            raise RuntimeError("it is timed on CPUs only")

    def forms(self, case: Case) -> Iterator[Form]:
        if not case.offsets or case.family == "jagged" or any(array.ndim > 1 for array in case.inputs):
            return
        op, k, inputs = case.op.removeprefix("jagged_"), case.length, case.inputs
        rows = [jagged(level, np.arange(level[-1])) for level in case.offsets]
        x = jagged(case.offsets[0], inputs[0]) if inputs and op != "broadcast" else rows[0]
        steps: dict[str, tuple[str, Step]] = {
            "broadcast": ("broadcast_arrays", lambda: ak.broadcast_arrays(inputs[0], x)[0]),
            "local_index": ("local_index", partial(ak.local_index, x)),
            "sort": ("sort", partial(ak.sort, x)),
            "argsort": ("argsort", partial(ak.argsort, x)),
            # Slices are views until they are packed.
            "filter": ("a[mask]", lambda: ak.to_packed(x[jagged(case.offsets[0], inputs[1])])),
            "select": ("a[indices]", lambda: ak.to_packed(x[inputs[1]])),
            "window": ("a[:, -k:]", lambda: ak.to_packed(x[:, -k:])),
            "top_k": ("sort, a[:, :k]", lambda: ak.to_packed(ak.sort(x, ascending=False)[:, :k])),
            "concat": ("concatenate", lambda: ak.concatenate([x, jagged(case.offsets[1], inputs[1])], axis=1)),
            "dimuon": ("combinations", lambda: dimuon(*[jagged(case.offsets[0], column) for column in inputs])),
        }
        if case.family == "list_reduction":
            yield Form(
                op,
                partial(getattr(ak, op), x, axis=1, mask_identity=False),
                tidy=lambda found: found.astype(case.ours.dtype),
            )
        elif op == "softmax":
            yield Form(op, partial(ak.softmax, x, axis=-1), tidy=lambda found: found.astype(case.ours.dtype))
        elif op == "pairs":
            yield Form("combinations", partial(ak.combinations, x, 2))
        elif op == "cross":
            yield Form("cartesian", partial(ak.cartesian, rows))
        elif op in steps:
            yield Form(*steps[op])

    def read(self, result: Any) -> Array:
        if isinstance(result, tuple):
            result = result[0]
        columns = [ak.to_numpy(ak.ravel(column)) for column in ak.unzip(result)]
        return np.asarray(np.stack(columns) if len(columns) > 1 else columns[0])
