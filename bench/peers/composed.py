"""Jagged ops composed of a dense library's calls, with all that depends on the offsets alone precomputed."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

from bench.peers.case import Array, Case, allocate, allocate_like
from bench.peers.peer import JAGGED_ARITHMETIC, Form, Ops, Peer, Step, in_turn
from bench.peers.rows import stretches

MOST_SLICES = 50_000  # beyond this, a call per list is hopeless and slow to set up


class DenseLibrary(Peer):
    """The calls to compose. Each dict holds equivalent ones by name. Rows and masks are given as NumPy arrays."""

    @abstractmethod
    def adopt(self, array: Array) -> Any: ...

    @abstractmethod
    def cells(self, dense: Any, depth: int) -> Any:
        """A view of `dense` with its list axes merged."""

    @abstractmethod
    def gathers(self, source: Any, rows: Array, target: Any) -> dict[str, Step]: ...

    @abstractmethod
    def scatters(self, source: Any, rows: Array, target: Any) -> dict[str, Step]: ...

    @abstractmethod
    def row_fills(self, target: Any, chosen: Array, value: float) -> dict[str, Step]: ...

    @abstractmethod
    def fill(self, targets: list[Any], value: float) -> Step: ...

    @abstractmethod
    def copy(self, sources: list[Any], targets: list[Any]) -> Step: ...

    @abstractmethod
    def binary(self, op: str, left: Any, right: Any, out: Any) -> Step: ...


def to_dense(library: DenseLibrary, case: Case, values: Any) -> Iterator[Form]:
    rows, pad, out = case.row_map, case.scalar, library.adopt(case.out)
    cells = library.cells(out, len(case.offsets))
    if rows.run_count <= MOST_SLICES:
        copy = library.copy([values[row] for row, _ in rows.runs], [cells[cell] for _, cell in rows.runs])
        fill = library.fill([cells[gap] for gap in stretches(rows.is_padding)], pad)
        yield Form("slice per list", in_turn(copy, fill), out, per_list=True)

    def scratch(count: int) -> Any:
        return library.adopt(allocate((count, *values.shape[1:]), case.out.dtype))

    kept, select_kept = values, []
    if rows.has_cut_rows:
        kept = scratch(len(rows.kept_rows))
        select_kept = [next(iter(library.gathers(values, rows.kept_rows, kept).values()))]
    padding_fills = library.row_fills(cells, rows.is_padding, pad)
    for scatter_name, scatter in library.scatters(kept, rows.kept_cells, cells).items():
        for fill_name, fill in [("fill", library.fill([cells], pad)), next(iter(padding_fills.items()))]:
            yield Form(f"{fill_name}, {scatter_name}", in_turn(*select_kept, fill, scatter), out)

    staged = scratch(len(values) + 1)
    library.fill([staged], pad)()
    stage = library.copy([values], [staged[:-1]])
    for name, gather in library.gathers(staged, rows.row_of_cell(len(values)), cells).items():
        yield Form(f"append a pad row, {name}", in_turn(stage, gather), out)
    if len(values) > 0:
        gather_name, gather = next(iter(library.gathers(values, rows.row_of_cell(0), cells).items()))
        for fill_name, fill in padding_fills.items():
            yield Form(f"{gather_name}, {fill_name}", in_turn(gather, fill), out)


def row_gathers(library: DenseLibrary, case: Case, cells: Any, target: Any) -> dict[str, Step]:
    rows = case.row_map
    gathers = library.gathers(cells, rows.cell_of_row, target)
    if not rows.has_cut_rows:
        return gathers
    return {
        f"{gather_name}, {fill_name}": in_turn(gather, fill)
        for gather_name, gather in gathers.items()
        for fill_name, fill in library.row_fills(target, rows.is_cut, 0).items()
    }


def from_dense(library: DenseLibrary, case: Case, dense: Any) -> Iterator[Form]:
    rows, cells, out = case.row_map, library.cells(dense, len(case.offsets)), library.adopt(case.out)
    for name, gather in row_gathers(library, case, cells, out).items():
        yield Form(name, gather, out)
    if rows.run_count <= MOST_SLICES:
        copy = library.copy([cells[cell] for _, cell in rows.runs], [out[row] for row, _ in rows.runs])
        fill = library.fill([out[cut] for cut in stretches(rows.is_cut)], 0)
        yield Form("slice per list", in_turn(copy, fill), out, per_list=True)


def arithmetic(library: DenseLibrary, case: Case, values: Any, *dense: Any) -> Iterator[Form]:
    rows, op, out = case.row_map, JAGGED_ARITHMETIC[case.op], library.adopt(case.out)
    operands = [library.cells(operand, len(case.offsets)) for operand in dense]
    lefts = [values, out][: len(operands)]
    gathered = [out] + [library.adopt(allocate_like(case.out)) for _ in operands[1:]]
    steps: dict[str, list[Step]] = {}
    for left, cells, right in zip(lefts, operands, gathered, strict=True):
        for name, gather in row_gathers(library, case, cells, right).items():
            steps.setdefault(name, []).extend([gather, library.binary(op, left, right, out)])
    for name, sequence in steps.items():
        yield Form(f"{name}, {op}", in_turn(*sequence), out)

    if rows.run_count <= MOST_SLICES:
        zero = library.adopt(np.zeros(1, case.out.dtype))
        sequence = [
            library.binary(op, left[row], cells[cell], out[row])
            for row, cell in rows.runs
            for left, cells in zip(lefts, operands, strict=True)
        ]
        sequence += [library.binary(op, values[cut], zero, out[cut]) for cut in stretches(rows.is_cut)]
        yield Form(f"{op} per list", in_turn(*sequence), out, per_list=True)


# Each is given the library first.
OPS: Ops = {"jagged_to_dense": to_dense, "dense_to_jagged": from_dense, **dict.fromkeys(JAGGED_ARITHMETIC, arithmetic)}
