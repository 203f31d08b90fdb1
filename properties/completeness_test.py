"""Every public op has a definition in reference/, which a property calls and NumPy or MPFR pins.

Usage: completeness_test.py PROGRAM
"""

import json
import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMPUTES_NOTHING = {"release_scratch"}
TAKES_NO_EXECUTION_SPACE = {"trusted"}


def text_of(folder: str) -> str:
    return "\n".join(file.read_text() for file in sorted((ROOT / folder).glob("*.hpp")))


def without_comments(code: str) -> str:
    return re.sub(r"//.*", "", code)


def public_ops(headers: str) -> set[str]:
    """The public functions outside serrate::detail whose first parameter is an execution space."""
    code = re.sub(r"^namespace (serrate::)?detail \{$.*?^\}  // namespace \1?detail$", "", headers, flags=re.M | re.S)
    code = re.sub(r"^ private:$.*?^( public:|\};)$", "", code, flags=re.M | re.S)
    return set(re.findall(r"(?<![:\w])(\w+)\(\s*const [\w: ]+& exec\b", without_comments(code))) - COMPUTES_NOTHING


def definitions(headers: str) -> set[str]:
    """The functions that are defined at the top level of a namespace."""
    return set(re.findall(r"^(?:template <[^>]*> )?(?:inline )?[\w:<>]+ (\w+)\([^;{]*\{", headers, flags=re.M))


def code_of_the_properties() -> str:
    """With the records, and the file that expects the unary ops' results for them."""
    files = [*ROOT.glob("properties/**/*.?pp"), *ROOT.glob("testing/ops/*.?pp"), *ROOT.glob("testing/unary.?pp")]
    return "\n".join(file.read_text() for file in files)


def named_definitions(code: str) -> set[str]:
    """It reads the text, as an inline definition leaves no symbol in the objects that call it."""
    code = without_comments(code)
    named = re.findall(r"(?:\breference::|\bSERRATE_OP\(|\bSERRATE_REFERENCE\()(\w+)", code)
    unary = re.findall(r"^  X\((\w+), +(?:Floating|Arithmetic),", code, flags=re.M)
    reductions = re.findall(r"\bBOTH_FORMS\((\w+)\)", code)
    return {*named, *unary, *reductions, *(f"jagged_{name}" for name in reductions)}


def unused_definitions(headers: str, callers: str) -> set[str]:
    """Those that neither the callers nor another line of the headers name. Listing an instance is no use of it."""
    code = re.sub(r"^REFERENCE_[^;]*;", "", without_comments(headers), flags=re.M)
    used = named_definitions(callers)
    return {name for name in definitions(code) - used if len(re.findall(rf"(?<![:.\w]){name}\b", code)) < 2}


def python_with_numpy() -> str | None:
    for python in filter(None, [sys.executable, *(shutil.which("python3", path=one) for one in os.get_exec_path())]):
        if subprocess.run([python, "-c", "import numpy"], check=False, capture_output=True).returncode == 0:
            return python
    return None


def pinned_ops(cases: str, pinned_values: str) -> set[str]:
    """From what regression.pins prints, and from pinned_values.inc."""
    by_numpy = {case[field] for case in json.loads(cases) for field in ("op", "through") if case[field]}
    return by_numpy | set(re.findall(r'^\{\.op = "(\w+)"', pinned_values, flags=re.M))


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

    def test_the_search_finds_each_way_to_name_a_definition(self) -> None:
        code = "reference::a(x); SERRATE_OP(b) SERRATE_REFERENCE(c) BOTH_FORMS(d)\n  X(e,  Floating, 0, 1, 0)\n"
        self.assertEqual(named_definitions(code), {"a", "b", "c", "d", "jagged_d", "e"})
        self.assertEqual(named_definitions("serrate::a(x); SERRATE_FUNCTION(b)  // reference::c"), set())

    def test_the_properties_call_the_definition_of_every_op(self) -> None:
        named = named_definitions(code_of_the_properties())
        self.assertEqual({op for op in self.ops if op.lower() not in named}, set(), "no record or property calls these")

    def test_the_search_finds_an_unused_definition(self) -> None:
        headers = "inline int a() { return 1; }\ninline int b() { return a(); }\nREFERENCE_FOR(Real, b);  // b\n"
        self.assertEqual(unused_definitions(headers, ""), {"b"})
        self.assertEqual(unused_definitions(headers, "reference::b()"), set())

    def test_no_definition_is_unused(self) -> None:
        callers = code_of_the_properties() + "".join(file.read_text() for file in ROOT.glob("testing/*.?pp"))
        self.assertEqual(unused_definitions(text_of("reference"), callers), set(), "nothing calls these in reference/")

    def test_the_search_finds_each_kind_of_pin(self) -> None:
        cases = '[{"op": "a", "through": null}, {"op": "b", "through": "c"}]'
        self.assertEqual(pinned_ops(cases, '{.op = "d", .inputs = {}},\n// {.op = "e"},\n'), {"a", "b", "c", "d"})

    def test_every_op_is_pinned(self) -> None:
        python = python_with_numpy()
        if python is None:
            self.skipTest("no python3 on the PATH has NumPy")
        cases = subprocess.check_output([python, "-m", "regression.pins"], cwd=ROOT, text=True)
        pinned = pinned_ops(cases, (ROOT / "regression/pinned_values.inc").read_text())
        self.assertEqual(self.ops - pinned, set(), "these lack a pin in regression/pins/")


if __name__ == "__main__":
    Completeness.program = sys.argv.pop(1)
    unittest.main()
