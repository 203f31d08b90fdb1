"""A whole run: loads the peers, and races them on each workload and thread count."""

import ctypes
import importlib
import os
import platform
import re
import sys
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from bench.peers import results, table
from bench.peers.numpy_peer import NumPy
from bench.peers.peer import Peer
from bench.peers.race import describe, race
from bench.server import Json, Server

OPTIONAL_PEERS = {
    "PyTorch": ("torch_peer", "PyTorch"),
    "FBGEMM": ("fbgemm_peer", "Fbgemm"),
    "NestedTensor": ("nested_peer", "NestedTensor"),
    "Awkward": ("awkward_peer", "Awkward"),
}
SERRATE_ONLY = re.compile(r"/large$|_left")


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


def measure(program: Path, options: list[str], thread_counts: list[int], rounds: int, everywhere: bool) -> Json:
    """A thread count of 0 means all. `everywhere` runs the peers on the large and LayoutLeft workloads too."""
    with Server(program, options) as server:
        context = server.context
    on_device = context["space"] == "Cuda"
    all_threads = context.pop("threads")
    counts = [all_threads] if on_device else list(dict.fromkeys(count or all_threads for count in thread_counts))

    keep_freed_memory()
    np.seterr(all="ignore")
    peers, left_out = load_peers("cuda" if on_device else "cpu")
    for name, reason in left_out.items():
        print(f"{name} is left out: {reason}", file=sys.stderr)
    context |= {"cores": os.cpu_count(), "system": f"{platform.system()} {platform.machine()}"}
    if on_device and peers:
        context["device"] = importlib.import_module("torch").cuda.get_device_name()

    rows = []
    for threads in counts:
        for peer in peers:
            peer.use_threads(threads)
        with Server(program, [*options, "--threads", str(threads)]) as server:
            for name in server.workloads:
                rows.append(race(server, name, peers if everywhere or not SERRATE_ONLY.search(name) else [], rounds))
                progress = f"{len(rows)}/{len(counts) * len(server.workloads)}"
                print(f"{progress:>9}  {table.progress_line(rows[-1])}", file=sys.stderr)
    return {
        "format": results.FORMAT,
        "version": results.VERSION,
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "context": context,
        "options": options,
        "rounds": rounds,
        "python": platform.python_version(),
        "peers": {peer.name: peer.version for peer in peers},
        "left_out": left_out,
        "workloads": rows,
    }
