"""Runs the examples that read .npy files on folders of its own. Usage: examples_test.py BIN [MPI LAUNCHER...]"""

import itertools
import math
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

BIN, LAUNCHER = Path(sys.argv[1]), sys.argv[2:]
# Open MPI otherwise refuses root, and more ranks than cores.
MPI_SETTINGS = ("OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "OMPI_MCA_rmaps_base_oversubscribe")


def save(file, code, values):
    header = f"{{'descr': '<{code}4', 'fortran_order': False, 'shape': ({len(values)},), }}\n".encode()
    body = struct.pack(f"<{len(values)}{code}", *values)
    file.write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + body)


def run(program, launcher=(), options=(), **columns):
    with tempfile.TemporaryDirectory() as folder:
        for name, values in columns.items():
            save(Path(folder, f"{name}.npy"), "i" if name.endswith(("lengths", "charge")) else "f", values)
        environment = os.environ | dict.fromkeys(MPI_SETTINGS, "1")
        command = [*launcher, BIN / program, *options, folder]
        return subprocess.run(command, capture_output=True, text=True, check=False, env=environment, timeout=120)


def dimuon_by_a_plain_loop(lengths, pt, eta, phi, charge):
    counts, histogram = [0] * 4, [0] * 16
    for end, length in zip(itertools.accumulate(lengths), lengths, strict=True):
        good = [i for i in range(end - length, end) if pt[i] > 20 and abs(eta[i]) < 2.4]
        masses = [
            math.sqrt(2 * pt[i] * pt[j] * (math.cosh(eta[i] - eta[j]) - math.cos(phi[i] - phi[j])))
            for i, j in itertools.combinations(good, 2)
            if charge[i] != charge[j]
        ]
        for i, count in enumerate([len(good), len(good) >= 2, len(masses), any(60 < mass < 120 for mass in masses)]):
            counts[i] += count
        for mass in masses:
            histogram[min(int(mass / 10), 15)] += 1
    return counts + histogram


def printed_numbers(result):
    assert result.returncode == 0, result
    return [int(count or pairs) for count, pairs in re.findall(r"(?m)^(\d+) |GeV +(\d+)", result.stdout)]


def assert_names_the_flag(result):
    assert result.returncode == 1 and "seems to hold offsets" in result.stderr and "--offsets" in result.stderr, result


good = run("pad_muons", lengths=[2, 0, 5], pt=[1.5, 2, 10, 20, 30, 40, 1000])
assert "3 events padded to 4 muons: 6 kept, and their pt sums to 103.500" in good.stdout, good
bad = run("pad_muons", lengths=[2, 1], pt=[1, 2])
assert bad.returncode == 1 and "lengths.npy describes 3 muons, but pt.npy has 2 values" in bad.stderr, bad
offsets = {"lengths": [0, 2, 2, 7], "pt": [1.5, 2, 10, 20, 30, 40, 1000]}
assert run("pad_muons", options=["--offsets"], **offsets).stdout == good.stdout
assert_names_the_flag(run("pad_muons", **offsets))
sorted_lengths = run("pad_muons", lengths=[0, 1, 2], pt=[1, 2, 3])
assert "3 events padded" in sorted_lengths.stdout, sorted_lengths

random.seed(1)
lengths = [int(6 * random.random()) for _ in range(500)]
events = {"lengths": lengths, "charge": [1 if random.random() < 0.5 else -1 for _ in range(sum(lengths))]}
for name, low, high in (("pt", 0, 70), ("eta", -3, 3), ("phi", -3, 3)):
    events[name] = [random.uniform(low, high) for _ in range(sum(lengths))]
for columns in (events, dict.fromkeys(events, ())):
    for launcher in {(), tuple(LAUNCHER)}:
        assert printed_numbers(run("dimuon", launcher, **columns)) == dimuon_by_a_plain_loop(**columns), launcher
offsets = events | {"lengths": [0, *itertools.accumulate(lengths)]}
assert printed_numbers(run("dimuon", options=["--offsets"], **offsets)) == dimuon_by_a_plain_loop(**events)
assert_names_the_flag(run("dimuon", **offsets))
bad = run("dimuon", **events | {"eta": [0]})
assert bad.returncode == 1 and "but eta.npy has 1 values" in bad.stderr, bad
bad = run("dimuon", **events | {"charge": [0] * sum(lengths)})
assert bad.returncode == 1 and "charge.npy holds 0" in bad.stderr, bad

one_event = {"met": [30], "met_phi": [0], "jet_btag": [0, 0], "muon_charge": [1, -1], "electron_charge": []}
for kind, pt in (("jet", [50, 45]), ("muon", [45, 45]), ("electron", [])):
    one_event |= {f"{kind}_lengths": [len(pt)], f"{kind}_pt": pt, f"{kind}_mass": [0] * len(pt)}
    one_event |= {f"{kind}_eta": [0, 2 if kind == "jet" else 0][: len(pt)], f"{kind}_phi": [0, 3][: len(pt)]}
answers = re.findall(r"(\d+) values with the sum (\d+)", run("adl", **one_event).stdout)
assert " ".join(map(":".join, answers)) == "1:30 2:95 1:50 1:30 1:30 0:0 0:0 1:45 0:0", answers
offsets = one_event | {"jet_lengths": [0, 2], "muon_lengths": [0, 2], "electron_lengths": [0, 0]}
assert run("adl", options=["--offsets"], **offsets).stdout == run("adl", **one_event).stdout
assert_names_the_flag(run("adl", **offsets))
for change, message in (
    ({"jet_eta": [0]}, "jet_eta.npy has 1 values, but jet_lengths.npy describes 2"),
    ({"muon_lengths": [1, 1]}, "muon_lengths.npy describes 2 events, but met.npy has 1"),
    ({"jet_lengths": [-2]}, "entry 0 is -2, but a length cannot be negative"),
    ({"muon_charge": [1, 0]}, "a charge must be 1 or -1"),
):
    bad = run("adl", **one_event | change)
    assert bad.returncode == 1 and message in bad.stderr and not bad.stdout, bad
