"""PyTorch's NestedTensor in the jagged layout. It has one ragged axis, and no op takes an output."""

import logging
from collections.abc import Iterator
from functools import partial, reduce

import torch
from torch.nested._internal.nested_tensor import nested_from_padded

from bench.peers.case import Case
from bench.peers.peer import JAGGED_ARITHMETIC, Form
from bench.peers.torch_lists import MOST_PADDING
from bench.peers.torch_peer import TensorPeer

# Making a NestedTensor logs a warning about PyTorch's own internals.
logging.getLogger("torch.fx._symbolic_trace").setLevel(logging.ERROR)


class NestedTensor(TensorPeer):
    name = "NestedTensor"

    def forms(self, case: Case) -> Iterator[Form]:
        if len(case.offsets) == 1:
            yield from self.padding_forms(case) if case.family == "jagged" else self.list_forms(case)

    def list_forms(self, case: Case) -> Iterator[Form]:
        op, longest = case.op.removeprefix("jagged_"), int(case.lengths.max())
        # It pads inside.
        if not case.inputs or len(case.lengths) * longest > MOST_PADDING * len(case.inputs[0]):
            return
        x, *others = [self.adopt(array) for array in case.inputs]
        columns = x.view(len(x), -1)
        nested = partial(
            torch.nested.nested_tensor_from_jagged,
            offsets=self.adopt(case.offsets[0]),
            min_seqlen=0,
            max_seqlen=longest,
        )
        if case.family == "list_reduction" or op == "softmax":
            name = {"min": "amin", "max": "amax"}.get(op, op)
            yield Form(name, partial(getattr(torch, name), nested(columns), 1))
        elif op == "dense_bmm":
            yield Form("matmul", partial(torch.matmul, nested(x), others[0]))
        elif op == "jagged_bmm":
            yield Form("matmul", partial(torch.matmul, nested(x).transpose(1, 2), nested(others[0])))

    def padding_forms(self, case: Case) -> Iterator[Form]:
        # From dense, which its arithmetic goes through too, it refuses overlong lists.
        if case.op != "jagged_to_dense" and case.row_map.has_cut_rows:
            return
        first, *others = [self.adopt(array) for array in case.inputs]
        offsets = self.adopt(case.offsets[0])
        if case.op == "dense_to_jagged":
            yield Form("nested_from_padded", partial(nested_from_padded, first, offsets, sum_S=len(case.out)))
            return
        # It takes a dense operand only if that is max_seqlen long.
        nested = torch.nested.nested_tensor_from_jagged(first, offsets, max_seqlen=case.padded_lengths[0])
        if case.op == "jagged_to_dense":
            yield Form("to_padded_tensor", partial(nested.to_padded_tensor, case.scalar, case.dense.shape))
        elif case.op in JAGGED_ARITHMETIC:
            op = "mul" if case.op == "jagged_mul" else "add"
            yield Form(op, partial(reduce, getattr(torch, op), others, nested))
