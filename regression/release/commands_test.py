"""Every command and flag of release 0.1. Add to these for a new release, and never take any away."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from tools.tests.support import ToolTest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ["SERRATE_BUILD"]) / "bin"
SHAPE = "--lists 3 --columns 2 --longest 4 --dtype bfloat16"
# The scripts install and build, so here their options go to what reads them.
PROGRAMS = (
    "serrate_bench --list",
    "serrate_bench --filter ^ceil/float/1e2 --space host --threads 2 --rounds 1 --scale 2 --large-bytes 9 --json a",
    f"serrate_bench --serve {SHAPE}",
    "serrate_bench --list --lengths lengths.npy",
    "serrate_properties --space host --threads 2 --seed 2 --cases 300 --op floor --law agrees --report r --fail-fast",
    "serrate_accuracy --space host --threads 2 --op ceil --floats 1000 --doubles 1000",
    "serrate_regression --space host --threads 2 --gtest_filter=NpyFile.*",
)
TOOLS = (
    "sweep --seeds 1-4 --minutes 1 --op floor --cases 9 --space host --shard 1/2 --jobs 1 --timeout 9 --junit a.xml",
    f"sweep --seeds 4 --program {BIN}/serrate_properties",
    "bench_gate --accept --baseline counts.json",
    f"bench_gate --filter floor --program {BIN}/serrate_count",
    f"bench_compare --base-program {BIN}/serrate_bench --program {BIN}/serrate_bench --threshold 9",
    f"bench_compare --base-program {BIN}/serrate_bench --filter floor --threads 1 --space host --rounds 3",
)
PEERS = (
    f"--threads 1 --threads all --rounds 1 --everywhere --json a.json --filter add --space host {SHAPE}",
    "--python python3 --scale 2 --large-bytes 9 --lengths lengths.npy --from a.json",
)
# These would need a long build or the project's history, so their help must name them.
HELP = {
    "accuracy": "--op --floats --doubles",
    "bench": "--peers",
    "bench-compare": "REV",
    "bench-gate": "--base",
    "coverage": "--cases",
    "cuda-check": "SOURCE",
    "gpu-bundle": "FOLDER",
    "lint": "--fix",
    "mutants": "--file",
    "sanitize": "--seeds",
    "setup": "--print-prefix PACKAGE SERRATE_CACHE",
    "test": "CTEST --seeds --minutes",
}


class Commands(ToolTest):
    def setUp(self):
        super().setUp()
        header = b"{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }\n"
        (self.folder / "lengths.npy").write_bytes(b"\x93NUMPY\1\0" + bytes([len(header), 0]) + header + b"\3\0")

    def output_of(self, *command, **environment):
        environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
        result = subprocess.run(command, cwd=self.folder, env=environment, input="", capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result)
        return result.stdout

    def test_programs(self):
        for program, *options in map(shlex.split, PROGRAMS):
            self.output_of(BIN / program, *options)

    def test_tools(self):
        for tool, *options in map(shlex.split, TOOLS):
            self.output_of(sys.executable, "-m", f"tools.{tool}", "--check-options", *options)

    def test_peers(self):
        checker = ["--program", BIN / "serrate_bench", "--check-options", BIN / "serrate_bench_options"]
        for options in PEERS:
            self.output_of(ROOT / "ci/bench-peers", *checker, *options.split())

    def test_scripts(self):
        for script, words in HELP.items():
            text = self.output_of(ROOT / "ci" / script, "--help")
            for word in words.split():
                self.assertIn(word, text, script)

    def test_variables(self):
        self.assertEqual(self.output_of(ROOT / "ci/setup", "--print-prefix", SERRATE_CACHE="/a"), "/a/deps/usr\n")
        greeting = self.output_of(BIN / "serrate_bench", "--serve", "--space", "host", SERRATE_PATH="portable")
        self.assertIn('"path":"portable"', greeting)
