"""Runs the properties over many seeds and thread counts, and sums up what they tested."""

import argparse
import json
import math
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
import xml.etree.ElementTree as ET
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tools import verdict
from tools.verdict import ROOT, Outcome, Report, Verdict

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREAD_COUNTS = (1, 2, 3, max(CORES + 1, 4))
SEED_LIMIT = 2**63 - 1
REFUSED_OPTIONS = 2  # the program's exit status
MOST_FAILURES_SHOWN = 10  # in the summary


@dataclass
class Run:
    seed: int
    threads: int
    status: int = 0
    properties: list[dict[str, Any]] = field(default_factory=list)
    checked: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # by op, dtype and path
    missed: set[str] = field(default_factory=set)
    crash: str = ""

    @property
    def name(self) -> str:
        return f"seed {self.seed}, {self.threads} thread{'s' * (self.threads > 1)}"

    @property
    def cases(self) -> int:
        return sum(result["cases"] for result in self.properties)

    @property
    def problems(self) -> list[str]:
        if self.crash:
            return [self.crash]
        return [result["failure"] for result in self.properties if result["failure"]]


def plan(seeds: range) -> Iterator[tuple[int, int]]:
    """Pairs of seed and thread count, such that every count occurs."""
    if len(seeds) < len(THREAD_COUNTS):
        return ((seed, threads) for seed in seeds for threads in THREAD_COUNTS)
    return ((seed, THREAD_COUNTS[turn % len(THREAD_COUNTS)]) for turn, seed in enumerate(seeds))


def execute(command: list[str], timeout: float) -> tuple[int, str]:
    """The exit status, and standard output and error in the order written."""
    # Runs share the cores, so their threads may neither spin nor all bind to the first ones.
    env = os.environ | {"OMP_WAIT_POLICY": "passive", "OMP_PROC_BIND": "false"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=env, text=True, errors="replace"
    ) as process:
        try:
            output = process.communicate(timeout=timeout)[0]
        except subprocess.TimeoutExpired:
            process.send_signal(signal.SIGABRT)  # makes the program name the case that hangs
            try:
                process.communicate(timeout=10)
            except subprocess.TimeoutExpired:
                process.kill()
            output = f"Stopped after {timeout:g} s; see --timeout.\n{process.communicate()[0]}"
    return process.returncode, output


def run_once(options: argparse.Namespace, seed: int, threads: int) -> Run:
    run = Run(seed, threads)
    command = [str(options.program.absolute()), "--seed", str(seed), "--threads", str(threads)]
    command += ["--cases", str(options.cases), "--op", options.op, "--space", options.space]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "report.json"
        run.status, output = execute([*command, "--report", str(file)], options.timeout or max(600, options.cases))
        try:
            report = json.loads(file.read_text(errors="replace"))
        except (OSError, ValueError):
            report = None
    if report:
        run.properties, run.missed = report["properties"], set(report["missed"])
        for op, dtypes in report["cases"].items():
            for dtype, paths in dtypes.items():
                run.checked.update({(op, dtype, path): cases for path, cases in paths.items()})
    # A leak checker ends the program after a clean report.
    if not report or run.status != (1 if run.problems or run.missed else 0):
        ending = f"was killed by signal {-run.status}" if run.status < 0 else f"exited with status {run.status}"
        run.crash = f"{shlex.join(command)} {ending}{'' if report else ', and left no report'}:\n{output}"
    return run


def sweep(options: argparse.Namespace) -> Iterator[Run]:
    """Yields each run as it ends. Every thread count starts once, whatever the time limit."""
    deadline = time.monotonic() + 60 * (options.minutes or math.inf)
    running: set[Future[Run]] = set()
    with ThreadPoolExecutor(options.jobs) as pool:
        for started, (seed, threads) in enumerate(plan(options.seeds)):
            if len(running) == options.jobs:
                ended, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in ended)
            if started >= len(THREAD_COUNTS) and time.monotonic() > deadline:
                break
            running.add(pool.submit(run_once, options, seed, threads))
        while running:
            ended, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in ended)


def gaps(runs: list[Run]) -> list[str]:
    """What no run covered. A run that failed does not say what it missed."""
    passed = [run for run in runs if not run.problems]
    if not passed:
        return []
    missed = sorted(set.intersection(*(run.missed for run in passed)))
    return missed if any(run.cases for run in passed) else ["no case ran", *missed]


def table(runs: list[Run]) -> str:
    checked: Counter[tuple[str, str, str]] = Counter()
    for run in runs:
        checked.update(run.checked)
    dtypes = sorted({dtype for _, dtype, _ in checked}, key=lambda name: (name.rstrip("0123456789"), len(name), name))
    rows = [["op", "path", *dtypes]]
    for op, path in sorted({(op, path) for op, _, path in checked}):
        rows.append([op, path, *(str(checked[op, dtype, path] or "-") for dtype in dtypes)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        " ".join(cell.ljust(widths[i]) if i < 2 else cell.rjust(widths[i]) for i, cell in enumerate(row))
        for row in rows
    )


def write_junit(file: Path, runs: list[Run]) -> None:
    def add_case(suite: ET.Element, name: str, seconds: float, problem: str, kind: str = "failure") -> None:
        case = ET.SubElement(suite, "testcase", classname=suite.attrib["name"], name=name, time=f"{seconds:.3f}")
        if problem:
            text = re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f]", "?", problem)  # XML cannot hold these
            ET.SubElement(case, kind, message=text.splitlines()[0]).text = text

    root = ET.Element("testsuites", name="properties")
    for run in runs:
        suite = ET.SubElement(root, "testsuite", name=run.name)
        for result in run.properties:
            add_case(suite, f"{result['op']}.{result['law']}", result["seconds"], result["failure"])
        if run.crash:
            add_case(suite, "program", 0, run.crash, "error")
    add_case(ET.SubElement(root, "testsuite", name="sweep"), "complete", 0, "\n".join(gaps(runs)))
    for element in (root, *root):
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    ET.ElementTree(root).write(file, encoding="utf-8", xml_declaration=True)


def judge(runs: list[Run], seconds: float) -> Verdict:
    failed, missed = [run for run in runs if run.problems], gaps(runs)
    cases, seeds = sum(run.cases for run in runs), len({run.seed for run in runs})
    failures = [(run, problem) for run in failed for problem in run.problems]
    sections = [verdict.table(["No run reached"], ([verdict.code(gap)] for gap in missed))]
    for run, problem in failures[:MOST_FAILURES_SHOWN]:
        sections += [f"### Failed with {run.name}", verdict.block(problem)]
    if len(failures) > MOST_FAILURES_SHOWN:
        sections.append(f"The JSON has {len(failures) - MOST_FAILURES_SHOWN} more failures.")
    checked = verdict.block(table(runs), most=200_000)
    sections += ["<details><summary>Cases with output that the reference checked</summary>", checked, "</details>"]
    return Verdict(
        Outcome.FAILED if failed or missed else Outcome.PASSED,
        f"{cases:,} cases over all laws, {seeds} seed(s), {len(runs)} runs, {len(failed)} failed, "
        + f"{len(missed)} gap(s), " * bool(missed)
        + f"{seconds:.1f} s.",
        {
            "cases": cases,
            "seeds": seeds,
            "runs": len(runs),
            "failures": [{"seed": run.seed, "threads": run.threads, "text": problem} for run, problem in failures],
            "missed": missed,
        },
        sections,
    )


def seed_range(text: str) -> range:
    match = re.fullmatch(r"(?:(\d+)-)?(\d+)", text)
    if not match or not int(match[1] or 1) <= int(match[2]) < SEED_LIMIT:
        raise argparse.ArgumentTypeError(f"'{text}' is neither a count above 0 nor A-B with A <= B < 2^63 - 1")
    return range(int(match[1] or 1), int(match[2]) + 1)


def shard(text: str) -> slice:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"'{text}' is not i/n with i from 1 to n")
    return slice(int(match[1]) - 1, None, int(match[2]))


def parse_options(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="sweep", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--seeds", type=seed_range, metavar="N|A-B", help="seeds 1 to N, or A to B")
    add("--minutes", type=float, metavar="M", help="start no run after this long; alone, seeds count up from 1")
    add("--op", default=".*", metavar="REGEX", help="only ops whose whole name matches")
    add("--cases", type=int, default=500, metavar="N", help="cases per op and seed (default: 500)")
    add("--space", choices=["default", "host", "device"], default="default", help="the execution space")
    add("--shard", type=shard, default=slice(None), metavar="i/n", help="every nth seed, from the ith on")
    add("--jobs", type=int, default=CORES, metavar="N", help="runs at a time (default: the cores)")
    add("--timeout", type=float, metavar="S", help="seconds until a run counts as hung (default: 600, or 1 a case)")
    add("--junit", type=Path, default=ROOT / "build/sweep.xml", metavar="FILE", help="default: build/sweep.xml")
    add("--program", type=Path, default=ROOT / "build/release/bin/serrate_properties", metavar="PATH")
    verdict.add_option(parser)
    add("--check-options", action="store_true", help=argparse.SUPPRESS)  # lets a script fail before it builds
    options = parser.parse_args(arguments)
    for name in ("minutes", "cases", "jobs", "timeout"):
        if getattr(options, name) is not None and not 0 < getattr(options, name) < 2**31:
            parser.error(f"--{name} must be above 0 and below 2^31")
    if options.seeds is None and options.minutes is None:
        parser.error("give --seeds or --minutes")
    options.seeds = (options.seeds or range(1, SEED_LIMIT))[options.shard]
    if not options.seeds:
        parser.error("this shard has no seed, so no case would run")
    if options.check_options:
        parser.exit()
    if not options.program.is_file() or not os.access(options.program, os.X_OK):
        parser.error(f"{options.program} is not a program; build it, or see --program")
    try:
        options.junit.parent.mkdir(parents=True, exist_ok=True)
        options.junit.write_text("")  # also drops the last sweep's verdict
    except OSError as error:
        parser.error(f"cannot write {options.junit}: {error.strerror}")
    return options


def main(arguments: list[str] | None = None) -> int:
    report = Report("sweep", arguments)
    options = parse_options(arguments)
    start = time.monotonic()
    planned = len(options.seeds) * (len(THREAD_COUNTS) if len(options.seeds) < len(THREAD_COUNTS) else 1)
    total = "" if options.minutes else f"/{planned}"
    runs: list[Run] = []
    for run in sweep(options):
        runs.append(run)
        ending = "FAILED" if run.problems else f"{run.cases} cases"
        print(f"[{len(runs)}{total}, {time.monotonic() - start:.0f} s] {run.name}: {ending}")
        print("".join(f"{problem.rstrip()}\n" for problem in run.problems), end="", flush=True)
        if run.status == REFUSED_OPTIONS:
            write_junit(options.junit, runs)
            refusal = [verdict.block(problem) for problem in run.problems]
            return report.finish(Verdict(Outcome.STOPPED, "the properties refused their options", sections=refusal))

    write_junit(options.junit, runs)
    print(f"\nCases with output that the reference checked:\n{table(runs)}\n")
    for line in [f"FAILED: {run.name}" for run in runs if run.problems] + [f"INCOMPLETE: {gap}" for gap in gaps(runs)]:
        print(line)
    result = judge(runs, time.monotonic() - start)
    print(f"{result} JUnit: {options.junit}")
    return report.finish(result)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
