from tools import ctest_options
from tools.tests.support import ToolTest


class CTestOptions(ToolTest):
    def test_what_ctest_understands_passes(self):
        for line in (
            "",
            "-R accuracy -E large -V",
            "-LE large|build -j 2",
            "-j2 --timeout 1.5 --stop-on-failure",
            "--repeat until-fail:3 --output-junit out.xml",
            "--show-only=json-v1",
            "-N -I 1,3 --no-tests=ignore",
        ):
            self.assertEqual(self.call(ctest_options.main, *line.split()), 0, self.output)

    def test_what_ctest_would_ignore_is_refused(self):
        for *arguments, words in (
            ("-R", "-R needs a value"),
            ("-R", "-V", "-R needs a value"),
            ("-L", "", "-L takes a value"),
            ("-j", "2", "foo", "unexpected argument 'foo'"),
            ("-V", "foo", "unexpected argument 'foo'"),
            ("accuracy", "unexpected argument 'accuracy'"),
            ("--timeout", "abc", "--timeout takes a number"),
            ("-j", "many", "-j takes a number"),
            ("-E", "(", "-E takes a value for <regex>"),
            ("--timeout=abc", "--timeout"),
            ("--test", "unknown option --test"),
        ):
            self.assertEqual(self.call(ctest_options.main, *arguments), 2, arguments)
            self.assertIn(words, self.output)
