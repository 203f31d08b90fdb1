"""The per-list ops in plain PyTorch. What depends on the offsets alone is precomputed, unless the op is just that."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import torch
from torch import Tensor
from torch.nn import functional

from bench.peers.case import Array, Case
from bench.peers.peer import Form, Ops
from bench.peers.terms import ATTENDED_ROWS

MOST_PADDING = 8  # padded forms that would take more times the rows are hopeless
MOST_LOOPED_LISTS = 5000


@dataclass(frozen=True)
class Fold:
    name: str  # as segment_reduce and embedding_bag know it
    dense: Callable[..., Tensor]
    scatter: str  # as scatter_reduce_ knows it
    identity: float | None
    has_segments: bool = False
    has_bags: bool = False


MIN = Fold("min", torch.amin, "amin", torch.inf, has_segments=True)
bag = partial(functional.embedding_bag, mode="sum", include_last_offset=True)


def runs(starts: Tensor, lengths: Tensor) -> Tensor:
    """The rows of new lists that start at these old rows."""
    ends = lengths.cumsum(0)
    shifts = torch.repeat_interleave(starts - (ends - lengths), lengths)
    return shifts.add_(torch.arange(len(shifts), device=shifts.device))


def per_element(of_rows: Tensor, shape: tuple[int, ...], axis: int = 0) -> Tensor:
    """A 1-D index or mask, broadcast along the other axes."""
    others = [1] * len(shape)
    others[axis] = len(of_rows)
    return of_rows.view(others).expand(shape)


def columns(x: Tensor) -> Tensor:
    return x.view(len(x), -1)


class Tensors:
    """A case's output and lists on the device, and the steps that the per-list forms share."""

    def __init__(self, case: Case, adopt: Callable[[Array], Tensor]) -> None:
        self.case, self.adopt, self.out = case, adopt, adopt(case.out)
        self.levels = [adopt(level) for level in case.offsets]
        if case.offsets:
            self.offsets, self.lengths, self.list_index = self.levels[0], adopt(case.lengths), adopt(case.list_index)
            self.starts, self.longest = self.offsets[:-1], int(case.lengths.max(initial=0))
            self.may_pad = len(self.lengths) * self.longest <= MOST_PADDING * len(self.list_index)

    def with_columns(self, arrays: list[Array]) -> list[Tensor]:
        """The padding kernels want a column axis even for 1-D values."""
        has_columns = self.case.dense.ndim > len(self.levels) + 1
        return [self.adopt(array if has_columns else array.reshape(*array.shape, 1)) for array in arrays]

    @cached_property
    def is_row(self) -> Tensor:
        return torch.arange(self.longest, device=self.lengths.device) < self.lengths[:, None]

    @cached_property
    def cells(self) -> Tensor:
        return self.is_row.view(-1).nonzero()[:, 0]

    def padded(self, x: Tensor, pad: float) -> Tensor:
        dense: Tensor = torch.ops.aten._jagged_to_padded_dense_forward(columns(x), [self.offsets], [self.longest], pad)
        return dense.view(-1, self.longest, *x.shape[1:])

    def unpadded(self, dense: Tensor) -> Tensor:
        return dense.flatten(0, 1).index_select(0, self.cells)

    def spread(self, per_list: Tensor) -> Tensor:
        return per_list.index_select(0, self.list_index)

    def segments(self, values: Tensor, op: str) -> Tensor:
        return torch.segment_reduce(values, op, offsets=self.offsets, unsafe=True)

    def scattered(self, x: Tensor, fold: Fold) -> Tensor:
        index = per_element(self.list_index, x.shape)
        start = x.new_full((len(self.lengths), *x.shape[1:]), 0 if fold.identity is None else fold.identity)
        return start.scatter_reduce_(0, index, x, fold.scatter, include_self=fold.identity is not None)

    def bagged(self, x: Tensor, op: str, weights: Tensor | None = None) -> Tensor:
        return bag(self.all_rows, columns(x), self.offsets, mode=op, per_sample_weights=weights).view(-1, *x.shape[1:])

    @cached_property
    def all_rows(self) -> Tensor:
        return torch.arange(len(self.list_index), device=self.offsets.device)

    def per_list(self, name: str, step: Callable[[int, slice], Callable[[], object]]) -> Iterator[Form]:
        ends = self.offsets.tolist()
        if len(ends) <= MOST_LOOPED_LISTS:
            steps = [step(i, slice(ends[i], ends[i + 1])) for i in range(len(ends) - 1)]
            yield Form(f"{name} per list", lambda: [call() for call in steps], self.out, per_list=True)

    def by_lists(self, call: Callable[..., Tensor]) -> Iterator[Form]:
        """`call` is given a way to fold each list."""
        yield Form("segment_reduce", partial(call, self.segments))
        yield Form("embedding_bag", partial(call, self.bagged))

    def rows_of(self, chosen: Tensor) -> Tensor:
        return runs(self.starts[chosen], self.lengths[chosen])


def dense_reductions(fold: Fold, t: Tensors, x: Tensor) -> Iterator[Form]:
    if (pad := fold.identity) is None:
        return
    if t.may_pad:
        yield Form(f"pad, {fold.name}", lambda: fold.dense(t.padded(x, pad), 1))
    if t.case.lengths.min() > 0:
        yield from t.per_list(fold.name, lambda i, rows: partial(fold.dense, x[rows], 0, out=t.out[i]))


def reduction(fold: Fold, t: Tensors, x: Tensor) -> Iterator[Form]:
    if fold.has_segments:
        yield Form("segment_reduce", partial(t.segments, x, fold.name))
    if fold.has_bags:
        yield Form("embedding_bag", partial(t.bagged, x, fold.name))
    yield Form("scatter_reduce_", partial(t.scattered, x, fold))
    yield from dense_reductions(fold, t, x)


def arg_reduction(fold: Fold, t: Tensors, x: Tensor) -> Iterator[Form]:
    positions = runs(torch.zeros_like(t.lengths), t.lengths).view(-1, *[1] * (x.dim() - 1)).float()

    def first_extreme() -> Tensor:
        is_extreme = x == t.spread(t.scattered(x, fold))
        return t.scattered(positions.where(is_extreme, torch.inf), MIN).long()

    yield Form("scatter_reduce_ twice", first_extreme)
    yield from dense_reductions(fold, t, x)


def dense_scans(name: str, pad: float, t: Tensors, x: Tensor) -> Iterator[Form]:
    scan = getattr(torch, name)
    if t.may_pad:
        yield Form(f"pad, {name}, unpad", lambda: t.unpadded(scan(t.padded(x, pad), 1, dtype=x.dtype)))
    yield from t.per_list(name, lambda _, rows: partial(scan, x[rows], 0, out=t.out[rows]))


def cumsum(t: Tensors, x: Tensor) -> Iterator[Form]:
    def running_sums() -> Tensor:
        sums = x.new_zeros((len(x) + 1, *x.shape[1:]), dtype=torch.float64)
        torch.cumsum(x, 0, dtype=torch.float64, out=sums[1:])
        return sums[1:].sub_(t.spread(sums.index_select(0, t.offsets[:-1]))).to(x.dtype)

    yield from dense_scans("cumsum", 0, t, x)
    yield Form("one cumsum in double, less each list's start", running_sums)


def softmax(t: Tensors, x: Tensor, logarithm: bool = False) -> Iterator[Form]:
    def call(fold: Callable[[Tensor, str], Tensor]) -> Tensor:
        shifted = x - t.spread(fold(x, "max"))
        if logarithm:
            return shifted.sub_(t.spread(fold(shifted.exp(), "sum").log_()))
        return shifted.div_(t.spread(fold(shifted.exp_(), "sum")))

    yield from dense_scans("log_softmax" if logarithm else "softmax", -torch.inf, t, x)
    yield from t.by_lists(call)


def dot(t: Tensors, x: Tensor, vectors: Tensor) -> Iterator[Form]:
    yield Form("index_select, vecdot", lambda: torch.linalg.vecdot(x, t.spread(vectors)))
    yield Form("pad, bmm, unpad", lambda: t.unpadded(t.padded(x, 0).bmm(vectors[:, :, None])))
    yield from t.per_list("mv", lambda i, rows: partial(torch.mv, x[rows], vectors[i], out=t.out[rows]))


def dense_bmm(t: Tensors, x: Tensor, matrices: Tensor) -> Iterator[Form]:
    yield Form("pad, bmm, unpad", lambda: t.unpadded(t.padded(x, 0).bmm(matrices)))
    yield from t.per_list("mm", lambda i, rows: partial(torch.mm, x[rows], matrices[i], out=t.out[rows]))


def jagged_bmm(t: Tensors, x: Tensor, y: Tensor) -> Iterator[Form]:
    yield Form("pad, bmm", lambda: torch.bmm(t.padded(x, 0).mT, t.padded(y, 0), out=t.out), t.out)
    yield from t.per_list("mm", lambda i, rows: partial(torch.mm, x[rows].T, y[rows], out=t.out[i]))


def take(t: Tensors, x: Tensor, positions: Tensor) -> Tensor:
    taken = x.index_select(0, (t.starts + positions).clamp_(min=0))
    return taken.masked_fill_(positions.view(-1, *[1] * (x.dim() - 1)) < 0, 0)


def sort(part: int, t: Tensors, x: Tensor) -> Tensor:
    return t.unpadded(t.padded(x, torch.inf).sort(stable=True)[part])


def filtered(t: Tensors, x: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    rows = mask.nonzero()[:, 0]
    return x.index_select(0, rows), torch.searchsorted(rows, t.offsets)


def tails(t: Tensors, x: Tensor, _start: Tensor) -> Tensor:
    k = t.case.length
    return x.index_select(0, runs(t.offsets[1:] - t.lengths.clamp(max=k), t.lengths.clamp(max=k)))


def largest(t: Tensors, x: Tensor) -> Tensor:
    k = t.case.length
    return t.padded(x, -torch.inf).topk(min(k, t.longest)).values[t.is_row[:, :k]]


def join(t: Tensors, x: Tensor, y: Tensor) -> None:
    others, firsts = t.levels[1].diff(), t.starts + t.levels[1][:-1]
    t.out.index_copy_(0, runs(firsts, t.lengths), x).index_copy_(0, runs(firsts + t.lengths, others), y)


def newest(t: Tensors, ids: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The ids that attention looks at, with their users, lengths and offsets."""
    lengths = t.lengths.clamp(max=ATTENDED_ROWS)
    kept = ids.index_select(0, runs(t.offsets[1:] - lengths, lengths))
    return kept, torch.repeat_interleave(lengths), lengths, functional.pad(lengths.cumsum(0), (1, 0))


def attention(t: Tensors, table: Tensor, ids: Tensor, queries: Tensor) -> Iterator[Form]:
    def attend(score: Callable[[Tensor, Tensor, Tensor], Tensor]) -> Tensor:
        kept, users, lengths, offsets = newest(t, ids)
        scores = score(table.index_select(0, kept), users, lengths).float()
        scores.sub_(torch.segment_reduce(scores, "max", offsets=offsets, unsafe=True)[users]).exp_()
        weights = scores.div_(torch.segment_reduce(scores, "sum", offsets=offsets, unsafe=True)[users])
        return bag(kept, table, offsets, per_sample_weights=weights.to(table.dtype))

    def by_rows(rows: Tensor, users: Tensor, _: Tensor) -> Tensor:
        return rows.mul_(queries.index_select(0, users)).sum(1)

    def by_lists(rows: Tensor, _: Tensor, lengths: Tensor) -> Tensor:
        return torch.cat([part @ query for part, query in zip(rows.split(lengths.tolist()), queries, strict=True)])

    yield Form("mul, sum, segment_reduce, embedding_bag", partial(attend, by_rows))
    yield Form("mv per list, segment_reduce, embedding_bag", partial(attend, by_lists))


def one(name: str, call: Callable[..., object]) -> Callable[..., list[Form]]:
    """An op with a single form, which prepares nothing and allocates its output."""
    return lambda *given: [Form(name, partial(call, *given))]


OPS: Ops = {
    "jagged_sum": partial(reduction, Fold("sum", torch.sum, "sum", 0, has_segments=True, has_bags=True)),
    "jagged_mean": partial(reduction, Fold("mean", torch.mean, "mean", None, has_segments=True, has_bags=True)),
    "jagged_min": partial(reduction, MIN),
    "jagged_max": partial(reduction, Fold("max", torch.amax, "amax", -torch.inf, has_segments=True, has_bags=True)),
    "jagged_any": partial(reduction, Fold("any", torch.any, "amax", False)),
    "jagged_all": partial(reduction, Fold("all", torch.all, "amin", True)),
    "jagged_argmin": partial(arg_reduction, Fold("argmin", torch.argmin, "amin", torch.inf)),
    "jagged_argmax": partial(arg_reduction, Fold("argmax", torch.argmax, "amax", -torch.inf)),
    "jagged_cumsum": cumsum,
    "jagged_softmax": softmax,
    "jagged_log_softmax": partial(softmax, logarithm=True),
    "jagged_softmax_backward": lambda t, y, g: t.by_lists(lambda fold: (g - t.spread(fold(y * g, "sum"))).mul_(y)),
    "jagged_pool": one("embedding_bag", lambda t, x, weights: t.bagged(x, "sum", weights)),
    "embedding_bag": one("embedding_bag", lambda t, table, ids: bag(ids, table, t.offsets)),
    "embedding_dot": one("index_select, mul_, sum", lambda t, x, i, v: x.index_select(0, i).mul_(t.spread(v)).sum(1)),
    "jagged_dot": dot,
    "jagged_dense_bmm": dense_bmm,
    "jagged_jagged_bmm": jagged_bmm,
    "jagged_sort": one("pad, sort, unpad", partial(sort, 0)),
    "jagged_argsort": one("pad, sort, unpad", partial(sort, 1)),
    "jagged_broadcast": lambda t, x: [
        Form("index_select(out=)", partial(torch.index_select, x, 0, t.list_index, out=t.out), t.out)
    ],
    "jagged_list_index": lambda t: [
        Form("repeat_interleave", partial(torch.repeat_interleave, t.lengths, output_size=len(t.list_index)))
    ],
    "jagged_local_index": lambda t: [Form("repeat_interleave", partial(runs, torch.zeros_like(t.lengths), t.lengths))],
    "jagged_take": one("index_select, masked_fill_", take),
    "jagged_filter": one("nonzero, index_select, searchsorted", filtered),
    "jagged_select": one("repeat_interleave, index_select", lambda t, x, i: x.index_select(0, t.rows_of(i))),
    "jagged_index_add": lambda t, x, i: [
        Form("repeat_interleave, index_add_", lambda: t.out.index_add_(0, t.rows_of(i), x), t.out)
    ],
    "jagged_window": one("repeat_interleave, index_select", tails),
    "jagged_top_k": one("pad, topk, unpad", largest),
    "jagged_concat": lambda t, x, y: [Form("repeat_interleave, index_copy_", partial(join, t, x, y), t.out)],
    "attention": attention,
}
