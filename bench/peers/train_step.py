"""Times the step of examples/train.hpp beside the same step in PyTorch, on the same data.

Usage: python -m bench.peers.train_step PROGRAM [--threads N]
PROGRAM is the built example, and this Python needs PyTorch.
"""

import argparse
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from bench.peers.measure import keep_freed_memory

USERS, ITEMS, WIDTH, STEPS, LEARNING_RATE = 4096, 100_000, 64, 10, 100.0
ROUNDS = 3


def chance(stream: int, count: int) -> NDArray[np.float64]:
    """The hash of examples/train.cpp."""
    bits = np.arange(count, dtype=np.uint32) + np.uint32(stream * 0x9E3779B9 % 2**32)
    for _ in range(3):
        bits = (bits ^ bits >> 16) * np.uint32(0x2C1B3C6D)
    return (bits >> 8) * 2.0**-24


def drawn(stream: int, count: int, low: float, high: float, dtype: torch.dtype = torch.float32) -> Tensor:
    return torch.from_numpy(low + (high - low) * chance(stream, count)).to(dtype)


@dataclass
class State:
    history_table: Tensor
    candidate_table: Tensor
    projection: Tensor
    offsets: Tensor
    user_of_id: Tensor  # worked out before the clock starts
    ids: Tensor
    candidates: Tensor
    ratings: Tensor


def fresh_state() -> State:
    lengths = torch.from_numpy(256 * chance(1, USERS) * chance(2, USERS)).long()
    return State(
        history_table=drawn(3, ITEMS * WIDTH, -0.5, 0.5).view(ITEMS, WIDTH),
        candidate_table=drawn(4, ITEMS * WIDTH, -0.5, 0.5).view(ITEMS, WIDTH),
        projection=drawn(5, WIDTH * WIDTH, -0.125, 0.125).view(WIDTH, WIDTH),
        offsets=lengths.cumsum(0) - lengths,
        user_of_id=torch.repeat_interleave(lengths),
        ids=drawn(6, int(lengths.sum()), 0, ITEMS, torch.int64),
        candidates=drawn(7, USERS, 0, ITEMS, torch.int64),
        ratings=drawn(8, USERS, -1, 1),
    )


def sum_per_user(s: State, terms: Tensor) -> Tensor:
    return torch.zeros(USERS).index_add(0, s.user_of_id, terms)[s.user_of_id]


def attention_weights(s: State, query: Tensor, rows: Tensor) -> Tensor:
    scores = (rows * query.index_select(0, s.user_of_id)).sum(1)
    largest = torch.full((USERS,), -torch.inf).scatter_reduce(0, s.user_of_id, scores.detach(), "amax")
    powers = (scores - largest[s.user_of_id]).exp()
    return powers / sum_per_user(s, powers)


def pooled(s: State, weights: Tensor, *, sparse: bool = False) -> Tensor:
    return functional.embedding_bag(
        s.ids, s.history_table, s.offsets, mode="sum", per_sample_weights=weights, sparse=sparse
    )


def step_by_autograd(s: State) -> Tensor:
    parameters = [s.history_table, s.candidate_table, s.projection]
    for parameter in parameters:
        parameter.requires_grad_()
    candidate = functional.embedding(s.candidates, s.candidate_table, sparse=True)
    rows = functional.embedding(s.ids, s.history_table, sparse=True)
    interest = pooled(s, attention_weights(s, candidate @ s.projection, rows), sparse=True)
    loss = functional.mse_loss((interest * candidate).sum(1), s.ratings)
    gradients = torch.autograd.grad(loss, parameters)
    with torch.no_grad():
        for parameter, gradient in zip(parameters, gradients, strict=True):
            parameter.add_(gradient, alpha=-LEARNING_RATE)
    return loss.detach()


def step_by_hand(s: State) -> Tensor:
    candidate = s.candidate_table.index_select(0, s.candidates)
    query = candidate @ s.projection
    rows = s.history_table.index_select(0, s.ids)
    weights = attention_weights(s, query, rows)
    interest = pooled(s, weights)
    error = (interest * candidate).sum(1) - s.ratings
    change = error[:, None] * (-2 * LEARNING_RATE / USERS)
    d_interest = (change * candidate).index_select(0, s.user_of_id)
    d_weights = (rows * d_interest).sum(1)
    d_scores = (d_weights - sum_per_user(s, d_weights * weights)) * weights
    d_query = pooled(s, d_scores)
    d_rows = weights[:, None] * d_interest + d_scores[:, None] * query.index_select(0, s.user_of_id)
    s.history_table.index_add_(0, s.ids, d_rows)
    s.candidate_table.index_add_(0, s.candidates, change * interest + d_query @ s.projection.T)
    s.projection.add_(candidate.T @ d_query)
    return error.square().mean()


def run_form(step: Callable[[State], Tensor]) -> tuple[list[float], float]:
    """The losses, and the median seconds of a step."""
    state, losses, seconds = fresh_state(), [], []
    for _ in range(STEPS):
        start = time.perf_counter()
        losses.append(float(step(state)))
        seconds.append(time.perf_counter() - start)
    return losses, statistics.median(seconds)


def run_program(program: str, threads: int) -> tuple[list[float], float]:
    environment = os.environ | {"OMP_NUM_THREADS": str(threads), "OMP_PROC_BIND": "true"}
    output = subprocess.run([program], env=environment, check=True, capture_output=True, text=True).stdout
    steps = re.findall(r"loss (\S+), (\S+) ms", output)
    return [float(loss) for loss, _ in steps], statistics.median(float(ms) / 1e3 for _, ms in steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    keep_freed_memory()
    torch.set_num_threads(options.threads)
    forms = {"autograd": step_by_autograd, "by hand": step_by_hand, "by hand, compiled": torch.compile(step_by_hand)}
    for name, step in forms.items():
        ours, theirs = [], []
        for _ in range(ROUNDS):
            wanted, seconds = run_program(options.program, options.threads)
            ours.append(seconds)
            losses, seconds = run_form(step)
            theirs.append(seconds)
            np.testing.assert_allclose(losses, wanted, rtol=1e-3, err_msg=f"the losses of the form '{name}' differ")
        a, b = statistics.median(ours), statistics.median(theirs)
        print(f"{name:18} Serrate {a * 1e3:6.1f} ms   PyTorch {b * 1e3:6.1f} ms   ratio {b / a:.2f}")


if __name__ == "__main__":
    main()
