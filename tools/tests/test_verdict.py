import json
import shutil
import subprocess
from pathlib import Path
from unittest import mock

from tools import verdict
from tools.tests.support import ToolTest
from tools.verdict import ROOT, Outcome, Report, Verdict


class Markdown(ToolTest):
    def test_a_name_stays_in_its_cell(self):
        for name, cell in (
            ("sum<T*, _A>", "`sum<T*, _A>`"),
            ("operator||", r"`operator\|\|`"),
            ("`a``b", "``` `a``b ```"),
            ("a\nb", "`a b`"),
        ):
            self.assertEqual(verdict.table(["Name"], [[verdict.code(name)]]), f"| Name |\n| --- |\n| {cell} |")

    def test_words_stay_words(self):
        self.assertEqual(verdict.text("<b> *a* [x](y)\n# `z`"), r"\<b\> \*a\* \[x\](y) # \`z\`")

    def test_output_cannot_end_its_block(self):
        self.assertEqual(verdict.block("a\n```\n\x1bb\n"), "````text\na\n```\n?b\n````")

    def test_what_is_long_is_cut_and_says_so(self):
        self.assertIn("abc\n[1,000 characters left out]\nxyz", verdict.block(f"abc{'-' * 1000}xyz", most=6))
        shown = verdict.table(["Name"], [["row"]] * (verdict.MOST_ROWS + 7))
        self.assertEqual(shown.count("row"), verdict.MOST_ROWS)
        self.assertIn("7 more", shown)


class Reporting(ToolTest):
    def setUp(self):
        super().setUp()
        Report("gate", []).finish(Verdict(Outcome.PASSED, "all is well"))

    def test_the_stored_sample_s_fields_are_still_written(self):
        old = json.loads((ROOT / "regression/release/samples/verdict-1.json").read_text())
        new = self.verdict("gate")
        self.assertLessEqual(set(old), set(new))
        self.assertEqual((new["format"], new["version"]), (old["format"], old["version"]))

    def test_a_run_that_does_not_finish_replaces_the_last_verdict(self):
        Report("gate", ["--check-options", "--cases", "3"])
        fields = self.verdict("gate")
        self.assertEqual((fields["verdict"], fields["finished"]), ("undecided", None))
        self.assertEqual(fields["arguments"], ["--cases", "3"])
        self.assertNotIn("passed", self.summary("gate"))

    def test_help_and_another_folder_leave_the_last_verdict(self):
        Report("gate", ["--help"])
        Report("gate", [f"--verdicts={self.folder}/a/b"])
        self.assertEqual(self.verdict("gate")["verdict"], "passed")
        self.assertEqual(sorted(file.name for file in (self.folder / "a/b").iterdir()), ["gate.json", "gate.md"])

    def test_a_full_disk_leaves_neither_a_part_nor_the_last_verdict(self):
        def write_a_part(file, *_, **__):
            file.write_bytes(b"{")
            raise OSError(28, "No space left on device")

        with mock.patch.object(Path, "write_text", write_a_part):
            self.assertEqual(self.call(lambda arguments: Report("gate", arguments)), 2)
        self.assertIn("No space left", self.output)
        self.assertEqual(list(verdict.FOLDER.iterdir()), [])


class Scripts(ToolTest):
    def test_a_failed_set_up_replaces_the_last_verdict(self):
        for folder in ("ci", "tools"):
            shutil.copytree(ROOT / folder, self.folder / folder)
        self.fake_program("ci/setup", "raise SystemExit(9)")
        for gate in ("coverage", "bench-gate", "bench-compare"):
            with self.subTest(gate):
                Report(gate, []).finish(Verdict(Outcome.PASSED, "all is well"))
                self.assertEqual(subprocess.run([self.folder / "ci" / gate]).returncode, 9)
                self.assertEqual(self.verdict(gate)["verdict"], "undecided")
