"""Polars' list expressions, on one column. None takes an output."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from bench.peers.case import Array, Case
from bench.peers.peer import REDUCTIONS, Form, Peer

RENAMED = {"argmin": "arg_min", "argmax": "arg_max"}


def list_column(case: Case, level: int, values: Array) -> pl.Series:
    """Polars takes offsets only through PyArrow, so this groups the rows instead, before the clock starts."""
    lengths = np.diff(case.offsets[level])
    rows = pl.DataFrame({"list": np.repeat(np.arange(len(lengths)), lengths), "x": values})
    filled = rows.group_by("list", maintain_order=True).agg("x")
    every = pl.DataFrame({"list": np.arange(len(lengths))}).join(filled, on="list", how="left", maintain_order="left")
    # Filtering the elements packs them end to end.
    return every["x"].fill_null([]).list.eval(pl.element().filter(pl.element().is_not_null())).rechunk()


def reduction(name: str, case: Case, x: pl.Series) -> Form:
    return Form(f"list.{name}", getattr(x.list, name), tidy=case.in_our_dtype)


def concat(case: Case, x: pl.Series) -> Form:
    other = list_column(case, 1, case.inputs[1])
    return Form("list.concat", lambda: x.list.concat(other))


# Each is given the first input as a column of lists.
OPS: dict[str, Callable[[Case, pl.Series], Form]] = {
    **{f"jagged_{name}": partial(reduction, RENAMED.get(name, name)) for name in REDUCTIONS},
    "jagged_sort": lambda _, x: Form("list.sort", x.list.sort),
    "jagged_window": lambda c, x: Form("list.tail", lambda: x.list.tail(c.length)),
    "jagged_top_k": lambda c, x: Form("list.sort, list.head", lambda: x.list.sort(descending=True).list.head(c.length)),
    "jagged_select": lambda c, x: Form("gather", partial(x.gather, pl.Series(c.inputs[1]))),
    "jagged_concat": concat,
}


class Polars(Peer):
    """Its pool of threads is fixed on import, by POLARS_MAX_THREADS."""

    name = "Polars"
    version = pl.__version__
    ops = OPS
    has_spare_threads = True

    def __init__(self, device: str) -> None:
        if device != "cpu":
            raise RuntimeError("it is timed on CPUs only")
        pl.thread_pool_size()  # starts the pool

    def forms(self, case: Case) -> Iterator[Form]:
        if case.dtype not in ("half", "bfloat16") and case.inputs[0].ndim == 1:
            yield OPS[case.op](case, list_column(case, 0, case.inputs[0]))

    def read(self, result: Any) -> Array:
        if result.dtype == pl.List:
            return np.asarray(result.filter(result.list.len() > 0).explode().to_numpy())
        return np.asarray(result.fill_null(strategy="zero").to_numpy())
