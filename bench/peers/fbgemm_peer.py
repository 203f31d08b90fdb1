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
        if not case.offsets or case.dtype == "double":
            return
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

    def read(self, result: Any) -> Any:
        """Some ops return the offsets too."""
        return super().read(result[0] if isinstance(result, tuple) else result)
