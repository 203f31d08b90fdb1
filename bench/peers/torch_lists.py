"""The per-list ops in plain PyTorch. What depends on the offsets alone is precomputed, unless the op is just that."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

import torch
from torch import Tensor
from torch.nn import functional

from bench.peers.case import Array, Case
from bench.peers.peer import Form

MOST_PADDING = 8  # padded forms that would take more times the rows are hopeless
MOST_LOOPED_LISTS = 5000
IDENTITIES = {"sum": 0, "min": torch.inf, "max": -torch.inf, "any": False, "all": True}


def runs(starts: Tensor, lengths: Tensor) -> Tensor:
    """The rows of new lists that start at these old rows."""
    ends = lengths.cumsum(0)
    shifts = torch.repeat_interleave(starts - (ends - lengths), lengths)
    return shifts.add_(torch.arange(len(shifts), device=shifts.device))


class Lists:
    def __init__(self, case: Case, adopt: Callable[[Array], Tensor]) -> None:
        self.case, self.op = case, case.op.removeprefix("jagged_")
        self.inputs, self.out = [adopt(array) for array in case.inputs], adopt(case.out)
        self.levels = [adopt(level) for level in case.offsets]
        self.offsets, self.lengths, self.list_index = self.levels[0], adopt(case.lengths), adopt(case.list_index)
        self.longest = int(case.lengths.max())
        self.may_pad = len(self.lengths) * self.longest <= MOST_PADDING * len(self.list_index)

    def forms(self) -> Iterator[Form]:
        families = {
            "list_reduction": self.reductions,
            "scan": self.scans,
            "pooling": self.pooling,
            "product": self.products,
            "sort": self.sorts,
            "plan": self.plans,
            "job": self.jobs,
        }
        return families.get(self.case.family, self.elements)()

    @cached_property
    def is_row(self) -> Tensor:
        return torch.arange(self.longest, device=self.lengths.device) < self.lengths[:, None]

    @cached_property
    def cells(self) -> Tensor:
        return self.is_row.view(-1).nonzero()[:, 0]

    def padded(self, values: Tensor, pad: float) -> Tensor:
        columns = values.view(len(values), -1)
        dense: Tensor = torch.ops.aten._jagged_to_padded_dense_forward(columns, [self.offsets], [self.longest], pad)
        return dense.view(-1, self.longest, *values.shape[1:])

    def unpadded(self, dense: Tensor) -> Tensor:
        return dense.flatten(0, 1).index_select(0, self.cells)

    def spread(self, per_list: Tensor) -> Tensor:
        return per_list.index_select(0, self.list_index)

    def segments(self, values: Tensor, op: str) -> Tensor:
        return torch.segment_reduce(values, op, offsets=self.offsets, unsafe=True)

    def scattered(self, values: Tensor, op: str) -> Tensor:
        index = self.list_index.view(-1, *[1] * (values.dim() - 1)).expand(values.shape)
        name = {"min": "amin", "max": "amax", "any": "amax", "all": "amin"}.get(op, op)
        start = values.new_full((len(self.lengths), *values.shape[1:]), IDENTITIES.get(op, 0))
        return start.scatter_reduce_(0, index, values, name, include_self=op != "mean")

    def bagged(self, values: Tensor, op: str, weights: Tensor | None = None) -> Tensor:
        rows = values.view(len(values), -1)
        pooled = functional.embedding_bag(
            self.all_rows, rows, self.offsets, mode=op, per_sample_weights=weights, include_last_offset=True
        )
        return pooled.view(-1, *values.shape[1:])

    @cached_property
    def all_rows(self) -> Tensor:
        return torch.arange(len(self.list_index), device=self.offsets.device)

    def per_list(self, name: str, step: Callable[[int, slice], Callable[[], object]]) -> Iterator[Form]:
        ends = self.offsets.tolist()
        if len(ends) <= MOST_LOOPED_LISTS:
            steps = [step(i, slice(ends[i], ends[i + 1])) for i in range(len(ends) - 1)]
            yield Form(f"{name} per list", lambda: [call() for call in steps], self.out, per_list=True)

    def reductions(self) -> Iterator[Form]:
        x, op = self.inputs[0], self.op
        if op in ("sum", "mean", "min", "max"):
            yield Form("segment_reduce", partial(self.segments, x, op))
        if op in ("sum", "mean", "max"):
            yield Form("embedding_bag", partial(self.bagged, x, op))
        if not op.startswith("arg"):
            yield Form("scatter_reduce_", partial(self.scattered, x, op))
        else:
            positions = runs(torch.zeros_like(self.lengths), self.lengths).view(-1, *[1] * (x.dim() - 1)).float()

            def first_extreme() -> Tensor:
                is_extreme = x == self.spread(self.scattered(x, op.removeprefix("arg")))
                return self.scattered(positions.where(is_extreme, torch.inf), "min").long()

            yield Form("scatter_reduce_ twice", first_extreme)
        if op != "mean":
            fold, pad = getattr(torch, {"min": "amin", "max": "amax"}.get(op, op)), IDENTITIES[op.removeprefix("arg")]
            if self.may_pad:
                yield Form(f"pad, {op}", lambda: fold(self.padded(x, pad), 1))
            if self.case.lengths.min() > 0:
                yield from self.per_list(op, lambda i, rows: partial(fold, x[rows], 0, out=self.out[i]))

    def scans(self) -> Iterator[Form]:
        x, op = self.inputs[0], self.op
        if op == "softmax_backward":
            gradient = self.inputs[1]
            for name, fold in (("segment_reduce", self.segments), ("embedding_bag", self.bagged)):
                yield Form(
                    name, partial(lambda fold: (gradient - self.spread(fold(x * gradient, "sum"))).mul_(x), fold)
                )
            return
        scan = getattr(torch, op)
        if self.may_pad:
            yield Form(
                f"pad, {op}, unpad",
                lambda: self.unpadded(scan(self.padded(x, 0 if op == "cumsum" else -torch.inf), 1, dtype=x.dtype)),
            )
        yield from self.per_list(op, lambda _, rows: partial(scan, x[rows], 0, out=self.out[rows]))
        if op == "cumsum":
            yield Form("one cumsum in double, less each list's start", partial(self.running_sums, x))
        else:
            for name, fold in (("segment_reduce", self.segments), ("embedding_bag", self.bagged)):
                yield Form(name, partial(self.softmax, x, fold, op == "log_softmax"))

    def running_sums(self, x: Tensor) -> Tensor:
        sums = x.new_zeros((len(x) + 1, *x.shape[1:]), dtype=torch.float64)
        torch.cumsum(x, 0, dtype=torch.float64, out=sums[1:])
        return sums[1:].sub_(self.spread(sums.index_select(0, self.offsets[:-1]))).to(x.dtype)

    def softmax(self, x: Tensor, fold: Callable[[Tensor, str], Tensor], logarithm: bool = False) -> Tensor:
        shifted = x - self.spread(fold(x, "max"))
        if logarithm:
            return shifted.sub_(self.spread(fold(shifted.exp(), "sum").log_()))
        return shifted.div_(self.spread(fold(shifted.exp_(), "sum")))

    def pooling(self) -> Iterator[Form]:
        x, other = self.inputs
        if self.op == "pool":
            yield Form("embedding_bag", partial(self.bagged, x, "sum", other))
        else:
            yield Form(
                "embedding_bag",
                partial(functional.embedding_bag, other, x, self.offsets, mode="sum", include_last_offset=True),
            )

    def products(self) -> Iterator[Form]:
        x, other, out = self.inputs[0], self.inputs[-1], self.out
        if self.op == "embedding_dot":
            yield Form(
                "index_select, mul_, sum", lambda: x.index_select(0, self.inputs[1]).mul_(self.spread(other)).sum(1)
            )
        elif self.op == "dot":
            yield Form("index_select, vecdot", lambda: torch.linalg.vecdot(x, self.spread(other)))
            yield Form("pad, bmm, unpad", lambda: self.unpadded(self.padded(x, 0).bmm(other[:, :, None])))
            yield from self.per_list("mv", lambda i, rows: partial(torch.mv, x[rows], other[i], out=out[rows]))
        elif self.op == "dense_bmm":
            yield Form("pad, bmm, unpad", lambda: self.unpadded(self.padded(x, 0).bmm(other)))
            yield from self.per_list("mm", lambda i, rows: partial(torch.mm, x[rows], other[i], out=out[rows]))
        else:
            yield Form("pad, bmm", lambda: torch.bmm(self.padded(x, 0).mT, self.padded(other, 0), out=out), out)
            yield from self.per_list("mm", lambda i, rows: partial(torch.mm, x[rows].T, other[rows], out=out[i]))

    def sorts(self) -> Iterator[Form]:
        x, part = self.inputs[0], 0 if self.op == "sort" else 1
        yield Form("pad, sort, unpad", lambda: self.unpadded(self.padded(x, torch.inf).sort(stable=True)[part]))

    def elements(self) -> Iterator[Form]:
        if self.op == "broadcast":
            yield Form(
                "index_select(out=)",
                partial(torch.index_select, self.inputs[0], 0, self.list_index, out=self.out),
                self.out,
            )
        elif self.op == "list_index":
            yield Form(
                "repeat_interleave", partial(torch.repeat_interleave, self.lengths, output_size=len(self.list_index))
            )
        elif self.op == "local_index":
            yield Form("repeat_interleave", partial(runs, torch.zeros_like(self.lengths), self.lengths))
        elif self.op == "take":
            (x, positions), starts = self.inputs, self.offsets[:-1]
            per_row = (-1, *[1] * (x.dim() - 1))
            yield Form(
                "index_select, masked_fill_",
                lambda: x.index_select(0, (starts + positions).clamp_(min=0)).masked_fill_(
                    positions.view(per_row) < 0, 0
                ),
            )

    def plans(self) -> Iterator[Form]:
        x, starts, lengths, k = self.inputs[0], self.offsets[:-1], self.lengths, self.case.length

        def chosen_rows() -> Tensor:
            return runs(starts[self.inputs[1]], lengths[self.inputs[1]])

        def filtered() -> tuple[Tensor, Tensor]:
            rows = self.inputs[1].nonzero()[:, 0]
            return x.index_select(0, rows), torch.searchsorted(rows, self.offsets)

        def tails() -> Tensor:
            return x.index_select(0, runs(self.offsets[1:] - lengths.clamp(max=k), lengths.clamp(max=k)))

        def largest() -> Tensor:
            return self.padded(x, -torch.inf).topk(min(k, self.longest)).values[self.is_row[:, :k]]

        def joined() -> None:
            others = self.levels[1].diff()
            firsts = starts + self.levels[1][:-1]
            self.out.index_copy_(0, runs(firsts, lengths), x).index_copy_(
                0, runs(firsts + lengths, others), self.inputs[1]
            )

        yield {
            "filter": Form("nonzero, index_select, searchsorted", filtered),
            "select": Form("repeat_interleave, index_select", lambda: x.index_select(0, chosen_rows())),
            "index_add": Form(
                "repeat_interleave, index_add_", lambda: self.out.index_add_(0, chosen_rows(), x), self.out
            ),
            "window": Form("repeat_interleave, index_select", tails),
            "top_k": Form("pad, topk, unpad", largest),
            "concat": Form("repeat_interleave, index_copy_", joined, self.out if self.op == "concat" else None),
        }[self.op]

    def newest(self) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The ids that attention looks at, with their users, lengths and offsets."""
        lengths = self.lengths.clamp(max=512)
        kept = self.inputs[1].index_select(0, runs(self.offsets[1:] - lengths, lengths))
        return kept, torch.repeat_interleave(lengths), lengths, functional.pad(lengths.cumsum(0), (1, 0))

    def pooled(self, ids: Tensor, offsets: Tensor, weights: Tensor) -> Tensor:
        table = self.inputs[0]
        return functional.embedding_bag(
            ids, table, offsets, mode="sum", per_sample_weights=weights.to(table.dtype), include_last_offset=True
        )

    def attend_by(self, weigh: Callable[..., Tensor]) -> Tensor:
        """`weigh` is given the table, the ids, the queries and each id's user."""
        kept, users, _, offsets = self.newest()
        return self.pooled(kept, offsets, weigh(self.inputs[0], kept, self.inputs[2], users))

    def jobs(self) -> Iterator[Form]:
        if self.op != "attention":
            return
        table, _, queries = self.inputs

        def attend(score: Callable[[Tensor, Tensor, Tensor], Tensor]) -> Tensor:
            kept, users, lengths, offsets = self.newest()
            scores = score(table.index_select(0, kept), users, lengths).float()
            scores.sub_(torch.segment_reduce(scores, "max", offsets=offsets, unsafe=True)[users]).exp_()
            weights = scores.div_(torch.segment_reduce(scores, "sum", offsets=offsets, unsafe=True)[users])
            return self.pooled(kept, offsets, weights)

        def by_rows(rows: Tensor, users: Tensor, _: Tensor) -> Tensor:
            return rows.mul_(queries.index_select(0, users)).sum(1)

        def by_lists(rows: Tensor, _: Tensor, lengths: Tensor) -> Tensor:
            return torch.cat([part @ query for part, query in zip(rows.split(lengths.tolist()), queries, strict=True)])

        yield Form("mul, sum, segment_reduce, embedding_bag", partial(attend, by_rows))
        yield Form("mv per list, segment_reduce, embedding_bag", partial(attend, by_lists))
