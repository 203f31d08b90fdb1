"""Every public op has a function in reference/ and a property against it. Usage: completeness_test.py PROGRAM"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMPUTES_NOTHING = {"release_scratch"}
TAKES_NO_EXECUTION_SPACE = {"trusted"}


def text_of(folder: str) -> str:
    return "\n".join(file.read_text() for file in sorted((ROOT / folder).glob("*.hpp")))


def public_ops(headers: str) -> set[str]:
    """The public functions outside serrate::detail whose first parameter is an execution space."""
    code = re.sub(r"^namespace (serrate::)?detail \{$.*?^\}  // namespace \1?detail$", "", headers, flags=re.M | re.S)
    code = re.sub(r"^ private:$.*?^( public:|\};)$", "", code, flags=re.M | re.S)
    code = re.sub(r"//.*", "", code)
    return set(re.findall(r"(?<![:\w])(\w+)\(\s*const [\w: ]+& exec\b", code)) - COMPUTES_NOTHING


def definitions(headers: str) -> set[str]:
    """The functions that are defined at the top level of a namespace."""
    return set(re.findall(r"^(?:template <[^>]*> )?(?:inline )?[\w:<>]+ (\w+)\([^;{]*\{", headers, flags=re.M))


class Completeness(unittest.TestCase):
    program: str
    ops = public_ops(text_of("optimized/include/serrate")) | TAKES_NO_EXECUTION_SPACE

    def test_the_search_finds_the_ops_of_every_kind(self) -> None:
        self.assertLessEqual({"acos", "add", "jagged_argmin", "jagged_for_each", "Offsets", "slice"}, self.ops)
        new = "template <class Exec, class X>\nvoid jagged_new(const Exec& exec, const X& x) {}\n"
        self.assertEqual(public_ops(new), {"jagged_new"})
        self.assertEqual(public_ops(f"namespace detail {{\n{new}}}  // namespace detail\n"), set())

    def test_every_op_has_a_reference(self) -> None:
        defined = definitions(text_of("reference"))
        self.assertEqual({op for op in self.ops if op.lower() not in defined}, set(), "these lack one in reference/")

    def test_every_op_has_a_property(self) -> None:
        listed = subprocess.run([self.program, "--list", "--law", "agrees"], check=True, capture_output=True, text=True)
        checked = {line.split()[0] for line in listed.stdout.splitlines()}
        self.assertEqual(self.ops - checked, set(), "these lack one in properties/")


if __name__ == "__main__":
    Completeness.program = sys.argv.pop(1)
    unittest.main()
