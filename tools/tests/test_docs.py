import re
import unittest
from pathlib import Path

from bench.peers import results, table
from properties import completeness_test
from tools import figures, manual

ROOT = Path(__file__).resolve().parents[2]


def prose_of(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)$", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Docs(unittest.TestCase):
    def test_quoted_programs_are_the_examples_that_the_build_compiles(self):
        examples = {file.read_text() for file in ROOT.glob("examples/**/*.?pp")}
        quoted = [block for page in manual.pages() for block in manual.blocks_of(page) if block.is_program]
        self.assertTrue(quoted)
        for block in quoted:
            self.assertTrue(block.text in examples, f"{block.page}:{block.first_line} is no file of examples/")

    def test_every_op_has_a_checked_example(self):
        ops = completeness_test.Completeness.ops | completeness_test.COMPUTES_NOTHING | {"combinations", "cross"}
        shown = {name for example in manual.examples() for name in manual.checked_calls(example)}
        self.assertEqual(ops - shown, set(), "these lack an example in docs/")

    def test_links_lead_to_a_file_and_a_heading(self):
        for page in manual.pages():
            for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([^)]+))?\)", prose_of(page)):
                with self.subTest(page=page.name, link=f"{file}#{anchor}"):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors_of(target))

    def test_the_tables_are_those_of_the_committed_results(self):
        for page in figures.PAGES:
            text = page.read_text()
            self.assertRegex(text, figures.BLOCK)
            self.assertEqual(figures.with_figures(text, figures.load(figures.RESULTS)), text)
        whole = table.markdown(results.load(figures.RESULTS / "peers.json"))
        self.assertEqual((figures.RESULTS / "peers.md").read_text(), whole)
