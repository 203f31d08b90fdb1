"""A whole run: loads the peers, and races them on each workload and thread count."""

import ctypes
import importlib
import multiprocessing
import os
import platform
import sys
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from bench.peers import results, table
from bench.peers.numpy_peer import NumPy
from bench.peers.peer import Peer
from bench.peers.race import describe, race, race_until_steady
from bench.server import Json, Server

# Polars starts its threads first. With OMP_PROC_BIND, loading PyTorch binds this thread to one core, and any thread
# that it starts later shares that core.
OPTIONAL_PEERS = {
    "Polars": ("polars_peer", "Polars"),
    "PyTorch": ("torch_peer", "PyTorch"),
    "FBGEMM": ("fbgemm_peer", "Fbgemm"),
    "NestedTensor": ("nested_peer", "NestedTensor"),
    "Awkward": ("awkward_peer", "Awkward"),
    "torch.compile": ("compiled_peer", "Compiled"),
}


def load_peers(device: str) -> tuple[list[Peer], dict[str, str]]:
    """The peers that work here, and why each of the others is left out."""
    peers: list[Peer] = []
    left_out = {}
    for name, (module, peer_class) in OPTIONAL_PEERS.items():
        try:
            peers.append(getattr(importlib.import_module(f"bench.peers.{module}"), peer_class)(device))
        except Exception as error:  # a mismatched binary package can raise anything
            left_out[name] = describe(error)
    if device == "cpu":
        peers.append(NumPy())
    else:
        left_out["NumPy"] = "it runs on CPUs only"
    return peers, left_out


def keep_freed_memory() -> None:
    """Spares the forms that allocate a page fault per page on each call, as a caching allocator would."""
    if platform.libc_ver()[0] == "glibc":
        m_trim_threshold, m_mmap_max = -1, -4
        libc = ctypes.CDLL(None)
        libc.mallopt(m_mmap_max, 0)
        libc.mallopt(m_trim_threshold, 2**31 - 1)


def race_all(program: Path, so_far: Json, threads: int, everywhere: bool, file: Path) -> Json:
    """Adds the rows of one thread count to the results, and saves them after each."""
    os.environ["POLARS_MAX_THREADS"] = str(threads)
    keep_freed_memory()
    np.seterr(all="ignore")
    with Server(program, [*so_far["options"], "--threads", str(threads)]) as server:
        on_device = server.context["space"] == "Cuda"
        peers, left_out = load_peers("cuda" if on_device else "cpu")
        for name, reason in left_out.items():
            print(f"{name} is left out: {reason}", file=sys.stderr)
        for peer in peers:
            peer.use_threads(threads)
        so_far |= {"peers": {peer.name: peer.version for peer in peers}, "left_out": left_out}
        if on_device and peers:
            so_far["context"]["device"] = importlib.import_module("torch").cuda.get_device_name()
        earlier = so_far["workloads"]
        rows: dict[str, Json] = {}

        def race_one(name: str) -> Json:
            rivals = peers if everywhere or name in server.with_peers else []
            rows[name] = race(server, name, rivals, so_far["rounds"])
            progress = f"{server.workloads.index(name) + 1}/{len(server.workloads)}"
            print(f"{progress:>9}  {table.progress_line(rows[name])}", file=sys.stderr)
            so_far["workloads"] = [*earlier, *rows.values()]
            results.save(so_far, file)
            return rows[name]

        race_until_steady(server.workloads, race_one)
    return so_far


def measure(
    program: Path, options: list[str], thread_counts: list[int], rounds: int, everywhere: bool, file: Path
) -> None:
    """A thread count of 0 means all. `everywhere` runs the peers on the large and LayoutLeft workloads too."""
    with Server(program, options) as server:
        context = server.context
    all_threads = context.pop("threads")
    counts = list(dict.fromkeys(count or all_threads for count in thread_counts))
    so_far = {
        "format": results.FORMAT,
        "version": results.VERSION,
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "context": context | {"cores": os.cpu_count(), "system": f"{platform.system()} {platform.machine()}"},
        "options": options,
        "rounds": rounds,
        "python": platform.python_version(),
        "workloads": [],
    }
    for threads in [all_threads] if context["space"] == "Cuda" else counts:
        # A process each, as Polars cannot change its threads.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            so_far = process.submit(race_all, program, so_far, threads, everywhere, file).result()
