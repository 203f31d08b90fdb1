import tempfile
import unittest
from pathlib import Path

from tools import manual


def example(text):
    return manual.Block(Path("page.md"), 10, text)


class Manual(unittest.TestCase):
    def test_blocks_know_their_line_and_whether_they_are_programs(self):
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder) / "page.md"
            page.write_text("# A\n\n```cpp\nf();\n```\n```sh\nls\n```\n```cpp\n#include <a>\n```\n")
            found = [(block.first_line, block.text, block.is_program) for block in manual.blocks_of(page)]
        self.assertEqual(found, [(4, "f();\n", False), (10, "#include <a>\n", True)])

    def test_each_claim_becomes_a_check_on_its_own_line(self):
        lines = manual.checked_lines(example("f(a);  // a is [1, 2]; n is -1\n// In words.\n// a by p.q() is [[]]\n"))
        check = 'EXPECT_PRED2(manual::agrees, manual::text_of({}), "{}");'.format
        self.assertEqual(
            lines, [f"f(a); {check('a', '[1, 2]')} {check('n', '-1')}", "", f" {check('a, p.q()', '[[]]')}"]
        )

    def test_a_statement_that_throws_runs_once_and_inside_its_check(self):
        check = 'EXPECT_PRED2(manual::contains, manual::error_of([&] {{ f(); }}), "{}");'.format
        self.assertEqual(manual.checked_lines(example("f();  // throws\n")), [check("")])
        self.assertEqual(manual.checked_lines(example("f();\n// throws: has 3 rows\n")), [check("has 3 rows"), ""])

    def test_what_would_go_unchecked_is_refused_with_its_place(self):
        for line in ("// gives [1]", "// the sum is 3", "// a is 1; b too", "// a is [1].", "// throws", "f();"):
            with self.subTest(line), self.assertRaisesRegex(manual.ManualError, "page.md:10: "):
                manual.checked_lines(example(line))

    def test_only_calls_before_a_check_count(self):
        text = (
            "const serrate::Offsets lists(exec, x);\nserrate::Offsets::uniform(exec, 1, 1).slice(exec, 0, 1);\n"
            "serrate::jagged_scan<Kokkos::Sum<int>>(exec, Kokkos::abs(x));  // x is 1\nserrate::neg(exec, x, x);\n"
        )
        self.assertEqual(manual.checked_calls(example(text)), {"Offsets", "uniform", "slice", "jagged_scan"})

    def test_a_failure_points_into_the_page(self):
        unit = manual.unit_of([example("f();  // a is 1\n")])
        self.assertIn("TEST(Page, Line10)", unit)
        self.assertIn('#line 10 "page.md"\nf();', unit)
