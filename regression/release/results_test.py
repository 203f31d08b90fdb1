"""The files in samples/ were written by earlier releases, and must keep opening whole."""

import json
import shutil
import subprocess
from pathlib import Path

from regression.release.support import BUILD, ROOT
from tools import bench_gate
from tools.tests.support import ToolTest

SAMPLES = Path(__file__).parent / "samples"


def fields_of(value, path=""):
    """Where each value lies, with its type."""
    if isinstance(value, dict):
        return {field for key, member in value.items() for field in fields_of(member, f"{path}.{key}")}
    if isinstance(value, list):
        return {field for member in value for field in fields_of(member, f"{path}[]")}
    return {(path, type(value).__name__)}


class Results(ToolTest):
    def sample_and_new_file(self, sample, *options):
        file = self.folder / "new.json"
        command = [BUILD / "bin/serrate_bench", "--space", "host", "--threads", "1", *options, "--json", file]
        subprocess.run(command, capture_output=True, check=True)
        old, new = (json.loads(path.read_text()) for path in (SAMPLES / sample, file))
        self.assertEqual((new["format"], new["version"]), (old["format"], old["version"]))
        return old, new

    def test_instruction_counts(self):
        counts = bench_gate.read_baseline(SAMPLES / "instruction-counts-1.json")
        self.assertEqual(counts.build, "GNU 12.2.0 on x86_64 (AVX2)")
        self.assertEqual(counts.instructions, {"floor/float/1e5": 63352, "jagged_sum/1d": 3027688, "take/1x25x4": 1845})

    def test_peers_give_the_table_that_they_gave(self):
        file = shutil.copy(SAMPLES / "peers-1.json", self.folder)
        subprocess.run(
            [ROOT / "ci/bench-peers", "--python", "python3", "--from", file], capture_output=True, check=True
        )
        table = (self.folder / "peers-1.md").read_text().splitlines()
        for line in (SAMPLES / "peers-1.md").read_text().splitlines():
            self.assertIn(line, table)

    def test_what_reads_the_benchmark_s_sample_reads_a_new_file_too(self):
        """Users' own scripts are this format's only readers."""
        old, new = self.sample_and_new_file("bench-1.json", "--rounds", "1", "--filter", "^(floor|add)/float/1e5")
        # A busy machine leaves rows out.
        old["workloads"] = [row for row in old["workloads"] if row["name"] not in new["disturbed"]]
        # A null stands for a missing hand loop, and these workloads have theirs.
        self.assertLessEqual(fields_of(old) - {(".workloads[].seconds.loop[]", "NoneType")}, fields_of(new))
        self.assertEqual(*([(row["name"], row["bytes"]) for row in side["workloads"]] for side in (old, new)))

    def test_each_case_of_the_survey_s_sample_runs_again_and_is_stored_with_the_same_fields(self):
        names = [row["name"] for row in json.loads((SAMPLES / "survey-1.json").read_text())["workloads"]]
        self.assertEqual(len(names), 3)
        for name in names:
            old, new = self.sample_and_new_file("survey-1.json", "--case", name)
            self.assertLessEqual(fields_of(old), fields_of(new))
            self.assertEqual([row["name"] for row in new["workloads"]], [name])
