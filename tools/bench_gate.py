"""Counts the instructions of each workload under callgrind, and fails if one rose by more than 5%."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

from tools.bench_compare import RevisionError, build_revision, commit_of
from tools.sweep import CORES, ROOT

FORMAT = {"format": "serrate-instruction-counts", "version": 1}
LIMIT_PERCENT = 5
SHOWN_PERCENT = 1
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
    partial = file.with_suffix(".partial")
    partial.write_text(json.dumps(FORMAT | asdict(counts), indent=1) + "\n")
    partial.replace(file)


def read_dumps(folder: Path) -> dict[str, int]:
    """The total of each profile that the program asked for, by workload."""
    instructions = {}
    for file in folder.iterdir():
        text = file.read_text(errors="replace")
        if name := re.search(r"^desc: Trigger: Client Request: (.+)$", text, re.MULTILINE):
            total = re.search(r"^totals: ([1-9]\d*)", text, re.MULTILINE)
            if not total:
                raise GateError(f"callgrind counted nothing for {name[1]}")
            instructions[name[1]] = int(total[1])
    return dict(sorted(instructions.items()))


def measure(program: Path, pattern: str) -> Counts:
    print(f"==> counting the instructions of {program}", file=sys.stderr)
    jobs = min(CORES, MOST_JOBS)
    # These would add to the count, or move it to another path.
    env = {name: value for name, value in os.environ.items() if not name.startswith(("SERRATE_", "KOKKOS_", "OMP_"))}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:

        def count_share(job: int) -> str:
            command = ["valgrind", "--tool=callgrind", "--quiet", "--instr-atstart=no", "--collect-atstart=no"]
            command += [f"--callgrind-out-file={folder}/{job}", str(program.absolute()), pattern, str(job), str(jobs)]
            result = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=env, check=False)
            if result.returncode != 0:
                raise GateError(f"{program} ended with status {result.returncode} under callgrind")
            return result.stdout

        outputs = list(pool.map(count_share, range(jobs)))
        instructions = read_dumps(Path(folder))
    if not instructions:
        raise GateError(f"no workload matches '{pattern}'" if pattern else f"{program} counted no workload")
    build = dict(re.findall(r"^(\w+): (.*)$", outputs[0], re.MULTILINE))
    return Counts(build["compiler"], build["architecture"], build["path"], instructions)


def judge(before: dict[str, int], after: dict[str, int]) -> int:
    """Prints what moved, and returns how many workloads fail."""
    names = sorted(before | after)
    rows, failures = [], 0
    for name in names:
        if name not in before or name not in after:
            change, failed = "new" if name in after else "gone", True
        else:
            percent = 100 * (after[name] - before[name]) / before[name]
            if abs(percent) < SHOWN_PERCENT:
                continue
            change, failed = f"{percent:+.1f}%", percent > LIMIT_PERCENT
        failures += failed
        old, new = (f"{side[name]:,}" if name in side else "-" for side in (before, after))
        rows.append((name, old, new, change, "  FAILED" * failed))
    if rows:
        width = max(map(len, ["workload", *names]))
        for name, old, new, change, verdict in [("workload", "before", "now", "change", ""), *rows]:
            print(f"{name:{width}} {old:>14} {new:>14} {change:>8}{verdict}")
    print(
        f"{'FAILED' if failures else 'PASSED'}: of {len(names)} workloads, {len(names) - len(rows)} moved by less than "
        f"{SHOWN_PERCENT}%, and {failures} rose by more than {LIMIT_PERCENT}% or are missing from one side"
    )
    return failures


def gate(options: argparse.Namespace) -> int:
    if options.accept:
        counts = measure(options.program, "")
        write_baseline(options.baseline, counts)
        print(f"Wrote {len(counts.instructions)} counts from {counts.build} to {options.baseline}")
        return 0
    if options.base:
        before = measure(build_revision(options.base, "serrate_count"), options.filter)
    else:
        before = read_baseline(options.baseline)
    after = measure(options.program, options.filter)
    if before.build != after.build:
        raise GateError(
            f"the baseline is from {before.build}, but this build is from {after.build}, so their counts do not "
            "compare. `ci/bench-gate --base REV` measures a commit with the compiler that CXX names instead."
        )
    chosen = {name: count for name, count in before.instructions.items() if re.search(options.filter, name)}
    if judge(chosen, after.instructions) == 0:
        return 0
    if not options.base:
        print("If the change is intended, run `ci/bench-gate --accept` and commit the baseline.")
    return 1


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="bench-gate", description=__doc__, allow_abbrev=False)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--accept", action="store_true", help="rewrite the baseline with this tree's counts")
    mode.add_argument("--base", metavar="REV", help="measure this git revision in place of the baseline")
    add = parser.add_argument
    add("--filter", default="", metavar="REGEX", help="only workloads whose names contain this")
    add("--baseline", type=Path, default=ROOT / "bench/baseline.json", metavar="FILE")
    add("--program", type=Path, default=ROOT / "build/release/bin/serrate_count", metavar="PATH")
    add("--check-options", action="store_true", help=argparse.SUPPRESS)  # lets a script fail before it builds
    options = parser.parse_args(arguments)
    if options.accept and options.filter:
        parser.error("--accept rewrites the whole baseline, so it takes no --filter")
    try:
        re.compile(options.filter)
        if options.base:
            commit_of(options.base)
        return 0 if options.check_options else gate(options)
    except re.error as error:
        parser.error(f"--filter is not a regular expression: {error}")
    except (GateError, RevisionError, OSError) as error:
        print(f"bench-gate: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
