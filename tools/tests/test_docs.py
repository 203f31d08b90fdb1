import re
import unittest
from pathlib import Path

from bench.peers import results, table
from tools import figures

ROOT = Path(__file__).resolve().parents[2]


class Docs(unittest.TestCase):
    def test_quoted_programs_are_the_examples_that_the_build_compiles(self):
        examples = {file.read_text() for file in ROOT.glob("examples/*.?pp")}
        pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        quoted = [code for page in pages for code in re.findall(r"```cpp\n(.*?)```", page.read_text(), re.DOTALL)]
        self.assertTrue(quoted)
        for code in quoted:
            self.assertIn(code, examples)

    def test_the_tables_are_those_of_the_committed_results(self):
        for page in figures.PAGES:
            text = page.read_text()
            self.assertRegex(text, figures.BLOCK)
            self.assertEqual(figures.with_figures(text), text)
        whole = table.markdown(results.load(figures.RESULTS / "peers.json"))
        self.assertEqual((figures.RESULTS / "peers.md").read_text(), whole)

    def test_a_noisy_row_and_one_of_python_overhead_are_no_headline(self):
        quoted, marked = ("", f"2.00{results.TIMES} NumPy"), (figures.NOT_QUOTED, figures.NOT_QUOTED)
        for seconds, overhead, cells in (([2, 2, 2], 0, quoted), ([1, 2, 3], 0, marked), ([2, 2, 2], 1, marked)):
            form = {"peer": "NumPy", "status": "timed", "seconds": seconds, "overhead_seconds": overhead}
            row = {"threads": 1, "serrate": [1, 1, 1], "forms": [form]}
            self.assertEqual(figures.headline_cells(row), cells)
