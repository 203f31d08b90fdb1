"""FBGEMM's jagged ops. None of them takes an output."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import fbgemm_gpu
import torch
from torch import Tensor

from bench.peers.case import Case
from bench.peers.peer import Form, Ops
from bench.peers.torch_lists import Tensors, columns
from bench.peers.torch_peer import TensorPeer


def form(op: str, *arguments: Any) -> Form:
    overload: Callable[..., Any] = getattr(torch.ops.fbgemm, op).default
    return Form(op, partial(overload, *arguments))


def padding(*names: str, rest: Callable[[Case], list[Any]] = lambda _: []) -> Callable[..., list[Form]]:
    """These take the first input, the offsets, the other inputs and the rest. The _forward ones skip autograd."""

    def forms(t: Tensors, *_: Tensor) -> list[Form]:
        first, *others = t.with_columns(t.case.inputs)
        return [form(name, first, t.levels, *others, *rest(t.case)) for name in names]

    return forms


def pool(t: Tensors, x: Tensor, weights: Tensor) -> Iterator[Form]:
    padded = torch.ops.fbgemm.jagged_1d_to_dense(weights, t.offsets, t.longest, 0)
    yield form("batched_dense_vec_jagged_2d_mul_forward", padded, x, t.offsets)


def window(t: Tensors, x: Tensor, _start: Tensor) -> Iterator[Form]:
    if x.dim() == 1:
        yield form("jagged_slice", x, t.lengths, (t.lengths - t.case.length).clamp(min=0), t.case.length)


ADD_TWO = "jagged_dense_dense_elementwise_add_jagged_output"
OPS: Ops = {
    "jagged_to_dense": padding(
        "jagged_to_padded_dense", "jagged_to_padded_dense_forward", rest=lambda c: [c.padded_lengths, c.scalar]
    ),
    "dense_to_jagged": padding("dense_to_jagged", "dense_to_jagged_forward", rest=lambda c: [len(c.out)]),
    "jagged_add": padding("jagged_dense_elementwise_add_jagged_output"),
    "jagged_mul": padding("jagged_dense_elementwise_mul", "jagged_dense_elementwise_mul_forward"),
    "jagged_add_two": padding(ADD_TWO, f"{ADD_TWO}_forward"),
    "jagged_local_index": lambda t: [form("repeat_arange", t.lengths)],
    "jagged_sum": lambda t, x: [form("segment_sum_csr", 1, t.offsets, x)] if x.dim() == 1 else [],
    "jagged_softmax": lambda t, x: [form("jagged_softmax_forward", columns(x), t.offsets, t.longest)],
    "jagged_softmax_backward": lambda t, y, gradient: [
        form("jagged_softmax_backward", columns(gradient), columns(y), t.offsets, t.longest)
    ],
    "jagged_dense_bmm": lambda t, x, matrices: [form("jagged_dense_bmm_forward", x, t.offsets, matrices, t.longest)],
    "jagged_dot": lambda t, x, v: [form("jagged_dense_bmm_forward", x, t.offsets, v[:, :, None], t.longest)],
    "jagged_jagged_bmm": lambda t, x, y: [form("jagged_jagged_bmm_forward", x, y, t.offsets, t.longest)],
    "jagged_pool": pool,
    "jagged_filter": lambda t, x, mask: [form("masked_select_jagged_1d", x, t.lengths, mask)] if x.dim() == 1 else [],
    "jagged_select": lambda t, x, chosen: [form("jagged_index_select", columns(x), t.lengths, chosen)],
    "jagged_window": window,
}


class Fbgemm(TensorPeer):
    name = "FBGEMM"
    version = str(fbgemm_gpu.__version__)
    ops = OPS

    def __init__(self, device: str) -> None:
        super().__init__(device)
        # The import succeeds even where the compiled library does not load.
        if not torch._C._dispatch_has_kernel_for_dispatch_key("fbgemm::dense_to_jagged_forward", device.upper()):
            raise RuntimeError(f"this FBGEMM has no {device.upper()} kernels")

    def takes(self, case: Case) -> bool:
        return case.dtype != "double"
