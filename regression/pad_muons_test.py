"""Runs the pad_muons example on a small folder of its own."""

import struct
import subprocess
import sys
import tempfile
from pathlib import Path


def save(file, code, descr, values):
    header = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': ({len(values)},), }}\n".encode()
    body = struct.pack(f"<{len(values)}{code}", *values)
    file.write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + body)


def run(lengths, pt):
    with tempfile.TemporaryDirectory() as folder:
        save(Path(folder, "lengths.npy"), "i", "<i4", lengths)
        save(Path(folder, "pt.npy"), "f", "<f4", pt)
        return subprocess.run([sys.argv[1], folder], capture_output=True, text=True, check=False)


good = run([2, 0, 5], [1.5, 2, 10, 20, 30, 40, 1000])
assert "3 events padded to 4 muons: 6 kept, and their pt sums to 103.500" in good.stdout, good
bad = run([2, 1], [1, 2])
assert bad.returncode == 1 and "lengths.npy sums to 3, but pt.npy has 2 values" in bad.stderr, bad
