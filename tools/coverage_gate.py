"""Runs the instrumented properties, and fails below 95% of lines or 85% of branches."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from tools.verdict import ROOT, Outcome, Report, Verdict, add_option, code, table

LEAST_PERCENT = {"line": 95, "branch": 85}
PLURALS = {"line": "lines", "branch": "branches"}
SOURCES = ("optimized", "reference")
BUILD = Path("build/coverage")
MOST_FILES = 15

Json = dict[str, Any]


class CoverageError(RuntimeError):
    """The gate cannot reach a verdict."""


def refuse_exclusion_markers() -> None:
    command = ["grep", "-rnE", "(GCOVR?|LCOV)_EXCL", *SOURCES]
    if found := subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, errors="replace", check=False).stdout:
        raise CoverageError(f"exclusion markers are not allowed:\n{found.rstrip()}")


def properties_pass(cases: int) -> bool:
    print("==> running the properties", file=sys.stderr)
    # One thread, as the counters are not atomic. The cases still split their work into chunks.
    command = [str(BUILD / "bin/serrate_properties"), "--threads", "1", "--cases", str(cases)]
    env = {name: value for name, value in os.environ.items() if name != "SERRATE_PATH"}
    return subprocess.run(command, cwd=ROOT, env=env, check=False).returncode == 0


def read_counts() -> Json | None:
    """gcovr's summary, if it made one. It also writes the reports."""
    print("==> reading the counts", file=sys.stderr)
    command = ["gcovr", "--root", ".", *(f"--filter={folder}/" for folder in SOURCES), "--exclude-throw-branches"]
    command += ["--print-summary", "--txt", f"{BUILD}/summary.txt", "--json-summary", f"{BUILD}/summary.json"]
    command += ["--html-details", f"{BUILD}/html/index.html", "--xml", f"{BUILD}/cobertura.xml", str(BUILD)]
    if subprocess.run(command, cwd=ROOT, check=False).returncode != 0:
        return None
    print(f"Reports: {BUILD}/html/index.html, {BUILD}/cobertura.xml, {BUILD}/summary.txt")
    counts: Json = json.loads((ROOT / BUILD / "summary.json").read_text())
    return counts


def judge(counts: Json | None, passed: bool) -> Verdict:
    problems = [] if passed else ["the properties did not pass"]
    if counts is None:
        if passed:
            raise CoverageError("gcovr could not read the counts")
        return Verdict(Outcome.FAILED, f"{problems[0]}, and gcovr could not read the counts")

    def tally(of: Json) -> Json:
        return {name: {key: of[f"{kind}_{key}"] for key in ("covered", "total")} for kind, name in PLURALS.items()}

    def missed(file: Json) -> list[int]:
        return [file[name]["total"] - file[name]["covered"] for name in PLURALS.values()]

    totals, rows = tally(counts), []
    for kind, name in PLURALS.items():
        percent, least = counts[f"{kind}_percent"], LEAST_PERCENT[kind]
        totals[name] |= {"percent": percent, "least_percent": least}
        rows.append([name, f"{totals[name]['covered']:,}", f"{totals[name]['total']:,}", f"{percent}%", f"{least}%"])
        if percent < least:
            problems.append(f"{percent}% of {name} are covered, which is below {least}%")
    files = [{"name": file["filename"]} | tally(file) for file in counts["files"]]
    worst = sorted((file for file in files if any(missed(file))), key=missed, reverse=True)[:MOST_FILES]
    sections = [
        table(["", "Covered", "Of", "Share", "Least"], rows),
        table(
            ["Files that miss most", "Lines missed", "Branches missed"],
            ([code(file["name"]), *map(str, missed(file))] for file in worst),
        ),
    ]
    reason = "; ".join(problems) or "{line_percent}% of lines and {branch_percent}% of branches".format_map(counts)
    details = {"properties_passed": passed, **totals, "files": files}
    return Verdict(Outcome.FAILED if problems else Outcome.PASSED, reason, details, sections)


def main(arguments: list[str] | None = None) -> int:
    report = Report("coverage", arguments)
    parser = argparse.ArgumentParser(prog="coverage", description=__doc__, allow_abbrev=False)
    parser.add_argument("--cases", type=int, default=500, metavar="N", help="cases per op (default: 500)")
    add_option(parser)
    parser.add_argument("--check-options", action="store_true", help=argparse.SUPPRESS)  # fails before the build
    options = parser.parse_args(arguments)
    if options.cases < 1:
        parser.error("--cases needs a number above 0")
    try:
        refuse_exclusion_markers()
        if not shutil.which("gcovr"):
            raise CoverageError("gcovr is missing")
        if options.check_options:
            return 0
        passed = properties_pass(options.cases)
        verdict = judge(read_counts(), passed)
    except (CoverageError, OSError) as error:
        return report.stop(error)
    print(verdict)
    return report.finish(verdict)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
