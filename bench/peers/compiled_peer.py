"""torch.compile on the ops that plain PyTorch composes of several passes, which it may fuse."""

from collections.abc import Callable, Iterator
from functools import partial

import torch
from torch import Tensor

from bench.peers.case import Case
from bench.peers.peer import JAGGED_ARITHMETIC, Form
from bench.peers.torch_lists import Lists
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


class Compiled(TensorPeer):
    name = "torch.compile"

    def __init__(self, device: str) -> None:
        super().__init__(device)
        # It needs a C++ compiler and Python's headers.
        torch.compile(torch.sin)(torch.ones(1, device=self.device))

    def forms(self, case: Case) -> Iterator[Form]:
        if case.op in JAGGED_ARITHMETIC:
            yield self.arithmetic(case)
        elif len(case.offsets) == 1 and case.family in ("scan", "product", "job"):
            yield from self.list_forms(Lists(case, self.adopt))

    def arithmetic(self, case: Case) -> Form:
        values, *dense = [self.adopt(array) for array in case.inputs]
        cells = [operand.flatten(0, len(case.offsets)) for operand in dense]
        op = getattr(torch, JAGGED_ARITHMETIC[case.op])

        def combine(values: Tensor, rows: Tensor, is_cut: Tensor, *cells: Tensor) -> Tensor:
            for operand in cells:
                values = op(values, operand[rows].masked_fill(is_cut, 0))
            return values

        is_cut = self.adopt(case.row_map.is_cut).view(-1, *[1] * (values.dim() - 1))
        cell_of_row = self.adopt(case.row_map.cell_of_row)
        return compiled(f"gather, {JAGGED_ARITHMETIC[case.op]}", combine, values, cell_of_row, is_cut, *cells)

    def list_forms(self, lists: Lists) -> Iterator[Form]:
        op, inputs, owners, count = lists.op, lists.inputs, lists.list_index, len(lists.lengths)
        if op in ("softmax", "log_softmax"):
            by_list = partial(softmax, count=count, logarithm=op == "log_softmax")
            yield compiled("scatter_reduce_, index_add_", by_list, inputs[0], owners)
        elif op == "softmax_backward":
            yield compiled("index_add_", lambda y, g, i: (g - list_sums(y * g, i, count)[i]) * y, *inputs, owners)
        elif op == "dot":
            yield compiled("gather, mul, sum", lambda x, vectors, i: (x * vectors[i]).sum(1), *inputs, owners)
        elif op == "embedding_dot":
            yield compiled("gather, mul, sum", lambda *given: scores(*given).to(given[0].dtype), *inputs, owners)
        elif op == "attention":
            form = compiled("scores, softmax", lambda *given: softmax(scores(*given), given[-1], count))
            yield Form(f"{form.name}, embedding_bag", partial(lists.attend_by, form.call), compiles=True)
