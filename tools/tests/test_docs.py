import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Docs(unittest.TestCase):
    def test_quoted_programs_are_the_examples_that_the_build_compiles(self):
        examples = {file.read_text() for file in ROOT.glob("examples/*.?pp")}
        pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        quoted = [code for page in pages for code in re.findall(r"```cpp\n(.*?)```", page.read_text(), re.DOTALL)]
        self.assertTrue(quoted)
        for code in quoted:
            self.assertIn(code, examples)
