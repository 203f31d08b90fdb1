"""The commands, flags and environment variables that no other test uses."""

import os
import subprocess

from regression.release.support import BUILD, ROOT
from tools.tests.support import ToolTest

BIN = BUILD / "bin"
PROGRAMS = (
    "serrate_properties --space host --threads 2 --seed 2 --cases 300 --op floor --law agrees --report r --fail-fast",
    "serrate_properties --space host --cases 40 --op jagged_apply --law agrees --until-complete --progress",
    "serrate_accuracy --space host --threads 2 --op ceil --floats 1000 --doubles 1000",
)
SCRIPTS = "accuracy bench-compare bench-gate coverage cuda-check gpu-bundle lint mutants sanitize setup test"


class Commands(ToolTest):
    def output_of(self, *command, **environment):
        environment = os.environ | environment
        result = subprocess.run(command, cwd=self.folder, env=environment, input="", capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result)
        return result.stdout

    def test_the_test_programs_can_be_narrowed(self):
        for program, *options in map(str.split, PROGRAMS):
            self.output_of(BIN / program, *options)

    def test_the_peers_pass_a_file_of_lists_on_to_the_program(self):
        header = b"{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }\n"
        checker = [
            "--python",
            "python3",
            "--program",
            BIN / "serrate_bench",
            "--check-options",
            BIN / "serrate_bench_options",
        ]
        for option, entries in (("--lengths", b"\3\0"), ("--offsets", b"\0\3")):
            (self.folder / "lists.npy").write_bytes(b"\x93NUMPY\1\0" + bytes([len(header), 0]) + header + entries)
            self.output_of(ROOT / "ci/bench-peers", *checker, option, "lists.npy")

    def test_each_script_has_a_help(self):
        for script in SCRIPTS.split():
            self.assertIn(f"ci/{script}", self.output_of(ROOT / "ci" / script, "--help"))

    def test_variables(self):
        self.assertEqual(self.output_of(ROOT / "ci/setup", "--print-prefix", SERRATE_CACHE="/a"), "/a/deps/usr\n")
        greeting = self.output_of(BIN / "serrate_bench", "--serve", "--space", "host", SERRATE_PATH="portable")
        self.assertIn('"path":"portable"', greeting)
