import random
from unittest import mock

from tools import bench_compare
from tools.tests.support import ToolTest

SERVER = """
    import json, os, sys
    first_process = not os.path.exists(sys.argv[0] + ".ran")
    open(sys.argv[0] + ".ran", "w")
    turn = 0
    print(json.dumps({"context": {"threads": 2}, "workloads": list(seconds())}), flush=True)
    for turn, line in enumerate(sys.stdin):
        command, argument = line.split()
        if command == "prepare":
            name = argument
        print(json.dumps({"seconds": seconds()[name], "disturbed": disturbed()}), flush=True)
"""


class Statistics(ToolTest):
    def test_t_matches_the_tables(self):
        for confidence, freedom, t in ((0.95, 1, 12.706), (0.95, 2, 4.303), (0.95, 5, 2.571), (0.999, 10, 4.587)):
            self.assertAlmostEqual(bench_compare.t_critical(confidence, freedom), t, places=3)

    def test_the_interval_holds_the_truth_as_often_as_it_claims(self):
        noise = random.Random(1)
        ratios = [
            bench_compare.ratio_of([1] * 10, [1.5 * noise.lognormvariate(0, 0.1) for _ in range(10)], 0.95)
            for _ in range(1000)
        ]
        self.assertAlmostEqual(sum(ratio.low < 1.5 < ratio.high for ratio in ratios), 950, delta=25)

    def test_a_stalled_round_hides_nothing(self):
        self.assertAlmostEqual(bench_compare.ratio_of([1] * 9 + [50], [2] * 10, 0.95).low, 2)


class Comparing(ToolTest):
    def compare(self, new_seconds, *options, base_busy="False", new_busy="False"):
        base_seconds = "{'floor': 1, 'take': 2}"
        base, new = (
            self.fake_program(side, f"seconds = lambda: {seconds}", f"disturbed = lambda: {busy}", SERVER)
            for side, seconds, busy in (("base", base_seconds, base_busy), ("new", new_seconds, new_busy))
        )
        with mock.patch.object(bench_compare, "PAUSE_SECONDS", 0):
            return self.call(bench_compare.main, "--base-program", base, "--program", new, *options)

    def test_a_slowdown_within_the_threshold_passes(self):
        self.assertEqual(self.compare("{'floor': 1.04, 'take': 1}"), 0)
        self.assertEqual(self.compare("{'floor': 1.04, 'take': 1}", "--threshold", 2), 1)

    def test_a_slowdown_fails(self):
        self.assertEqual(self.compare("{'floor': 1, 'take': 4}"), 1)
        self.assertIn("SLOWER: take takes 2.00 times", self.output)
        self.assertEqual(self.findings(), ("failed", {"floor": "passed", "take": "slower"}))
        self.assertRegex(self.summary("bench-compare"), r"(?s)`take` .* 2.000 .* slower .*`floor`")

    def findings(self):
        fields = self.verdict("bench-compare")
        return fields["verdict"], {row["name"]: row["finding"] for row in fields["details"]["workloads"]}

    def test_a_disturbed_side_is_undecided(self):
        for side in ("base_busy", "new_busy"):
            self.assertEqual(self.compare("{'floor': 1, 'take': 2}", **{side: "name == 'take'"}), 3)
            self.assertEqual(self.findings(), ("undecided", {"floor": "passed", "take": "disturbed"}))
            self.assertIn("UNDECIDED", self.output)
            self.assertNotIn("PASSED", self.output)

    def test_disturbed_rounds_neither_hide_nor_fake_a_slowdown(self):
        busy = "turn % 5 < 2"
        self.assertEqual(self.compare("{'floor': 1, 'take': 1 if disturbed() else 4}", new_busy=busy), 1)
        self.assertEqual(self.compare("{'floor': 1, 'take': 9 if disturbed() else 2}", new_busy=busy), 0)

    def test_a_disturbance_that_ends_passes(self):
        self.assertEqual(self.compare("{'floor': 1, 'take': 2}", new_busy="first_process"), 0)

    def test_a_slowdown_fails_beside_a_disturbed_workload(self):
        self.assertEqual(self.compare("{'floor': 1, 'take': 4}", new_busy="name == 'floor'"), 1)

    def test_noise_that_could_hide_a_slowdown_is_undecided(self):
        for even, odd in ((0.4, 2.5), (1.02, 1.1)):
            self.assertEqual(self.compare(f"{{'floor': {odd} if turn % 2 else {even}}}"), 3)
            self.assertEqual(self.findings(), ("undecided", {"floor": "unclear"}))

    def test_a_slowdown_that_fresh_processes_do_not_repeat_passes(self):
        self.assertEqual(self.compare("{'floor': 2 if first_process else 1, 'take': 2}"), 0)
        self.assertIn("1 suspect", self.output)

    def test_unshared_workloads_are_named(self):
        self.assertEqual(self.compare("{'floor': 1, 'sqrt': 9}"), 0)
        self.assertRegex(self.output, "(?s)only in base.*take.*only in new.*sqrt")
        self.assertEqual(self.compare("{'sqrt': 9}"), 2)
        self.assertIn("no workload in common", self.verdict("bench-compare")["reason"])

    def test_bad_options(self):
        self.assertEqual(self.call(bench_compare.main), 2)
        self.assertEqual(self.call(bench_compare.main, "no-such-revision"), 2)
        self.assertEqual(self.compare("{}", "--rounds", 1), 2)
