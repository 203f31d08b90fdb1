"""FBGEMM's jagged ops. None of them takes an output."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import fbgemm_gpu
import torch

from bench.peers.case import Case
from bench.peers.peer import Form
from bench.peers.torch_peer import TensorPeer


def form(op: str, *arguments: Any) -> Form:
    overload: Callable[..., Any] = getattr(torch.ops.fbgemm, op).default
    return Form(op, partial(overload, *arguments))


class Fbgemm(TensorPeer):
    name = "FBGEMM"
    version = str(fbgemm_gpu.__version__)

    def __init__(self, device: str) -> None:
        super().__init__(device)
        # The import succeeds even where the compiled library does not load.
        if not torch._C._dispatch_has_kernel_for_dispatch_key("fbgemm::dense_to_jagged_forward", device.upper()):
            raise RuntimeError(f"this FBGEMM has no {device.upper()} kernels")

    def forms(self, case: Case) -> Iterator[Form]:
        if case.offsets and case.dtype != "double":
            yield from self.padding_forms(case) if case.family == "jagged" else self.list_forms(case)

    def list_forms(self, case: Case) -> Iterator[Form]:
        offsets, lengths, longest = self.adopt(case.offsets[0]), self.adopt(case.lengths), int(case.lengths.max())
        if case.op == "jagged_local_index":
            yield form("repeat_arange", lengths)
        if not case.inputs:
            return
        x, *others = [self.adopt(array) for array in case.inputs]
        rows = x.view(len(x), -1)
        if case.op == "jagged_sum" and x.dim() == 1:
            yield form("segment_sum_csr", 1, offsets, x)
        elif case.op == "jagged_softmax":
            yield form("jagged_softmax_forward", rows, offsets, longest)
        elif case.op == "jagged_softmax_backward":
            yield form("jagged_softmax_backward", others[0].view(rows.shape), rows, offsets, longest)
        elif case.op == "jagged_dense_bmm":
            yield form("jagged_dense_bmm_forward", x, offsets, others[0], longest)
        elif case.op == "jagged_dot":
            yield form("jagged_dense_bmm_forward", x, offsets, others[0][:, :, None], longest)
        elif case.op == "jagged_jagged_bmm":
            yield form("jagged_jagged_bmm_forward", x, others[0], offsets, longest)
        elif case.op == "jagged_pool":
            weights = torch.ops.fbgemm.jagged_1d_to_dense(others[0], offsets, longest, 0)
            yield form("batched_dense_vec_jagged_2d_mul_forward", weights, x, offsets)
        elif case.op == "jagged_filter" and x.dim() == 1:
            yield form("masked_select_jagged_1d", x, lengths, others[0])
        elif case.op == "jagged_select":
            yield form("jagged_index_select", rows, lengths, others[0])
        elif case.op == "jagged_window" and x.dim() == 1:
            yield form("jagged_slice", x, lengths, (lengths - case.length).clamp(min=0), case.length)

    def padding_forms(self, case: Case) -> Iterator[Form]:
        first, *others = self.adopt_with_columns(case, case.inputs)
        offsets = [self.adopt(level) for level in case.offsets]
        # The _forward ops skip the autograd wrapper.
        if case.op == "jagged_to_dense":
            yield form("jagged_to_padded_dense", first, offsets, case.padded_lengths, case.scalar)
            yield form("jagged_to_padded_dense_forward", first, offsets, case.padded_lengths, case.scalar)
        elif case.op == "dense_to_jagged":
            yield form("dense_to_jagged", first, offsets, len(case.out))
            yield form("dense_to_jagged_forward", first, offsets, len(case.out))
        elif case.op == "jagged_add":
            yield form("jagged_dense_elementwise_add_jagged_output", first, offsets, *others)
        elif case.op == "jagged_mul":
            yield form("jagged_dense_elementwise_mul", first, offsets, *others)
            yield form("jagged_dense_elementwise_mul_forward", first, offsets, *others)
        elif case.op == "jagged_add_two":
            yield form("jagged_dense_dense_elementwise_add_jagged_output", first, offsets, *others)
            yield form("jagged_dense_dense_elementwise_add_jagged_output_forward", first, offsets, *others)
