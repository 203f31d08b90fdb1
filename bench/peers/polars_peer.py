"""Polars' list expressions, on one column. None takes an output."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from bench.peers.case import Array, Case
from bench.peers.peer import Form, Peer

RENAMED = {"argmin": "arg_min", "argmax": "arg_max"}


def list_column(case: Case, level: int, values: Array) -> pl.Series:
    """Polars takes offsets only through PyArrow, so this groups the rows instead, before the clock starts."""
    lengths = np.diff(case.offsets[level])
    rows = pl.DataFrame({"list": np.repeat(np.arange(len(lengths)), lengths), "x": values})
    filled = rows.group_by("list", maintain_order=True).agg("x")
    every = pl.DataFrame({"list": np.arange(len(lengths))}).join(filled, on="list", how="left", maintain_order="left")
    # Filtering the elements packs them end to end.
    return every["x"].fill_null([]).list.eval(pl.element().filter(pl.element().is_not_null())).rechunk()


class Polars(Peer):
    """Its pool of threads is fixed on import, by POLARS_MAX_THREADS."""

    name = "Polars"
    version = pl.__version__
    has_spare_threads = True

    def __init__(self, device: str) -> None:
        if device != "cpu":
            raise RuntimeError("it is timed on CPUs only")
        pl.thread_pool_size()  # starts the pool

    def forms(self, case: Case) -> Iterator[Form]:
        op, k = case.op.removeprefix("jagged_"), case.length
        has_op = case.family == "list_reduction" or op in ("sort", "window", "top_k", "select", "concat")
        if not has_op or case.dtype in ("half", "bfloat16") or case.inputs[0].ndim > 1:
            return
        x = list_column(case, 0, case.inputs[0])
        if case.family == "list_reduction":
            name = RENAMED.get(op, op)
            yield Form(f"list.{name}", getattr(x.list, name), tidy=lambda found: found.astype(case.ours.dtype))
        elif op == "sort":
            yield Form("list.sort", x.list.sort)
        elif op == "window":
            yield Form("list.tail", lambda: x.list.tail(k))
        elif op == "top_k":
            yield Form("list.sort, list.head", lambda: x.list.sort(descending=True).list.head(k))
        elif op == "select":
            chosen = pl.Series(case.inputs[1])
            yield Form("gather", lambda: x.gather(chosen))
        else:
            other = list_column(case, 1, case.inputs[1])
            yield Form("list.concat", lambda: x.list.concat(other))

    def read(self, result: Any) -> Array:
        if result.dtype == pl.List:
            return np.asarray(result.filter(result.list.len() > 0).explode().to_numpy())
        return np.asarray(result.fill_null(strategy="zero").to_numpy())
