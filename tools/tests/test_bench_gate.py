import os
from unittest import mock

from tools import bench_gate
from tools.function_counts import Profile
from tools.tests.support import ToolTest

VALGRIND = r"""
    import re, sys
    file = next(argument for argument in sys.argv if "out-file" in argument).split("=")[1]
    pattern, job, jobs = sys.argv[-3], int(sys.argv[-2]), int(sys.argv[-1])
    print(f"compiler: {compiler}\narchitecture: x86_64\npath: AVX2")
    open(file, "w").write("desc: Trigger: Program termination\ntotals: 0\n")
    for i, name in enumerate([name for name in counts if re.search(pattern, name)][job::jobs]):
        functions = counts[name] if isinstance(counts[name], dict) else {"kernel": counts[name]}
        dump = "".join(f"fn={function}\n0 {count}\n" for function, count in functions.items())
        dump += f"totals: {sum(functions.values())}\n"
        open(f"{file}.{i + 1}", "w").write(f"desc: Trigger: Client Request: {name}\n{dump}")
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

    def test_a_workload_that_grew_names_the_functions_that_grew(self):
        self.gate({"floor": {"kernel": 900, "Mask<T>::operator|(int)": 100}}, "--accept")
        self.assertEqual(self.gate({"floor": {"kernel": 900, "Mask<T>::operator|(long)": 300}}), 1)
        self.assertRegex(self.output, r"100 +300 +\+200  in Mask<T>::operator\|\n")
        self.assertIn(r"| `Mask<T>::operator\|` | 100 | 300 | +200 |", self.summary("bench-gate"))
        self.assertNotIn("kernel", self.output + self.summary("bench-gate"))
        fields = self.verdict("bench-gate")
        self.assertEqual(fields["verdict"], "failed")
        self.assertEqual(
            fields["details"]["workloads"][0]["functions"],
            [{"function": "Mask<T>::operator|", "before": 100, "now": 300, "growth": 200}],
        )

    def test_functions_that_are_not_the_baseline_s_are_not_compared(self):
        file = self.folder / "baseline.functions.json"
        stored = file.read_text()
        for text in (None, "[]", stored.replace('"total": 1000', '"total": 999'), stored.replace("1000}", '"x"}')):
            with self.subTest(text):
                file.write_text(text) if text else file.unlink()
                self.assertEqual(self.gate({"floor": 1100, "take": 2000}), 1)
                (row,) = self.verdict("bench-gate")["details"]["workloads"]
                self.assertEqual((row["functions"], row["heaviest_now"]), ([], {"kernel": 1100}))
                self.assertIn("only the heaviest now", self.summary("bench-gate"))

    def test_a_base_gives_its_own_functions(self):
        old = bench_gate.Counts("GNU 12", "x86_64", "AVX2", {"floor": 10}), {"floor": Profile(10, {"kernel": 10})}
        new = old[0], {"floor": Profile(15, {"kernel": 10, "check": 5})}
        stand_ins = {
            "commit_of": mock.Mock(),
            "build_revision": mock.Mock(),
            "measure": mock.Mock(side_effect=[old, new]),
        }
        with mock.patch.multiple(bench_gate, **stand_ins):
            self.assertEqual(self.gate({}, "--base", "main"), 1)
        self.assertIn("| `check` | 0 | 5 | +5 |", self.summary("bench-gate"))

    def test_accepting_leaves_no_verdict(self):
        self.gate({"floor": 9000})
        self.gate({"floor": 9000}, "--accept")
        self.assertEqual(list((self.folder / "build/verdicts").iterdir()), [])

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
        self.assertEqual(self.verdict("bench-gate")["verdict"], "undecided")
        with mock.patch.multiple(bench_gate, commit_of=mock.Mock(), build_revision=lambda *_: self.folder / "old"):
            self.assertEqual(self.gate({"floor": 5000}, "--base", "main", compiler="Clang 19"), 0)

    def test_an_unusable_baseline_gives_no_verdict(self):
        for text in ("", "[]", self.baseline.read_text().replace('"version": 1', '"version": 2')):
            with self.subTest(text):
                self.baseline.write_text(text)
                self.assertEqual(self.gate({"floor": 1000, "take": 2000}), 2)
