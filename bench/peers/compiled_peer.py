"""torch.compile on the ops that plain PyTorch composes of several passes, which it may fuse."""

from collections.abc import Callable, Iterator
from functools import partial

import torch
from torch import Tensor

from bench.peers.peer import JAGGED_ARITHMETIC, Form, Ops
from bench.peers.torch_lists import Tensors, bag, newest
from bench.peers.torch_peer import TensorPeer


def compiled(name: str, function: Callable[..., Tensor], *arguments: Tensor) -> Form:
    torch.compiler.reset()  # or it gives up on a function after a few shapes
    return Form(name, partial(torch.compile(function, dynamic=False), *arguments), compiles=True)


def list_sums(rows: Tensor, owners: Tensor, count: int) -> Tensor:
    return rows.new_zeros((count, *rows.shape[1:])).index_add_(0, owners, rows)


def softmax(x: Tensor, owners: Tensor, count: int, logarithm: bool = False) -> Tensor:
    places = owners.view(-1, *[1] * (x.dim() - 1)).expand(x.shape)
    shifted = x - x.new_full((count, *x.shape[1:]), -torch.inf).scatter_reduce_(0, places, x, "amax")[owners]
    sums = list_sums(shifted.exp(), owners, count)
    return shifted - sums.log()[owners] if logarithm else shifted.exp() / sums[owners]


def scores(table: Tensor, ids: Tensor, queries: Tensor, owners: Tensor) -> Tensor:
    return (table[ids].float() * queries[owners].float()).sum(1)


def arithmetic(t: Tensors, values: Tensor, *dense: Tensor) -> Iterator[Form]:
    name, rows = JAGGED_ARITHMETIC[t.case.op], t.case.row_map
    op, cells = getattr(torch, name), [operand.flatten(0, len(t.levels)) for operand in dense]

    def combine(values: Tensor, rows: Tensor, is_cut: Tensor, *cells: Tensor) -> Tensor:
        for operand in cells:
            values = op(values, operand[rows].masked_fill(is_cut, 0))
        return values

    is_cut = t.adopt(rows.is_cut).view(-1, *[1] * (values.dim() - 1))
    yield compiled(f"gather, {name}", combine, values, t.adopt(rows.cell_of_row), is_cut, *cells)


def attention(t: Tensors, table: Tensor, ids: Tensor, queries: Tensor) -> Iterator[Form]:
    count = len(t.lengths)
    weigh: Callable[..., Tensor] = compiled("", lambda *given: softmax(scores(*given), given[-1], count)).call

    def attend() -> Tensor:
        kept, users, _, offsets = newest(t, ids)
        return bag(kept, table, offsets, per_sample_weights=weigh(table, kept, queries, users).to(table.dtype))

    yield Form("scores, softmax, embedding_bag", attend, compiles=True)


def by_owners(name: str, function: Callable[..., Tensor]) -> Callable[..., list[Form]]:
    """`function` is given the inputs, each row's list, and the number of lists."""
    return lambda t, *inputs: [compiled(name, partial(function, count=len(t.lengths)), *inputs, t.list_index)]


OPS: Ops = {
    **dict.fromkeys(JAGGED_ARITHMETIC, arithmetic),
    "jagged_softmax": by_owners("scatter_reduce_, index_add_", softmax),
    "jagged_log_softmax": by_owners("scatter_reduce_, index_add_", partial(softmax, logarithm=True)),
    "jagged_softmax_backward": by_owners("index_add_", lambda y, g, i, count: (g - list_sums(y * g, i, count)[i]) * y),
    "jagged_dot": by_owners("gather, mul, sum", lambda x, vectors, i, count: (x * vectors[i]).sum(1)),
    "embedding_dot": by_owners("gather, mul, sum", lambda *given, count: scores(*given).to(given[0].dtype)),
    "attention": attention,
}


class Compiled(TensorPeer):
    name = "torch.compile"
    ops = OPS

    def __init__(self, device: str) -> None:
        super().__init__(device)
        # It needs a C++ compiler and Python's headers.
        torch.compile(torch.sin)(torch.ones(1, device=self.device))
