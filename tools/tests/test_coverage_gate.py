import os
from unittest import mock

from tools import coverage_gate
from tools.tests.support import ToolTest

GCOVR = """
    import json, sys
    def tally(lines, branches):
        return dict(line_covered=lines, line_total=1000, line_percent=lines / 10,
                    branch_covered=branches, branch_total=1000, branch_percent=branches / 10)
    files = [{"filename": "optimized/whole.cpp"} | tally(1000, 1000)]
    files.append({"filename": "optimized/a|b.cpp"} | tally(*covered))
    json.dump({"files": files} | tally(*covered), open(sys.argv[sys.argv.index("--json-summary") + 1], "w"))
"""


class Coverage(ToolTest):
    def setUp(self):
        super().setUp()
        for folder in ("build/coverage/bin", "optimized", "reference"):
            (self.folder / folder).mkdir(parents=True)
        self.enterContext(mock.patch.object(coverage_gate, "ROOT", self.folder))
        self.enterContext(mock.patch.dict(os.environ, PATH=f"{self.folder}:{os.defpath}"))

    def gate(self, covered, properties_status=0):
        self.fake_program("build/coverage/bin/serrate_properties", f"raise SystemExit({properties_status})")
        self.fake_program("gcovr", f"covered = {covered}" if covered else "raise SystemExit(1)", GCOVR)
        return self.call(coverage_gate.main), self.verdict("coverage")["verdict"]

    def test_the_least_shares_pass(self):
        self.assertEqual(self.gate((950, 850)), (0, "passed"))
        self.assertIn(r"| `optimized/a\|b.cpp` | 50 | 150 |", self.summary("coverage"))
        self.assertNotIn("whole.cpp", self.summary("coverage"))

    def test_less_of_either_fails(self):
        for covered, words in (((949, 850), "94.9% of lines"), ((950, 849), "84.9% of branches")):
            self.assertEqual(self.gate(covered), (1, "failed"))
            self.assertRegex(self.verdict("coverage")["reason"], f"^{words}[^;]*$")

    def test_a_failed_property_fails_whatever_was_covered(self):
        for covered in ((1000, 1000), None):
            self.assertEqual(self.gate(covered, properties_status=1), (1, "failed"))

    def test_the_last_run_s_counts_do_not_stand_in_for_a_broken_gcovr(self):
        self.gate((1000, 1000))
        self.assertEqual(self.gate(None), (2, "undecided"))

    def test_an_exclusion_marker_is_refused(self):
        (self.folder / "reference/sum.hpp").write_text("// LCOV_EXCL_LINE\n")
        self.assertEqual(self.gate((1000, 1000)), (2, "undecided"))
        self.assertIn("reference/sum.hpp:1", self.output)
