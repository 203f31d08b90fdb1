"""The GPU run's script on stand-ins for its programs, and the tables made from what it leaves."""

import lzma
import os
import shutil
import signal
import subprocess
import tarfile
import unittest
from pathlib import Path

from tools import gpu_figures
from tools.tests.support import ToolTest

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ("properties", "regression", "accuracy", "at_exit", "bench", "cub")
# It fails or hangs, halfway through its results, if the environment names it.
STAND_IN = """
    import json, os, sys, time
    name = os.path.basename(sys.argv[0])
    print(name, *sys.argv[1:], flush=True)
    rounds = {"serrate": [0.001], "copy": [0.0005], "loop": [0.004]}
    seconds = {"serrate": 0.001, "copy": 0.0005, "loop by threads": 0.1, "loop by warps": 0.01, "DeviceReduce": 0.002}
    row = {"name": "sum/short/1", "seconds": seconds} if name == "serrate_cub" else {"name": "floor", "seconds": rounds}
    file = sys.argv[sys.argv.index("--json") + 1] if "--json" in sys.argv else None
    if file:
        with open(file + ".unfinished", "w") as stream:
            json.dump({"elements": 10**8, "disturbed": ["ceil"], "workloads": [row | {"bytes": 10**9}]}, stream)
    if name == os.environ.get("HANGS"):
        time.sleep(20)
    if name == os.environ.get("FAILS"):
        print("x" * 3_000_000, "\\nthe last word")
        sys.exit(1)
    if file:
        os.rename(file + ".unfinished", file)
"""
DRIVER_QUERY = """
    import os, sys
    print("Some GPU" if "--query-gpu=name" in sys.argv else os.environ.get("DRIVER", "1.2"))
"""
PAGE = "Before.\n<!-- figures: gpu -->\nNothing has run.\n<!-- end -->\nAfter.\n"


@unittest.skipUnless(shutil.which("xz"), "xz is not on the PATH")
class GpuRun(ToolTest):
    def setUp(self):
        super().setUp()
        for folder in ("inner/bin", "inner/sanitizer", "bundle/xz", "path"):
            (self.folder / folder).mkdir(parents=True)
        for program in PROGRAMS:
            self.fake_program(f"inner/bin/serrate_{program}", STAND_IN)
        self.fake_program("path/compute-sanitizer", STAND_IN)
        self.fake_program("path/nvidia-smi", DRIVER_QUERY)
        for missing in ("xz", "python3"):
            self.fake_program(f"path/{missing}", "raise SystemExit(1)")
        self.pack_programs("abc")
        shutil.copy(shutil.which("xz"), self.folder / "bundle/xz")
        shutil.copy(ROOT / "ci/gpu-run", self.folder / "bundle/run")
        self.archive = self.folder / "my results/gpu-results.tar.gz"
        self.page = self.folder / "page.md"
        self.page.write_text(PAGE)

    def pack_programs(self, commit):
        (self.folder / "inner/build.txt").write_text(f"commit: {commit}\nnvcc: 12.9\n")
        with lzma.open(self.folder / "bundle/programs.tar.xz", "w") as packed, tarfile.open(None, "w", packed) as tar:
            tar.add(self.folder / "inner", ".")

    def start(self, *parts, results="my results", **environment):
        environment = os.environ | environment | {"PATH": f"{self.folder / 'path'}:{os.defpath}"}
        command = ["bundle/run", results, *parts]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "start_new_session": True}
        return subprocess.Popen(command, cwd=self.folder, env=environment, **options)

    def run_parts(self, status, *parts, **environment):
        with self.start(*parts, **environment) as run:
            output = run.communicate(timeout=120)[0]
        self.assertEqual(run.returncode, status, output)
        return output

    def tables(self, *archives):
        self.assertEqual(self.call(gpu_figures.main, *(archives or [self.archive]), "--page", self.page), 0)
        return self.page.read_text()

    def test_a_whole_run_leaves_one_file_from_which_the_tables_come(self):
        self.run_parts(0)
        self.assertEqual(list(self.archive.parent.iterdir()), [self.archive])
        page = self.tables()
        self.assertRegex(page, r"(?s)^Before.*ran on one GPU: Some GPU.*driver 1\.2.*commit abc.*After\.\n$")
        self.assertNotIn("Nothing has run", page)
        self.assertRegex(page, r"\| Passed \|.*`memcheck`.*`synccheck`")
        self.assertIn("| Skipped | `peers` |", page)
        self.assertIn("| `floor` | 1,000 | 2,000 | 250 |", page)
        self.assertIn("| `sum` | 1,000 / 2,000 / 100 / 500 |", page)
        self.assertIn("| `floor` | 4.00", page)
        self.assertIn("No steady time: `ceil`.", page)

    def test_a_failure_does_not_stop_the_run_and_its_log_is_cut(self):
        self.run_parts(1, "first", FAILS="serrate_properties")
        log = gpu_figures.read_archive(self.archive)["properties.log"]
        self.assertRegex(log, r"(?s)^serrate_properties --space device.*the last word\n$")
        self.assertLess(len(log), 1_100_000)
        self.assertRegex(self.tables(), r"\| Failed \| `properties` \|")
        self.assertIn("| `sum` |", self.tables())

    def test_a_step_that_runs_out_of_time_leaves_its_results(self):
        self.run_parts(1, "first", HANGS="serrate_cub", SERRATE_STEPS="lists", SERRATE_STEP_SECONDS="3")
        self.assertRegex(self.tables(), r"(?s)Failed, out of time \| `lists`.*\| `sum` \|")

    def test_a_run_that_is_killed_leaves_the_steps_before(self):
        with self.start("first", HANGS="serrate_cub", TMPDIR=str(self.folder)) as run:
            next(line for line in run.stdout if line.startswith("lists has started"))
            os.killpg(run.pid, signal.SIGKILL)
        self.assertIn("| `floor` | 1,000 |", self.tables())

    def test_parts_add_up_in_one_folder_or_in_several(self):
        self.run_parts(0, "first")
        self.run_parts(0, "bench", results="later", DRIVER="1.3")
        apart = self.tables(self.archive, self.folder / "later/gpu-results.tar.gz")
        self.run_parts(0, "bench", DRIVER="1.3")
        self.assertEqual(self.tables(), apart)
        self.assertRegex(apart, r"(?s)\| `sum` \|.*The worst of 1 ")

    def test_a_bundle_unpacked_over_an_older_one_runs_its_own_programs(self):
        self.assertIn("commit: abc", self.run_parts(0, "bench"))
        self.pack_programs("def")
        self.assertIn("commit: def", self.run_parts(0, "bench", results="later"))

    def test_a_rehearsal_mixes_with_no_real_run_and_changes_no_page(self):
        self.run_parts(0, "bench", SERRATE_SMALL="1")
        self.assertEqual(self.tables(), PAGE)
        self.assertIn("| `floor` |", self.output)
        self.assertIn("another kind of GPU, build or size", self.run_parts(2, "bench"))
        self.run_parts(0, "bench", results="real")
        self.assertEqual(self.call(gpu_figures.main, self.archive, self.folder / "real/gpu-results.tar.gz"), 1)
        self.assertIn("another kind of GPU, build or size", self.output)

    def test_bad_input_is_named(self):
        self.assertIn("Usage", self.run_parts(2, "fist"))
        self.assertIn("no step ran", self.run_parts(2, "first", SERRATE_STEPS="nothing"))
        self.archive.write_bytes(self.archive.read_bytes()[:60])
        self.assertEqual(self.call(gpu_figures.main, self.archive, "--page", self.page), 1)
        self.assertIn("not a whole tar archive", self.output)
        self.assertEqual(self.page.read_text(), PAGE)
