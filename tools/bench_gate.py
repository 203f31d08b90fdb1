"""Counts the instructions of each workload under callgrind, and fails if one rose by more than 5%."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tools import function_counts
from tools.bench_compare import RevisionError, build_revision, commit_of
from tools.function_counts import Change, Profile
from tools.sweep import CORES
from tools.verdict import ROOT, Outcome, Report, Verdict, add_option, code, table, write_whole

FORMAT = {"format": "serrate-instruction-counts", "version": 1}
BASELINE = ROOT / "bench/baseline.json"
BASELINE_FUNCTIONS = ROOT / "tools/baseline.functions.json"
LIMIT_PERCENT = 5
SHOWN_PERCENT = 1
MOST_EXPLAINED = 30  # workloads in the summary
MOST_JOBS = 2  # the largest workloads take gigabytes each


class GateError(RuntimeError):
    """The gate cannot reach a verdict."""


@dataclass(frozen=True)
class Counts:
    compiler: str
    architecture: str
    path: str
    instructions: dict[str, int]

    @property
    def build(self) -> str:
        return f"{self.compiler} on {self.architecture} ({self.path})"


def read_baseline(file: Path) -> Counts:
    try:
        fields = json.loads(file.read_text())
        if {key: fields.pop(key, None) for key in FORMAT} != FORMAT:
            raise ValueError(f"it is not version {FORMAT['version']} of {FORMAT['format']}")
        baseline = Counts(**fields)
        if not all(isinstance(count, int) and count > 0 for count in baseline.instructions.values()):
            raise ValueError("a count is not a positive integer")
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise GateError(f"cannot use {file}: {error}. `ci/bench-gate --accept` writes a new one.") from None
    return baseline


def write_baseline(file: Path, counts: Counts) -> None:
    write_whole(file, json.dumps(FORMAT | asdict(counts), indent=1) + "\n")


def functions_file(baseline: Path) -> Path:
    return BASELINE_FUNCTIONS if baseline.resolve() == BASELINE else baseline.with_suffix(".functions.json")


def read_dumps(folder: Path) -> dict[str, Profile]:
    """Each profile that the program asked for, by workload."""
    profiles = {}
    for file in folder.iterdir():
        dump = file.read_text(errors="replace")
        if name := re.search(r"^desc: Trigger: Client Request: (.+)$", dump, re.MULTILINE):
            total = re.search(r"^totals: ([1-9]\d*)", dump, re.MULTILINE)
            if not total:
                raise GateError(f"callgrind counted nothing for {name[1]}")
            profiles[name[1]] = Profile(int(total[1]), function_counts.read_callgrind(dump))
    return dict(sorted(profiles.items()))


def measure(program: Path, pattern: str) -> tuple[Counts, dict[str, Profile]]:
    print(f"==> counting the instructions of {program}", file=sys.stderr)
    jobs = min(CORES, MOST_JOBS)
    # These would add to the count, or move it to another path.
    env = {name: value for name, value in os.environ.items() if not name.startswith(("SERRATE_", "KOKKOS_", "OMP_"))}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:

        def count_share(job: int) -> str:
            command = ["valgrind", "--tool=callgrind", "--quiet", "--instr-atstart=no", "--collect-atstart=no"]
            command += ["--compress-strings=no", f"--callgrind-out-file={folder}/{job}"]
            command += [str(program.absolute()), pattern, str(job), str(jobs)]
            result = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=env, check=False)
            if result.returncode != 0:
                raise GateError(f"{program} ended with status {result.returncode} under callgrind")
            return result.stdout

        outputs = list(pool.map(count_share, range(jobs)))
        profiles = read_dumps(Path(folder))
    if not profiles:
        raise GateError(f"no workload matches '{pattern}'" if pattern else f"{program} counted no workload")
    build = dict(re.findall(r"^(\w+): (.*)$", outputs[0], re.MULTILINE))
    instructions = {name: profile.total for name, profile in profiles.items()}
    return Counts(build["compiler"], build["architecture"], build["path"], instructions), profiles


@dataclass
class Move:
    """A workload whose count changed, or that one side lacks."""

    name: str
    before: int | None
    now: int | None
    functions: list[Change] = field(default_factory=list)
    heaviest_now: dict[str, int] = field(default_factory=dict)  # in their place, if the baseline has no functions

    @property
    def percent(self) -> float | None:
        return 100 * (self.now - self.before) / self.before if self.before and self.now else None

    @property
    def failed(self) -> bool:
        return self.percent is None or self.percent > LIMIT_PERCENT

    @property
    def cells(self) -> list[str]:
        change = f"{self.percent:+.1f}%" if self.percent is not None else "new" if self.now else "gone"
        return [*(f"{count:,}" if count else "-" for count in (self.before, self.now)), change, "FAILED" * self.failed]

    @property
    def function_rows(self) -> list[list[str]]:
        rows = [[name, "?", f"{count:,}", "?"] for name, count in self.heaviest_now.items()]
        for change in self.functions:
            before, bound = ("not stored", " or more") if change.before is None else (f"{change.before:,}", "")
            rows.append([change.function, before, f"{change.now:,}", f"{change.growth:+,}{bound}"])
        return rows


def moves_of(before: dict[str, int], stored: dict[str, Profile], after: dict[str, Profile]) -> list[Move]:
    moves = []
    for name in sorted({*before, *after}):
        move = Move(name, before.get(name), after[name].total if name in after else None)
        if move.percent is not None and abs(move.percent) < SHOWN_PERCENT:
            continue
        if move.percent is not None and move.percent > 0:
            if name in stored:
                move.functions = function_counts.changes(stored[name], after[name])
            else:
                move.heaviest_now = dict(Counter(after[name].heaviest().functions).most_common(3))
        moves.append(move)
    return moves


def print_moves(moves: list[Move]) -> None:
    if not moves:
        return
    width = max(len("workload"), *(len(move.name) for move in moves))

    def print_row(name: str, before: str, now: str, change: str, note: str) -> None:
        print(f"{name:{width}} {before:>14} {now:>14} {change:>14}  {note}".rstrip())

    print_row("workload", "before", "now", "change", "")
    for move in moves:
        print_row(move.name, *move.cells)
        for function, before, now, change in move.function_rows:
            print_row("", before, now, change, f"in {function}")


def sections_of(moves: list[Move]) -> list[str]:
    worst_first = sorted(moves, key=lambda move: (not move.failed, -(move.percent or 0)))
    rows = ([code(move.name), *move.cells] for move in worst_first)
    sections = [table(["Workload", "Before", "Now", "Change", ""], rows)]
    for move in [move for move in worst_first if move.function_rows][:MOST_EXPLAINED]:
        title = "Heaviest function now" if move.heaviest_now else "Function"
        rows = ([code(function), *cells] for function, *cells in move.function_rows)
        sections += [f"### {code(move.name)}: {move.percent:+.1f}%", table([title, "Before", "Now", "Change"], rows)]
    return sections


def accept(options: argparse.Namespace) -> None:
    counts, profiles = measure(options.program, "")
    functions = functions_file(options.baseline)
    write_baseline(options.baseline, counts)
    function_counts.write(functions, profiles)
    print(f"Wrote {len(profiles)} counts from {counts.build} to {options.baseline}, and their functions to {functions}")


def gate(options: argparse.Namespace) -> Verdict:
    if options.base:
        before, stored = measure(build_revision(options.base, "serrate_count"), options.filter)
    else:
        before = read_baseline(options.baseline)
        stored = function_counts.read(functions_file(options.baseline), before.instructions)
    after, profiles = measure(options.program, options.filter)
    if before.build != after.build:
        raise GateError(
            f"the baseline is from {before.build}, but this build is from {after.build}, so their counts do not "
            "compare. `ci/bench-gate --base REV` measures a commit with the compiler that CXX names instead."
        )
    chosen = {name: count for name, count in before.instructions.items() if re.search(options.filter, name)}
    moves = moves_of(chosen, stored, profiles)
    compared, failures = len({*chosen, *profiles}), sum(move.failed for move in moves)
    notes = []
    if any(move.heaviest_now for move in moves):
        notes.append(
            "Where a function has a ?, none was stored with the baseline's count, so these are only the heaviest now. "
            "`ci/bench-gate --base REV` finds those that grew."
        )
    if failures and not options.base:
        notes.append("If the change is intended, run `ci/bench-gate --accept` and commit both files that it writes.")
    verdict = Verdict(
        Outcome.FAILED if failures else Outcome.PASSED,
        f"of {compared} workloads, {compared - len(moves)} moved by less than {SHOWN_PERCENT}%, "
        f"and {failures} rose by more than {LIMIT_PERCENT}% or are missing from one side",
        {
            "build": after.build,
            "limit_percent": LIMIT_PERCENT,
            "compared": compared,
            "workloads": [asdict(move) | {"failed": move.failed} for move in moves],
        },
        [*notes, *sections_of(moves)],
    )
    print_moves(moves)
    print(verdict, *notes, sep="\n")
    return verdict


def main(arguments: list[str] | None = None) -> int:
    report = Report("bench-gate", arguments)
    parser = argparse.ArgumentParser(prog="bench-gate", description=__doc__, allow_abbrev=False)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--accept", action="store_true", help="rewrite the baseline with this tree's counts")
    mode.add_argument("--base", metavar="REV", help="measure this git revision in place of the baseline")
    add = parser.add_argument
    add("--filter", default="", metavar="REGEX", help="only workloads whose names contain this")
    add("--baseline", type=Path, default=BASELINE, metavar="FILE")
    add("--program", type=Path, default=ROOT / "build/release/bin/serrate_count", metavar="PATH")
    add_option(parser)
    add("--check-options", action="store_true", help=argparse.SUPPRESS)  # lets a script fail before it builds
    options = parser.parse_args(arguments)
    if options.accept and options.filter:
        parser.error("--accept rewrites the whole baseline, so it takes no --filter")
    try:
        re.compile(options.filter)
        if options.base:
            commit_of(options.base)
        if options.check_options:
            return 0
        if options.accept:
            accept(options)
            report.withdraw()  # nothing was compared
            return 0
        return report.finish(gate(options))
    except re.error as error:
        parser.error(f"--filter is not a regular expression: {error}")
    except (GateError, RevisionError, OSError) as error:
        return report.stop(error)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
