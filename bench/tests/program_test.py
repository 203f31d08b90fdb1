"""Runs the benchmark program in the folder SERRATE_BIN as a user would."""

import json
import os
import re
import struct
import subprocess
import sys
import unittest
from pathlib import Path

from bench.server import Server
from tools import figures
from tools.tests.support import ToolTest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ["SERRATE_BIN"])


class ProgramTest(ToolTest):
    def run_program(self, *options, program="serrate_bench", **settings):
        command = [BIN / program, *map(str, options)]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=600, **settings)

    def bench(self, *options, **settings):
        result = self.run_program(*options, **settings)
        self.assertEqual(result.returncode, 0, result)
        return result.stdout

    def rows(self, *options):
        return re.findall(r"(?m)^ +\d+/\d+  (\S+)", self.bench("--rounds", 1, *options))

    def lengths(self, *lengths):
        header = f"{{'descr': '<i8', 'fortran_order': False, 'shape': ({len(lengths)},), }}\n".encode()
        file = self.folder / "lengths.npy"
        file.write_bytes(
            b"\x93NUMPY\1\0" + struct.pack(f"<H{len(header)}s{len(lengths)}q", len(header), header, *lengths)
        )
        return file


class Choosing(ProgramTest):
    def test_the_default_is_short_and_ends_with_a_summary(self):
        output = self.bench("--rounds", 1)
        self.assertEqual(len(re.findall(r"(?m)^ +\d+/27  ", output)), 27)
        self.assertIn("27 workload(s) gave the reference's result.", output)

    def test_list_and_filter_search_all(self):
        self.assertGreater(len(self.bench("--list").split()), 300)
        self.assertEqual(self.rows("--filter", "^trunc/float/1e2"), ["trunc/float/1e2"])
        self.assertEqual(self.rows("--all", "--filter", "^trunc/float/1e2"), ["trunc/float/1e2"])

    def test_a_hand_loop_may_lose_the_digits_that_a_huge_list_costs_it(self):
        self.assertEqual(self.rows("--filter", "^jagged_softmax/one_huge"), ["jagged_softmax/one_huge"])

    def test_the_sorts_are_checked_and_timed_beside_vqsort(self):
        file = self.lengths(3, 0, 300, 1, 2, 2, 2, 9)
        every = {"jagged_sort", "jagged_argsort", "jagged_top_k"}
        for dtype, ops in (("float", every), ("int32", every), ("double", {"jagged_sort"}), ("half", set())):
            with Server(BIN / "serrate_bench", ["--lengths", str(file), "--dtype", dtype]) as server:
                for op in every:
                    rivals = server.prepare(f"{op}/custom")["rivals"]
                    self.assertEqual(rivals, ["loop", "vqsort"] if op in ops else ["loop"])
                    self.assertGreater(server.time(rivals[-1]), 0)

    def served(self, *options):
        """Checks each workload against the reference, without the time that rounds take."""
        names = self.bench("--list", *options).split()
        self.bench("--serve", *options, input="".join(f"prepare {name}\n" for name in names))
        return {name.removesuffix("/custom") for name in names}

    def test_own_lengths_get_the_per_list_ops_too(self):
        file = self.lengths(3, 0, 40, 1, 0)
        always = {"jagged_to_dense", "jagged_sum", "jagged_cumsum", "jagged_filter", "jagged_pairs"}
        self.assertLess(always | {"jagged_softmax", "jagged_sort"}, self.served("--lengths", file))
        self.assertLess(always | {"embedding_bag", "jagged_dense_bmm"}, self.served("--lengths", file, "--columns", 3))
        for dtype in ("half", "bfloat16", "double", "int32", "int64"):
            for columns in (1, 2):
                self.assertLess(always, self.served("--lengths", file, "--dtype", dtype, "--columns", columns))
        self.assertLess(always, self.served("--offsets", self.lengths(0, 0, 0)))

    def test_offsets_give_the_lists_that_their_lengths_do(self):
        def prepared(*options):
            return self.bench("--serve", *options, input="prepare jagged_to_dense/custom\n").splitlines()[-1]

        by_lengths = prepared("--lengths", self.lengths(3, 0, 40))
        self.assertEqual(prepared("--offsets", self.lengths(0, 3, 3, 43)), by_lengths)
        self.assertNotEqual(prepared("--offsets", self.lengths(0, 0, 3, 3, 43)), by_lengths)

    def test_ops_that_are_too_large_on_skewed_lengths_are_named(self):
        result = self.run_program("--list", "--lengths", self.lengths(10**6, *[0] * 10**6))
        self.assertIn("jagged_sum/custom", result.stdout)
        self.assertRegex(result.stderr, "(?s)too large.*padding ops.*too large.*jagged_pairs")

    def test_the_script_s_help_has_the_program_s_flags(self):
        script = subprocess.check_output([ROOT / "ci/bench", "--help"], text=True)
        flags = [
            set(re.findall(r"--[a-z-]+", text)) - {"--serve", "--peers"} for text in (script, self.bench("--help"))
        ]
        self.assertEqual(*flags)


class Surveying(ProgramTest):
    SMALL = ("--large-bytes", 100000)

    def test_a_seed_draws_the_same_workloads_again_and_another_does_not(self):
        drawn = [self.bench("--survey", 20, "--seed", seed, "--list").split() for seed in (7, 7, 8)]
        self.assertEqual((len(drawn[0]), drawn[0]), (20, drawn[1]))
        self.assertNotEqual(drawn[0], drawn[2])

    def test_every_op_is_drawn_and_agrees_with_its_loop_and_the_reference(self):
        one_of_each = {name.split("/")[0]: name for name in self.bench("--survey", 2000, "--list").split()}
        ordinary = {name.split("/")[0] for name in self.bench("--list").split()}
        self.assertEqual(ordinary - one_of_each.keys(), {"attention", "dimuon", *(f"adl{n}" for n in range(3, 9))})
        chosen = f"^({'|'.join(one_of_each.values())})$"
        output = self.bench("--survey", 2000, "--filter", chosen, "--json", "survey.json", *self.SMALL)
        rows = json.loads((self.folder / "survey.json").read_text())["workloads"]
        self.assertEqual({row["name"] for row in rows}, set(one_of_each.values()))
        timed = [row["name"] for row in rows if row["seconds"]["loop"] > figures.SHORTEST_LOOP]
        self.assertRegex(output, rf"(?s)op +cases +mean.*\n{timed[0].split('/')[0]} +\d.*The worst cases")
        self.assertRegex(
            output, rf"\nAll +{len(timed)} .*\nWithout math and half +{sum(map(figures.is_plain, timed))} "
        )

    def test_the_printed_command_runs_that_case_again(self):
        output = self.bench("--survey", 200, "--filter", "^sin", *self.SMALL)
        command = re.search(r"ci/bench (.*)", output)[1]
        self.assertIn(f"ci/bench {command}\n", self.bench(*command.split()))


class Refusing(ProgramTest):
    def assert_refused(self, options, words, program):
        with self.subTest(options=options, program=program):
            before = sorted(self.folder.rglob("*"))
            result = self.run_program(*options, program=program)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(words, result.stderr)
            self.assertEqual(sorted(self.folder.rglob("*")), before)

    def test_bad_options_are_refused_before_the_build(self):
        (self.folder / "folder").mkdir()
        (self.folder / "lengths.csv").write_text("3\n0\n")
        for *options, words in (
            ("--lengths", "", "the name is empty"),
            ("--lengths", "missing.npy", "missing.npy is not a file"),
            ("--lengths", "lengths.csv", "numpy.save"),
            ("--lengths", self.lengths(3, -1), "entry 1 is -1"),
            ("--offsets", "the name is empty"),
            ("--offsets", "lengths.npy", "offsets must start at 0"),
            ("--offsets", "lengths.npy", "--lengths", "lengths.npy", "excludes"),
            ("--events", "folder", "--offsets", "lengths.npy", "--offsets without a file"),
            ("--events", "folder", "--offsets", "met.npy is not a file"),
            ("--threads", 100000, "--threads"),
            ("--threads", -1, "--threads"),
            ("--rounds", 0, "--rounds"),
            ("--rounds", "", "--rounds"),
            ("--space", "gpu", "--space"),
            ("--dtype", "", "--dtype"),
            ("--filter", "(", "not a regular expression"),
            ("--json", "folder", "--json takes a file"),
            ("--json", "", "--json takes a file"),
            ("--json", "missing/results.json", "does not exist"),
            ("--survey", 0, "--survey"),
            ("--seed", 3, "requires --survey"),
            ("--survey", 5, "--scale", 2, "excludes"),
            ("--survey", 5, "--columns", 2, "draws its own shapes"),
            ("--fliter", "floor", "--fliter"),
        ):
            for program in ("serrate_bench_options", "serrate_bench"):
                self.assert_refused(options, words, program)

    def test_offsets_are_not_taken_for_lengths(self):
        for entries in ((0, 3, 3, 43), (0, 0), (0,)):
            options = ("--list", "--lengths", self.lengths(*entries))
            self.assert_refused(
                options, "numpy.cumsum([0, *lengths]) in their place, and pass --offsets", "serrate_bench"
            )

    def test_a_case_s_wrong_part_is_named_with_its_choices(self):
        self.assert_refused(("--case", "sum/5/right/float/l2"), "'5' where it needs one of: 1, 2, 3", "serrate_bench")
        self.assert_refused(("--case", "sum/1/right/float/l2/x"), "should end after", "serrate_bench")

    def test_what_cannot_fit_is_refused_before_the_work(self):
        for options in (
            ("--scale", 1000000),
            ("--scale", 2**40, "--filter", "jagged_mean/64"),
            ("--large-bytes", 2**40, "--scale", 2**40, "--filter", "floor/float/large"),
            ("--survey", 1, "--large-bytes", 2**40),
            ("--columns", 2**40),
            ("--lists", 2**40),
            ("--lengths", self.lengths(2**62, 2**62, 2**62)),
        ):
            self.assert_refused(options, "this machine's memory", "serrate_bench")


class Disturbing(ProgramTest):
    @unittest.skipUnless(Path("/proc/self/schedstat").exists(), "the system does not report waits for a core")
    def test_a_row_that_shares_its_core_is_marked_and_not_stored(self):
        core = {min(os.sched_getaffinity(0))}
        pinned = {"preexec_fn": lambda: os.sched_setaffinity(0, core)}
        for _ in range(3):
            busy = self.enterContext(subprocess.Popen([sys.executable, "-c", "while True: pass"], **pinned))
            self.addCleanup(busy.kill)
        output = self.bench("--filter", "^floor/float/1e5", "--threads", 1, "--json", "results.json", **pinned)
        self.assertRegex(output, r"floor/float/1e5 +disturbed\n")
        self.assertNotIn("plain copy", output)
        results = json.loads((self.folder / "results.json").read_text())
        self.assertEqual((results["workloads"], results["disturbed"]), ([], ["floor/float/1e5"]))
        case = ("--case", "unique/1/right/float/l3", "--large-bytes", 2**26)
        output = self.bench(*case, "--threads", 1, "--json", "survey.json", **pinned)
        self.assertIn("The cores were busy during 1 of them", output)
        self.assertTrue(json.loads((self.folder / "survey.json").read_text())["workloads"][0]["disturbed"])


class Stopping(ProgramTest):
    def test_a_killed_run_leaves_its_results_so_far_and_the_earlier_ones(self):
        for program, *options in (("serrate_bench", "--all"), ("serrate_cub",)):
            (self.folder / "run.json").write_text("earlier")
            command = [BIN / program, *options, "--rounds", "1", "--json", "run.json"]
            with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True) as run:
                rows = (line for line in run.stdout if re.match(r" +\d+/\d+ |\w+/\w+/\d", line))
                first, _ = next(rows), next(rows)
                run.kill()
            self.assertEqual((self.folder / "run.json").read_text(), "earlier")
            so_far = json.loads((self.folder / "run.json.unfinished").read_text())
            names = [row["name"] for row in so_far["workloads"]] + so_far.get("disturbed", [])
            self.assertTrue(set(names) & set(first.split()), (first, names))


class BesideCub(ProgramTest):
    def test_every_op_runs_on_every_shape(self):
        table = self.bench("--elements", 200, "--rounds", 1, "--json", "lists.json", program="serrate_cub")
        names = re.findall(r"(?m)^(\w+)/(\w+)/(\w+) +\d", table)
        self.assertEqual([len(set(parts)) for parts in zip(*names, strict=True)], [19, 5, 5])
        rows = {
            row["name"]: row["seconds"] for row in json.loads((self.folder / "lists.json").read_text())["workloads"]
        }
        self.assertEqual(list(rows), list(map("/".join, names)))
        self.assertLessEqual({"serrate", "copy", "loop by threads"}, rows["softmax/short/3"].keys())

    def test_a_filter_must_match(self):
        result = self.run_program("--filter", "median", program="serrate_cub")
        self.assertEqual(result.returncode, 2)
        self.assertIn("no workload matches 'median'", result.stderr)
