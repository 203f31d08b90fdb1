import os
from unittest import mock

from tools import bench_gate
from tools.tests.support import ToolTest

VALGRIND = r"""
    import re, sys
    file = next(argument for argument in sys.argv if "out-file" in argument).split("=")[1]
    pattern, job, jobs = sys.argv[-3], int(sys.argv[-2]), int(sys.argv[-1])
    print(f"compiler: {compiler}\narchitecture: x86_64\npath: AVX2")
    open(file, "w").write("desc: Trigger: Program termination\ntotals: 0\n")
    for i, name in enumerate([name for name in counts if re.search(pattern, name)][job::jobs]):
        open(f"{file}.{i + 1}", "w").write(f"desc: Trigger: Client Request: {name}\ntotals: {counts[name]}\n")
"""


class Gate(ToolTest):
    def setUp(self):
        super().setUp()
        self.baseline = self.folder / "baseline.json"
        self.assertEqual(self.gate({"floor": 1000, "take": 2000}, "--accept"), 0)

    def gate(self, counts, *options, compiler="GNU 12"):
        self.fake_program("valgrind", f"counts, compiler = {counts!r}, {compiler!r}", VALGRIND)
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            return self.call(bench_gate.main, "--baseline", self.baseline, *options)

    def test_five_percent_more_and_any_fewer_pass(self):
        self.assertEqual(self.gate({"floor": 1050, "take": 1000}), 0)
        self.assertIn("-50.0%", self.output)

    def test_more_fails_until_accepted(self):
        slower = {"floor": 1051, "take": 2000}
        self.assertEqual(self.gate(slower), 1)
        self.assertRegex(self.output, r"floor +1,000 +1,051 +\+5.1% +FAILED")
        self.gate(slower, "--accept")
        self.assertEqual(self.gate(slower), 0)

    def test_a_workload_missing_from_either_side_fails(self):
        self.assertEqual(self.gate({"floor": 1000, "sqrt": 5}), 1)
        self.assertRegex(self.output, r"sqrt .* new +FAILED\ntake .* gone +FAILED")

    def test_a_filter_applies_to_both_sides(self):
        self.assertEqual(self.gate({"floor": 1000, "take": 9000}, "--filter", "floor"), 0)
        self.assertEqual(self.gate({"floor": 1000}, "--filter", "nothing"), 2)

    def test_a_count_of_zero_gives_no_verdict(self):
        self.assertEqual(self.gate({"floor": 0, "take": 2000}), 2)

    def test_another_compiler_gives_no_verdict_without_a_base(self):
        self.assertEqual(self.gate({"floor": 5000}, compiler="Clang 19"), 2)
        self.assertRegex(self.output, "GNU 12.*Clang 19.*--base")
        with mock.patch.multiple(bench_gate, commit_of=mock.Mock(), build_revision=lambda *_: self.folder / "old"):
            self.assertEqual(self.gate({"floor": 5000}, "--base", "main", compiler="Clang 19"), 0)

    def test_an_unusable_baseline_gives_no_verdict(self):
        for text in ("", "[]", self.baseline.read_text().replace('"version": 1', '"version": 2')):
            with self.subTest(text):
                self.baseline.write_text(text)
                self.assertEqual(self.gate({"floor": 1000, "take": 2000}), 2)
