"""What a gate leaves behind: GATE.json for scripts, and GATE.md for people. docs/gates.md describes the format.

`python3 -m tools.verdict GATE [OPTION...]` marks a gate as started, for a script that has yet to install and build.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "build/verdicts"
FORMAT = {"format": "serrate-verdict", "version": 1}
# GitHub drops a summary above 1 MiB. The JSON is never cut.
MOST_ROWS = 100
MOST_CHARACTERS = 6000


class Outcome(Enum):
    """Each value is the gate's exit status."""

    PASSED = 0
    FAILED = 1
    STOPPED = 2  # it could not measure
    UNDECIDED = 3  # it measured, and cannot tell

    @property
    def word(self) -> str:
        return "undecided" if self is Outcome.STOPPED else self.name.lower()


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: str
    details: dict[str, Any] = field(default_factory=dict)
    sections: Sequence[str] = ()  # of Markdown

    def __str__(self) -> str:
        return f"{self.outcome.word.upper()}: {self.reason}"


def one_line(words: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]", " ", words)


def fence_for(words: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(ticks) + 1 for ticks in re.findall("`+", words))])


def text(words: str) -> str:
    """Markdown that shows these words as they are, within a line."""
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", one_line(words))


def code(name: str) -> str:
    fence, space = fence_for(name, 1), " " * ("`" in name)
    return f"{fence}{space}{one_line(name)}{space}{fence}"


def block(output: str, most: int = MOST_CHARACTERS) -> str:
    output = re.sub(r"[\x00-\x08\x0b-\x1f]", "?", output.rstrip())
    if len(output) > most:  # a failure begins with what is wrong, and ends with how to replay it
        output = f"{output[: most // 2]}\n[{len(output) - most:,} characters left out]\n{output[-most // 2 :]}"
    fence = fence_for(output, 3)
    return f"{fence}text\n{output}\n{fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Of cells in Markdown, with names first and figures after them. It is empty if there is no row."""
    rows = list(rows)
    if not rows:
        return ""
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows[:MOST_ROWS]]
    # A bar ends a cell even inside backticks.
    shown = "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)
    return shown + f"\n\nThe JSON has {len(rows) - MOST_ROWS} more." * (len(rows) > MOST_ROWS)


def write_whole(file: Path, content: str) -> None:
    partial = file.with_name(f"{file.name}.{os.getpid()}.partial")
    try:
        partial.write_text(content, encoding="utf-8", errors="replace")
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def checked_out_commit() -> str | None:
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout.strip() or None
    except OSError:
        return None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def add_option(parser: argparse.ArgumentParser) -> None:
    about = "where the JSON verdict and the Markdown summary go (default: build/verdicts)"
    parser.add_argument("--verdicts", type=Path, default=FOLDER, metavar="FOLDER", help=about)


class Report:
    """The two files of one run of a gate.

    Make it before the options are parsed. It replaces the last run's files at once with ones that say "undecided", so
    that a run which is refused, breaks or is killed cannot seem to have passed.
    """

    def __init__(self, gate: str, arguments: list[str] | None) -> None:
        self.gate = gate
        given = sys.argv[1:] if arguments is None else arguments
        self.arguments = [argument for argument in given if argument != "--check-options"]
        self.started, self.commit = now(), checked_out_commit()
        parser = argparse.ArgumentParser(prog=gate, add_help=False, allow_abbrev=False)
        add_option(parser)
        folder = parser.parse_known_args(given)[0].verdicts.absolute()
        self.json, self.markdown = folder / f"{gate}.json", folder / f"{gate}.md"
        if not {"-h", "--help"} & set(given):
            self._write(Verdict(Outcome.STOPPED, "The gate has started and not finished. Its log says why."), None)

    def finish(self, verdict: Verdict) -> int:
        """Writes the verdict, and returns the exit status."""
        self._write(verdict, now())
        return verdict.outcome.value

    def stop(self, error: object) -> int:
        print(f"{self.gate}: {error}", file=sys.stderr)
        return self.finish(Verdict(Outcome.STOPPED, str(error)))

    def withdraw(self) -> None:
        self.json.unlink(missing_ok=True)
        self.markdown.unlink(missing_ok=True)

    def _write(self, verdict: Verdict, finished: str | None) -> None:
        fields = FORMAT | {
            "gate": self.gate,
            "verdict": verdict.outcome.word,
            "reason": verdict.reason,
            "commit": self.commit,
            "arguments": self.arguments,
            "started": self.started,
            "finished": finished,
            "details": verdict.details,
        }
        origin = f"Started {self.started}" + (f" at commit {code(self.commit)}" if self.commit else "")
        origin += f" with {code(' '.join(self.arguments))}." if self.arguments else "."
        parts = [f"## {self.gate}: {verdict.outcome.word}", text(verdict.reason), *verdict.sections, origin]
        try:
            self.json.parent.mkdir(parents=True, exist_ok=True)
            self.withdraw()  # a full disk must not keep the older files
            write_whole(self.markdown, "\n\n".join(filter(None, parts)) + "\n")
            write_whole(self.json, json.dumps(fields, indent=1) + "\n")
        except OSError as error:
            print(
                f"{self.gate}: cannot write into {self.json.parent}: {error.strerror}. See --verdicts.", file=sys.stderr
            )
            raise SystemExit(Outcome.STOPPED.value) from None


if __name__ == "__main__":
    Report(sys.argv[1], sys.argv[2:])
