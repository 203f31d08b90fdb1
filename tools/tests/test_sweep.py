import xml.etree.ElementTree as ET

from tools import sweep
from tools.tests.support import ToolTest

BEFORE = """
    import json, os, sys, time
    options = dict(zip(sys.argv[1::2], sys.argv[2::2]))
    threads, cases = int(options["--threads"]), int(options["--cases"])
    assert os.environ["OMP_WAIT_POLICY"] == "passive"
    failure, missed, status = "", [], None
"""
AFTER = """
    result = {"op": "floor", "law": "agrees", "cases": cases, "seconds": 0.5, "failure": failure}
    with open(options["--report"], "w") as file:
        json.dump({"properties": [result], "cases": {"floor": {"float": {"AVX2": cases}}}, "missed": missed}, file)
    sys.exit(status or int(bool(failure or missed)))
"""


class Planning(ToolTest):
    def test_few_seeds_run_every_thread_count(self):
        self.assertEqual(list(sweep.plan(range(7, 9))), [(s, t) for s in (7, 8) for t in sweep.THREAD_COUNTS])
        self.assertGreater(sweep.THREAD_COUNTS[-1], max(sweep.CORES, 3))

    def test_shards_split_the_seeds_and_each_has_every_thread_count(self):
        shards = [list(sweep.plan(sweep.seed_range("11-28")[sweep.shard(f"{i}/4")])) for i in (1, 2, 3, 4)]
        self.assertEqual(sorted(seed for shard in shards for seed, _ in shard), list(range(11, 29)))
        for shard in shards:
            self.assertEqual({threads for _, threads in shard}, set(sweep.THREAD_COUNTS))

    def test_bad_options(self):
        for bad in ("--seeds 0", "--seeds 5-4", "--shard 0/2", "--shard 3/2", "--shard 2/2", "--minutes nan", "--x"):
            with self.subTest(bad):
                self.assertEqual(self.call(sweep.main, "--check-options", "--seeds", 1, *bad.split()), 2)


class Sweeping(ToolTest):
    def sweep(self, behaviour, *options):
        program, self.junit = self.fake_program("properties", BEFORE, behaviour, AFTER), self.folder / "junit.xml"
        return self.call(sweep.main, "--program", program, "--junit", self.junit, *(options or ("--seeds", 4)))

    def totals(self):
        root = ET.parse(self.junit).getroot()
        return [int(root.get(name)) for name in ("tests", "failures", "errors")]

    def test_cases_are_summed(self):
        self.assertEqual(self.sweep(""), 0)
        self.assertRegex(self.output, r"floor +AVX2 +2000\n")
        self.assertEqual(self.totals(), [5, 0, 0])
        fields = self.verdict("sweep")
        self.assertEqual((fields["verdict"], fields["details"]["cases"]), ("passed", 2000))

    def test_a_bad_option_replaces_the_last_verdict(self):
        self.sweep("")
        self.assertEqual(self.sweep("", "--seeds", 0), 2)
        self.assertEqual(self.verdict("sweep")["verdict"], "undecided")

    def test_a_failure_is_shown_in_full(self):
        self.assertEqual(self.sweep(r"if threads == 2: failure = 'FAILED floor\nReplay: this'"), 1)
        self.assertIn("FAILED floor\nReplay: this", self.output)
        self.assertEqual(self.totals(), [5, 1, 0])
        self.assertIn("seed 2, 2 threads\n\n```text\nFAILED floor\nReplay: this\n```", self.summary("sweep"))
        fields = self.verdict("sweep")
        self.assertEqual(fields["verdict"], "failed")
        self.assertEqual(
            fields["details"]["failures"], [{"seed": 2, "threads": 2, "text": "FAILED floor\nReplay: this"}]
        )

    def test_a_crash_is_shown_in_full(self):
        self.assertEqual(self.sweep(r"if threads == 3: os.write(2, b'\x1b\xff in floor'); os.kill(os.getpid(), 9)"), 1)
        self.assertRegex(self.output, r"--seed 3 .* signal 9.*\n.* in floor")
        self.assertEqual(self.totals(), [5, 0, 1])

    def test_a_bad_exit_after_a_clean_report_fails(self):
        self.assertEqual(self.sweep("status = 1"), 1)

    def test_a_clean_exit_without_a_report_fails(self):
        self.assertEqual(self.sweep("sys.exit(0)"), 1)

    def test_a_hang_fails(self):
        hang = "import signal; signal.signal(signal.SIGABRT, lambda *_: sys.exit(3)); time.sleep(60)"
        self.assertEqual(self.sweep(hang, "--seeds", 4, "--jobs", 4, "--timeout", 0.5), 1)
        self.assertIn("Stopped after 0.5 s", self.output)

    def test_a_gap_that_another_run_covers_passes(self):
        self.assertEqual(self.sweep("missed = [f'gap {threads}']"), 0)

    def test_a_gap_of_all_runs_fails(self):
        self.assertEqual(self.sweep("missed = ['the tail', f'gap {threads}']"), 1)
        self.assertEqual(self.output.count("INCOMPLETE"), 1)
        self.assertIn("| `the tail` |", self.summary("sweep"))

    def test_a_failed_run_covers_nothing(self):
        self.sweep("failure, missed = ('FAILED', []) if threads == 1 else ('', ['the tail'])")
        self.assertIn("INCOMPLETE: the tail", self.output)

    def test_zero_cases_fail(self):
        self.assertEqual(self.sweep("cases = 0"), 1)

    def test_refused_options_end_the_sweep(self):
        self.assertEqual(self.sweep("print('no property matches'); sys.exit(2)", "--seeds", 1000), 2)
        self.assertEqual(self.output.count("no property matches"), 1)
        self.assertRegex(self.summary("sweep"), "(?s)undecided.*no property matches")

    def test_a_time_limit_still_runs_every_thread_count(self):
        self.assertEqual(self.sweep("", "--minutes", 1e-9), 0)
        self.assertIn("4 runs", self.output)
