import contextlib
import io
import json
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path
from unittest import mock

from tools import verdict


class ToolTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        # A test must not replace the verdicts of the checkout's real gates.
        self.enterContext(mock.patch.object(verdict, "FOLDER", self.folder / "build/verdicts"))

    def verdict(self, gate):
        return json.loads((verdict.FOLDER / f"{gate}.json").read_text())

    def summary(self, gate):
        return (verdict.FOLDER / f"{gate}.md").read_text()

    def fake_program(self, name, *parts):
        file = self.folder / name
        file.write_text(f"#!{sys.executable} -S\n" + "\n".join(map(textwrap.dedent, parts)))
        file.chmod(0o755)
        return file

    def call(self, main, *arguments):
        """Returns the exit status, and keeps what was printed in self.output."""
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            try:
                status = main([str(argument) for argument in arguments])
            except SystemExit as ending:
                status = ending.code
        self.output = output.getvalue()
        return status
