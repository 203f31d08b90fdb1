"""PyTorch's NestedTensor in the jagged layout. It has one ragged axis, and no op takes an output."""

import logging
from collections.abc import Iterator
from functools import partial, reduce

import torch
from torch import Tensor
from torch.nested._internal.nested_tensor import nested_from_padded

from bench.peers.case import Case
from bench.peers.peer import REDUCTIONS, Form, Ops
from bench.peers.torch_lists import Tensors, columns
from bench.peers.torch_peer import RENAMED, TensorPeer

# Making a NestedTensor logs a warning about PyTorch's own internals.
logging.getLogger("torch.fx._symbolic_trace").setLevel(logging.ERROR)


def nested(t: Tensors, x: Tensor) -> Tensor:
    return torch.nested.nested_tensor_from_jagged(x, t.offsets, min_seqlen=0, max_seqlen=t.longest)


def as_long_as_dense(t: Tensors, x: Tensor) -> Tensor:
    """It takes a dense operand only if that is max_seqlen long."""
    return torch.nested.nested_tensor_from_jagged(x, t.offsets, max_seqlen=t.case.padded_lengths[0])


def along_lists(name: str, t: Tensors, x: Tensor) -> Iterator[Form]:
    if t.may_pad:  # it pads inside, as matmul does
        yield Form(name, partial(getattr(torch, name), nested(t, columns(x)), 1))


def matmul(t: Tensors, left: Tensor, right: Tensor) -> Iterator[Form]:
    if t.may_pad:
        yield Form("matmul", partial(torch.matmul, left, right))


def from_dense(t: Tensors, dense: Tensor) -> Iterator[Form]:
    if not t.case.row_map.has_cut_rows:  # it refuses overlong lists
        yield Form("nested_from_padded", partial(nested_from_padded, dense, t.offsets, sum_S=len(t.out)))


def arithmetic(name: str, t: Tensors, x: Tensor, *dense: Tensor) -> Iterator[Form]:
    if not t.case.row_map.has_cut_rows:  # it goes through nested_from_padded
        yield Form(name, partial(reduce, getattr(torch, name), dense, as_long_as_dense(t, x)))


OPS: Ops = {
    **{f"jagged_{name}": partial(along_lists, RENAMED.get(name, name)) for name in (*REDUCTIONS, "softmax")},
    "jagged_dense_bmm": lambda t, x, matrices: matmul(t, nested(t, x), matrices),
    "jagged_jagged_bmm": lambda t, x, y: matmul(t, nested(t, x).transpose(1, 2), nested(t, y)),
    "jagged_to_dense": lambda t, x: [
        Form("to_padded_tensor", partial(as_long_as_dense(t, x).to_padded_tensor, t.case.scalar, t.case.dense.shape))
    ],
    "dense_to_jagged": from_dense,
    "jagged_add": partial(arithmetic, "add"),
    "jagged_add_two": partial(arithmetic, "add"),
    "jagged_mul": partial(arithmetic, "mul"),
}


class NestedTensor(TensorPeer):
    name = "NestedTensor"
    ops = OPS

    def takes(self, case: Case) -> bool:
        return len(case.offsets) == 1
