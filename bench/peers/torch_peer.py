"""PyTorch's forms on plain tensors."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from bench.peers.case import Array, Case
from bench.peers.composed import DenseLibrary, jagged_forms
from bench.peers.peer import DENSE_FAMILIES, JAGGED_ARITHMETIC, UNARY_OPS, Form, Peer, Step, in_turn
from bench.peers.rows import flat_indices
from bench.peers.torch_lists import Lists

RENAMED = {"equal": "eq", "min": "amin", "max": "amax"}
MOST_ELEMENTS_TO_ALLOCATE = 10_000  # beyond this, a unary op gains nothing by skipping the checks of out=


class TensorPeer(Peer):
    """What the peers that are built on PyTorch share."""

    version = str(torch.__version__)

    def __init__(self, device: str) -> None:
        self.device = torch.device(device)
        if self.device.type == "cuda" and not torch.cuda.is_available():
            raise RuntimeError("this PyTorch sees no CUDA device")
        torch.set_grad_enabled(False)

    def use_threads(self, threads: int) -> None:
        torch.set_num_threads(threads)

    def synchronize(self) -> None:
        if self.device.type == "cuda":
            torch.cuda.synchronize()

    def adopt(self, array: Array) -> Tensor:
        tensor = torch.from_numpy(array)
        return (tensor.view(torch.bfloat16) if array.dtype == np.uint16 else tensor).to(self.device)

    def adopt_with_columns(self, case: Case, arrays: list[Array]) -> list[Tensor]:
        """The jagged kernels want a column axis even for 1-D values."""
        has_columns = case.dense.ndim > len(case.offsets) + 1
        return [self.adopt(array if has_columns else array.reshape(*array.shape, 1)) for array in arrays]

    def write(self, target: Tensor, source: Array) -> None:
        if self.device.type == "cuda":
            target.copy_(self.adopt(source).view(target.shape))

    def read(self, result: Any) -> Array:
        if isinstance(result, tuple | list):  # some ops return the new offsets too
            result = result[0]
        tensor = (result.values() if result.is_nested else result).cpu()
        return np.asarray((tensor.view(torch.uint16) if tensor.dtype == torch.bfloat16 else tensor).numpy())


def per_element(of_rows: Tensor, shape: tuple[int, ...], axis: int = 0) -> Tensor:
    """A 1-D index or mask, broadcast along the other axes."""
    others = [1] * len(shape)
    others[axis] = len(of_rows)
    return of_rows.view(others).expand(shape)


def dense_forms(case: Case, inputs: list[Tensor], out: Tensor) -> Iterator[Form]:
    name = RENAMED.get(case.op, case.op)
    if case.family == "reduction":
        axis = 0 if case.variant else case.axis
        yield Form(f"{name}(out=)", partial(getattr(torch, name), inputs[0], dim=axis, out=out), out)
        if case.variant:
            yield Form(case.op, getattr(inputs[0], case.op))
        elif case.op == "argmax":
            yield Form("max(out=)", partial(torch.max, inputs[0], axis, out=(out.to(inputs[0].dtype), out)), out)
    elif case.op == "cast":
        yield Form("copy_", partial(out.copy_, inputs[0]), out)
    elif case.op == "where":
        yield Form("where(out=)", partial(torch.where, inputs[2], inputs[0], inputs[1], out=out), out)
    elif case.op == "put_along_axis":
        yield Form("scatter_", partial(out.scatter_, case.axis, inputs[1], inputs[0]), out)
    elif case.op == "index_add":
        yield Form("index_add_", partial(out.index_add_, case.axis, inputs[1], inputs[0]), out)
        yield Form(
            "scatter_add_", partial(out.scatter_add_, 0, per_element(inputs[1], inputs[0].shape), inputs[0]), out
        )
    else:
        operands = [operand.item() if operand.dim() == 0 else operand for operand in inputs]
        yield Form(f"{name}(out=)", partial(getattr(torch, name), *operands, out=out), out)


class PyTorch(TensorPeer, DenseLibrary):
    name = "PyTorch"

    def forms(self, case: Case) -> Iterator[Form]:
        inputs, out = [self.adopt(array) for array in case.inputs], self.adopt(case.out)
        if case.family in DENSE_FAMILIES:
            yield from dense_forms(case, inputs, out)
        elif case.family == "jagged":
            yield from jagged_forms(self, case, inputs, out)
            yield from self.built_in_jagged(case)
        elif case.offsets:
            yield from Lists(case, self.adopt).forms()
        elif case.op in UNARY_OPS:
            yield Form(f"{case.op}(out=)", partial(getattr(torch, case.op), inputs[0], out=out), out)
            if case.out.size <= MOST_ELEMENTS_TO_ALLOCATE:
                yield Form(case.op, getattr(inputs[0], case.op))
        elif case.op == "masked_fill":
            yield from self.masked_fill(case, inputs[0], inputs[1], out)
        elif case.op == "take":
            yield from self.take(inputs[0], inputs[1], case.axis % out.dim(), out)
        elif case.op == "take_along_axis":
            x, indices = inputs
            yield Form("gather(out=)", partial(torch.gather, x, case.axis, indices, out=out), out)
            flat = self.adopt(flat_indices(case.inputs[0].shape, case.inputs[1], case.axis).ravel())
            for name, gather in self.gathers_by(x.view(-1), flat, out.view(-1)).items():
                yield Form(f"{name}(out=), flat indices", gather, out)

    def masked_fill(self, case: Case, x: Tensor, mask: Tensor, out: Tensor) -> Iterator[Form]:
        value = torch.tensor(case.scalar, dtype=x.dtype, device=self.device)
        yield Form("where(out=)", partial(torch.where, mask, value, out if case.in_place else x, out=out), out)
        fill = partial(out.masked_fill_, mask, case.scalar)
        if case.in_place:
            yield Form("masked_fill_", fill, out)
        else:
            yield Form("copy_, masked_fill_", in_turn(partial(out.copy_, x), fill), out)
            yield Form("masked_fill", partial(x.masked_fill, mask, case.scalar))

    def take(self, x: Tensor, indices: Tensor, axis: int, out: Tensor) -> Iterator[Form]:
        yield Form("index_select(out=)", partial(torch.index_select, x, axis, indices, out=out), out)
        yield Form("gather(out=)", partial(torch.gather, x, axis, per_element(indices, out.shape, axis), out=out), out)
        yield Form("a[:, indices]", partial(x.__getitem__, (*[slice(None)] * axis, indices)))
        outer, inner = math.prod(x.shape[:axis]), math.prod(x.shape[axis + 1 :])
        rows = (torch.arange(outer, device=self.device)[:, None] * x.shape[axis] + indices).view(-1)
        for name, gather in self.gathers_by(x.view(-1, inner), rows, out.view(-1, inner)).items():
            yield Form(f"{name}(out=), flat rows", gather, out)

    def built_in_jagged(self, case: Case) -> Iterator[Form]:
        if len(case.offsets) > 1 and self.device.type == "cpu":
            return
        *inputs, out = self.adopt_with_columns(case, [*case.inputs, case.out])
        offsets = [self.adopt(level) for level in case.offsets]
        if case.op == "jagged_to_dense":
            pad = torch.ops.aten._jagged_to_padded_dense_forward.default
            yield Form("_jagged_to_padded_dense", partial(pad, inputs[0], offsets, case.padded_lengths, case.scalar))
            return
        if case.row_map.has_cut_rows and self.device.type == "cpu":
            return
        unpad = torch.ops.aten._padded_dense_to_jagged_forward.default
        if case.op == "dense_to_jagged":
            yield Form("_padded_dense_to_jagged", partial(unpad, inputs[0], offsets, len(out)))
        elif case.op in JAGGED_ARITHMETIC:
            op, row_count = getattr(torch, JAGGED_ARITHMETIC[case.op]), len(out)

            def call() -> None:
                left = inputs[0]
                for dense in inputs[1:]:
                    left = op(left, unpad(dense, offsets, row_count), out=out)

            yield Form(f"_padded_dense_to_jagged, {JAGGED_ARITHMETIC[case.op]}", call, out)

    def cells(self, dense: Tensor, depth: int) -> Tensor:
        if dense.is_contiguous():
            return dense.flatten(0, depth)
        shape = (math.prod(dense.shape[: depth + 1]), *dense.shape[depth + 1 :])
        return dense.as_strided(shape, (1, *dense.stride()[depth + 1 :]))

    def gathers(self, source: Tensor, rows: Array, target: Tensor) -> dict[str, Step]:
        return self.gathers_by(source, self.adopt(rows), target)

    def gathers_by(self, source: Tensor, rows: Tensor, target: Tensor) -> dict[str, Step]:
        steps: dict[str, Step] = {
            "index_select": partial(torch.index_select, source, 0, rows, out=target),
            "gather": partial(torch.gather, source, 0, per_element(rows, target.shape), out=target),
        }
        if source.dim() == 1:
            steps["take"] = partial(torch.take, source, rows, out=target)
        return steps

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
