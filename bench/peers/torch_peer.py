"""PyTorch's forms on plain tensors."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from bench.peers import composed, torch_lists
from bench.peers.case import Array, Case
from bench.peers.peer import JAGGED_ARITHMETIC, REDUCTIONS, Form, Ops, Peer, Step, in_turn
from bench.peers.rows import flat_indices
from bench.peers.torch_lists import Tensors, per_element

UNARY_OPS = (
    "ceil floor round trunc sqrt rsqrt reciprocal abs neg sign erf sigmoid exp expm1 log log1p log2 "
    "sin cos tan acos asin atan sinh cosh tanh"
)
OTHER_ELEMENTWISE_OPS = (
    "add sub mul div minimum maximum clamp equal not_equal less less_equal greater greater_equal "
    "logical_and logical_or logical_not"
)
RENAMED = {"equal": "eq", "min": "amin", "max": "amax"}
MOST_ELEMENTS_TO_ALLOCATE = 10_000  # beyond this, a unary op gains nothing by skipping the checks of out=
UNPAD = torch.ops.aten._padded_dense_to_jagged_forward.default


class TensorPeer(Peer):
    """What the peers that are built on PyTorch share."""

    version = str(torch.__version__)

    def __init__(self, device: str) -> None:
        self.device = torch.device(device)
        if self.device.type == "cuda" and not torch.cuda.is_available():
            raise RuntimeError("this PyTorch sees no CUDA device")
        torch.set_grad_enabled(False)

    def takes(self, case: Case) -> bool:
        return True

    def forms(self, case: Case) -> Iterator[Form]:
        if self.takes(case):
            yield from self.ops[case.op](Tensors(case, self.adopt), *map(self.adopt, case.inputs))

    def use_threads(self, threads: int) -> None:
        torch.set_num_threads(threads)

    def synchronize(self) -> None:
        if self.device.type == "cuda":
            torch.cuda.synchronize()

    def adopt(self, array: Array) -> Tensor:
        tensor = torch.from_numpy(array)
        return (tensor.view(torch.bfloat16) if array.dtype == np.uint16 else tensor).to(self.device)

    def write(self, target: Tensor, source: Array) -> None:
        if self.device.type == "cuda":
            target.copy_(self.adopt(source).view(target.shape))

    def read(self, result: Any) -> Array:
        if isinstance(result, tuple | list):  # some ops return the new offsets too
            result = result[0]
        tensor = (result.values() if result.is_nested else result).cpu()
        return np.asarray((tensor.view(torch.uint16) if tensor.dtype == torch.bfloat16 else tensor).numpy())


def gathers_by(source: Tensor, rows: Tensor, target: Tensor) -> dict[str, Step]:
    steps: dict[str, Step] = {
        "index_select": partial(torch.index_select, source, 0, rows, out=target),
        "gather": partial(torch.gather, source, 0, per_element(rows, target.shape), out=target),
    }
    if source.dim() == 1:
        steps["take"] = partial(torch.take, source, rows, out=target)
    return steps


def into(out: Tensor, name: str, *arguments: Any, **options: Any) -> Form:
    name = RENAMED.get(name, name)
    return Form(f"{name}(out=)", partial(getattr(torch, name), *arguments, **options, out=out), out)


def unary(t: Tensors, x: Tensor) -> Iterator[Form]:
    yield into(t.out, t.case.op, x)
    if t.out.numel() <= MOST_ELEMENTS_TO_ALLOCATE:
        yield Form(t.case.op, getattr(x, t.case.op))


def elementwise(t: Tensors, *inputs: Tensor) -> Iterator[Form]:
    yield into(t.out, t.case.op, *[operand.item() if operand.dim() == 0 else operand for operand in inputs])


def reduction(t: Tensors, x: Tensor) -> Iterator[Form]:
    yield into(t.out, t.case.op, x, dim=0 if t.case.variant else t.case.axis)
    if t.case.variant:
        yield Form(t.case.op, getattr(x, t.case.op))


def argmax(t: Tensors, x: Tensor) -> Iterator[Form]:
    yield from reduction(t, x)
    if not t.case.variant:
        yield Form("max(out=)", partial(torch.max, x, t.case.axis, out=(t.out.to(x.dtype), t.out)), t.out)


def masked_fill(t: Tensors, x: Tensor, mask: Tensor) -> Iterator[Form]:
    case, out = t.case, t.out
    yield into(out, "where", mask, x.new_tensor(case.scalar), out if case.in_place else x)
    fill = partial(out.masked_fill_, mask, case.scalar)
    if case.in_place:
        yield Form("masked_fill_", fill, out)
    else:
        yield Form("copy_, masked_fill_", in_turn(partial(out.copy_, x), fill), out)
        yield Form("masked_fill", partial(x.masked_fill, mask, case.scalar))


def take(t: Tensors, x: Tensor, indices: Tensor) -> Iterator[Form]:
    axis, out = t.case.axis % x.dim(), t.out
    yield into(out, "index_select", x, axis, indices)
    yield into(out, "gather", x, axis, per_element(indices, out.shape, axis))
    yield Form("a[:, indices]", partial(x.__getitem__, (*[slice(None)] * axis, indices)))
    outer, inner = math.prod(x.shape[:axis]), math.prod(x.shape[axis + 1 :])
    rows = (torch.arange(outer, device=x.device)[:, None] * x.shape[axis] + indices).view(-1)
    for name, gather in gathers_by(x.view(-1, inner), rows, out.view(-1, inner)).items():
        yield Form(f"{name}(out=), flat rows", gather, out)


def take_along_axis(t: Tensors, x: Tensor, indices: Tensor) -> Iterator[Form]:
    yield into(t.out, "gather", x, t.case.axis, indices)
    flat = t.adopt(flat_indices(x.shape, t.case.inputs[1], t.case.axis).ravel())
    for name, gather in gathers_by(x.view(-1), flat, t.out.view(-1)).items():
        yield Form(f"{name}(out=), flat indices", gather, t.out)


def index_add(t: Tensors, x: Tensor, indices: Tensor) -> Iterator[Form]:
    yield Form("index_add_", partial(t.out.index_add_, t.case.axis, indices, x), t.out)
    yield Form("scatter_add_", partial(t.out.scatter_add_, 0, per_element(indices, x.shape), x), t.out)


def pad(t: Tensors, out: Tensor, x: Tensor) -> Iterator[Form]:
    call = torch.ops.aten._jagged_to_padded_dense_forward.default
    yield Form("_jagged_to_padded_dense", partial(call, x, t.levels, t.case.padded_lengths, t.case.scalar))


def unpad(t: Tensors, out: Tensor, dense: Tensor) -> Iterator[Form]:
    if out.is_cuda or not t.case.row_map.has_cut_rows:
        yield Form("_padded_dense_to_jagged", partial(UNPAD, dense, t.levels, len(out)))


def arithmetic(t: Tensors, out: Tensor, x: Tensor, *operands: Tensor) -> Iterator[Form]:
    name = JAGGED_ARITHMETIC[t.case.op]
    op, row_count = getattr(torch, name), len(out)

    def call() -> None:
        left = x
        for dense in operands:
            left = op(left, UNPAD(dense, t.levels, row_count), out=out)

    if out.is_cuda or not t.case.row_map.has_cut_rows:
        yield Form(f"_padded_dense_to_jagged, {name}", call, out)


OPS: Ops = {
    **dict.fromkeys(UNARY_OPS.split(), unary),
    **dict.fromkeys(OTHER_ELEMENTWISE_OPS.split(), elementwise),
    **dict.fromkeys(REDUCTIONS, reduction),
    "argmax": argmax,
    "cast": lambda t, x: [Form("copy_", partial(t.out.copy_, x), t.out)],
    "where": lambda t, a, b, mask: [into(t.out, "where", mask, a, b)],
    "masked_fill": masked_fill,
    "take": take,
    "take_along_axis": take_along_axis,
    "put_along_axis": lambda t, x, i: [Form("scatter_", partial(t.out.scatter_, t.case.axis, i, x), t.out)],
    "index_add": index_add,
}
# The forms with PyTorch's own padding kernels. Each is given the output before the inputs, and all have columns.
BUILT_IN: Ops = {"jagged_to_dense": pad, "dense_to_jagged": unpad, **dict.fromkeys(JAGGED_ARITHMETIC, arithmetic)}


class PyTorch(TensorPeer, composed.DenseLibrary):
    name = "PyTorch"

    def __init__(self, device: str) -> None:
        super().__init__(device)
        self.ops = OPS | torch_lists.OPS | dict.fromkeys(composed.OPS, self.padding_forms)

    def padding_forms(self, t: Tensors, *inputs: Tensor) -> Iterator[Form]:
        yield from composed.OPS[t.case.op](self, t.case, *inputs)
        if len(t.levels) == 1 or t.out.is_cuda:
            yield from BUILT_IN[t.case.op](t, *t.with_columns([t.case.out, *t.case.inputs]))

    def cells(self, dense: Tensor, depth: int) -> Tensor:
        if dense.is_contiguous():
            return dense.flatten(0, depth)
        shape = (math.prod(dense.shape[: depth + 1]), *dense.shape[depth + 1 :])
        return dense.as_strided(shape, (1, *dense.stride()[depth + 1 :]))

    def gathers(self, source: Tensor, rows: Array, target: Tensor) -> dict[str, Step]:
        return gathers_by(source, self.adopt(rows), target)

    def scatters(self, source: Tensor, rows: Array, target: Tensor) -> dict[str, Step]:
        index = self.adopt(rows)
        return {
            "index_copy_": partial(target.index_copy_, 0, index, source),
            "index_put_": partial(target.index_put_, (index,), source),
            "scatter_": partial(target.scatter_, 0, per_element(index, source.shape), source),
        }

    def row_fills(self, target: Tensor, chosen: Array, value: float) -> dict[str, Step]:
        return {
            "index_fill_": partial(target.index_fill_, 0, self.adopt(np.flatnonzero(chosen)), value),
            "masked_fill_": partial(target.masked_fill_, per_element(self.adopt(chosen), target.shape), value),
        }

    def fill(self, targets: list[Tensor], value: float) -> Step:
        if value == 0 and len(targets) > 1:
            return partial(torch._foreach_zero_, targets)
        return in_turn(*[target.zero_ if value == 0 else partial(target.fill_, value) for target in targets])

    def copy(self, sources: list[Tensor], targets: list[Tensor]) -> Step:
        return partial(torch._foreach_copy_, targets, sources) if targets else in_turn()

    def binary(self, op: str, left: Tensor, right: Tensor, out: Any) -> Step:
        return partial(getattr(torch, op), left, right, out=out)
