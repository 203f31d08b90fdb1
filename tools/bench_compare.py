"""Times this tree's benchmark against a git revision's, and fails on a significant slowdown.

On a machine too busy to tell, it says "undecided" and exits with status 3.
"""

import argparse
import math
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from bench.server import Json, Server, ServerError
from tools.verdict import ROOT, Outcome, Report, Verdict, add_option, code, table

FALSE_ALARM_RATE = 0.05
# Linux does not see another user of a GPU, or of a virtual machine's cores. Those show only as a wide interval.
MOST_HIDDEN = 1.2  # how far above the threshold the interval of a workload that passes may reach
# An idle OpenMP thread spins before it sleeps, on a core that the other program is about to need.
SHORT_SPIN = {"GOMP_SPINCOUNT": "300000", "KMP_BLOCKTIME": "5"}
PAUSE_SECONDS = 0.02


class RevisionError(RuntimeError):
    """A revision is unknown, or does not build."""


def commit_of(revision: str) -> str:
    command = ["git", "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"]
    result = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode != 0:
        raise RevisionError(f"'{revision}' is not a commit of this repository")
    return result.stdout.strip()


def build_revision(revision: str, target: str) -> Path:
    """Builds one program of a revision, in a folder that later calls reuse."""
    commit = commit_of(revision)
    source = ROOT / "build/revisions" / commit[:12]
    print(f"==> building {target} of {revision} in {source}", file=sys.stderr)
    env = os.environ | {"CCACHE_BASEDIR": str(source)}
    try:
        if not source.exists():
            partial = source.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir(parents=True)
            archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
            subprocess.run(["tar", "-x", "-f", "-"], input=archive, cwd=partial, check=True)
            partial.rename(source)
        subprocess.run(["cmake", "--preset", "release"], cwd=source, env=env, stdout=subprocess.DEVNULL, check=True)
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
        build = ["cmake", "--build", "build/release", "--parallel", jobs, "--target", target]
        subprocess.run(build, cwd=source, env=env, stdout=sys.stderr, check=True)
    except subprocess.CalledProcessError as error:
        raise RevisionError(f"cannot build {target} of {revision}: `{' '.join(error.cmd)}` failed") from None
    return source / "build/release/bin" / target


def t_critical(confidence: float, freedom: int) -> float:
    """The t that Student's distribution stays within, on both sides, with this probability."""

    def within(angle: float) -> float:  # the finite series in atan(t / sqrt(freedom))
        total, term = 0.0, math.cos(angle) if freedom % 2 else 1.0
        for k in range(1 + freedom % 2, freedom, 2):
            total += term
            term *= math.cos(angle) ** 2 * k / (k + 1)
        return (angle + math.sin(angle) * total) * 2 / math.pi if freedom % 2 else math.sin(angle) * total

    low, high = 0.0, math.pi / 2
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if within(middle) < confidence else (low, middle)
    return math.sqrt(freedom) * math.tan(low)


@dataclass(frozen=True)
class Ratio:
    """New time over base time, with its confidence interval."""

    value: float
    low: float
    high: float


def ratio_of(base: list[float], new: list[float], confidence: float) -> Ratio:
    """A 20% trimmed mean of the rounds' log ratios, so that a stalled round neither causes nor hides a verdict."""
    logs = sorted(math.log(after / before) for before, after in zip(base, new, strict=True))
    cut = len(logs) // 5
    kept = logs[cut : len(logs) - cut]
    winsorized = [kept[0]] * cut + kept + [kept[-1]] * cut
    error = math.sqrt(statistics.variance(winsorized) * (len(logs) - 1) / (len(kept) * (len(kept) - 1)))
    mean, margin = statistics.fmean(kept), t_critical(confidence, len(kept) - 1) * error
    return Ratio(math.exp(mean), math.exp(mean - margin), math.exp(mean + margin))


@dataclass(frozen=True)
class Timing:
    """The median seconds of each side, and their ratio. A workload that was disturbed has none."""

    base_seconds: float | None = None
    new_seconds: float | None = None
    ratio: Ratio | None = None

    def finding(self, limit: float) -> str:
        if not self.ratio:
            return "disturbed"
        if self.ratio.low > limit:
            return "slower"
        return "unclear" if self.ratio.value > limit or self.ratio.high > MOST_HIDDEN * limit else "passed"

    @property
    def cells(self) -> list[str]:
        if not (self.base_seconds and self.new_seconds and self.ratio):
            return ["-"] * 4
        medians = [f"{1e6 * seconds:.3f}" for seconds in (self.base_seconds, self.new_seconds)]
        return [*medians, f"{self.ratio.value:.3f}", f"{self.ratio.low:.3f} to {self.ratio.high:.3f}"]


def time_in_turns(servers: tuple[Server, Server], name: str, rounds: int, confidence: float) -> Timing:
    """Takes a round again if either side had to wait for a core, and gives up once that is most of them.

    Such a round says nothing: threads that wait for a core are no faster than an op that has lost its threads.
    """
    base: list[float] = []
    new: list[float] = []
    for server in servers:
        server.prepare(name)
    lost = 0
    while len(base) < rounds:
        samples = {}
        for side in (len(base) % 2, 1 - len(base) % 2):  # going first in turn cancels drift
            time.sleep(PAUSE_SECONDS)
            samples[side] = servers[side].sample("serrate")
        if not any(disturbed for _, disturbed in samples.values()):
            base.append(samples[0][0])
            new.append(samples[1][0])
        elif (lost := lost + 1) > rounds:
            return Timing()
    return Timing(statistics.median(base), statistics.median(new), ratio_of(base, new, confidence))


def measure(servers: tuple[Server, Server], names: list[str], rounds: int, confidence: float) -> dict[str, Timing]:
    width = max(map(len, ["workload", *names]))
    print(f"{'workload':{width}} {'base, us':>12} {'new, us':>12} {'new/base':>9}  {100 * confidence:.4g}% interval")
    timings = {}
    for name in names:
        timing = timings[name] = time_in_turns(servers, name, rounds, confidence)
        base, new, ratio, interval = timing.cells
        print(
            f"{name:{width}} {base:>12} {new:>12} {ratio:>9}  {interval if timing.ratio else 'disturbed'}", flush=True
        )
    return timings


def judge(timings: dict[str, Timing], threshold: float, sides: dict[str, Json]) -> Verdict:
    findings = {name: timing.finding(1 + threshold / 100) for name, timing in timings.items()}
    count = Counter(findings.values())
    outcome = Outcome.FAILED if count["slower"] else Outcome.PASSED
    reason = f"{count['slower']} of {len(timings)} workloads significantly more than {threshold:g}% slower"
    if count["disturbed"] or count["unclear"]:
        reason += f", with {count['disturbed']} disturbed and {count['unclear']} unclear"
        if not count["slower"]:
            outcome, reason = Outcome.UNDECIDED, f"{reason}. Run it again on a quiet machine."

    def worst_first(name: str) -> tuple[int, float]:
        ratio = timings[name].ratio
        return ["slower", "unclear", "disturbed", "passed"].index(findings[name]), -ratio.value if ratio else 0

    rows = ([code(name), *timings[name].cells, findings[name]] for name in sorted(timings, key=worst_first))
    sections = [table(["Workload", "Base, µs", "New, µs", "New/base", "Interval", "Finding"], rows)]
    for side, about in sides.items():
        sections.append(f"{side.capitalize()}: {code(describe(about['context']))}")
        sections.append(table([f"Only in {side}, so not compared"], ([code(name)] for name in about["only_here"])))
    workloads = [{"name": name, "finding": findings[name]} | asdict(timing) for name, timing in timings.items()]
    return Verdict(outcome, reason, {"threshold_percent": threshold, **sides, "workloads": workloads}, sections)


def describe(context: Json) -> str:
    return ", ".join(f"{key} {value}" for key, value in context.items())


def compare(options: argparse.Namespace, base_program: Path) -> Verdict:
    def start(program: Path) -> Server:
        flags = ["--filter", options.filter, "--threads", str(options.threads), "--space", options.space]
        return Server(program.absolute(), flags, SHORT_SPIN)

    limit = 1 + options.threshold / 100
    sides: dict[str, Json] = {}
    with start(base_program) as base, start(options.program) as new:
        for side, server, other in (("base", base, new), ("new", new, base)):
            print(f"{side}: {describe(server.context)}")
            if alone := [name for name in server.workloads if name not in other.workloads]:
                print(f"only in {side}, so not compared: {', '.join(alone)}")
            sides[side] = {"context": server.context, "only_here": alone}
        names = [name for name in new.workloads if name in base.workloads]
        if not names:
            raise ServerError("the two programs have no workload in common")
        timings = measure((base, new), names, options.rounds, 1 - FALSE_ALARM_RATE)

    # Among many workloads some look slower by chance. The verdict comes from fresh processes and fresh rounds,
    # with the false alarm rate divided between the suspects.
    if suspects := [name for name in names if timings[name].finding(limit) != "passed"]:
        print(f"\nTiming {len(suspects)} suspect(s) again:")
        with start(base_program) as base, start(options.program) as new:
            timings |= measure((base, new), suspects, 2 * options.rounds, 1 - FALSE_ALARM_RATE / len(suspects))
    print()
    for name, timing in timings.items():
        if not timing.ratio:
            print(f"DISTURBED: {name} had to wait for a core in most rounds")
        elif timing.finding(limit) == "slower":
            print(f"SLOWER: {name} takes {timing.ratio.value:.2f} times as long")
        elif timing.finding(limit) == "unclear":
            print(f"UNCLEAR: {name} may be slower; try more --rounds or a quieter machine")
    verdict = judge(timings, options.threshold, sides)
    print(verdict)
    return verdict


def main(arguments: list[str] | None = None) -> int:
    report = Report("bench-compare", arguments)
    parser = argparse.ArgumentParser(prog="bench-compare", description=__doc__, allow_abbrev=False)
    base = parser.add_mutually_exclusive_group(required=True)
    base.add_argument("revision", nargs="?", metavar="REV", help="the git revision to compare with")
    base.add_argument("--base-program", type=Path, metavar="PATH", help="a built serrate_bench, in place of REV")
    add = parser.add_argument
    add("--filter", default="", metavar="REGEX", help="only workloads whose names contain this")
    add("--threads", type=int, default=0, metavar="N", help="host threads (default: all)")
    add("--space", choices=["default", "host", "device"], default="default", help="the execution space")
    add("--rounds", type=int, default=10, metavar="N", help="rounds per workload and program (default: 10)")
    add("--threshold", type=float, default=5, metavar="PERCENT", help="the slowdown to tolerate (default: 5)")
    add("--program", type=Path, default=ROOT / "build/release/bin/serrate_bench", metavar="PATH")
    add_option(parser)
    add("--check-options", action="store_true", help=argparse.SUPPRESS)  # lets a script fail before it builds
    options = parser.parse_args(arguments)
    for name, least in (("rounds", 3), ("threads", 0), ("threshold", 0)):
        if not least <= getattr(options, name) < math.inf:
            parser.error(f"--{name} must be at least {least}")
    if options.base_program and not options.base_program.is_file():
        parser.error(f"{options.base_program} is not a program")
    try:
        if options.check_options:
            if not options.base_program:
                commit_of(options.revision)
            return 0
        base_program = options.base_program or build_revision(options.revision, "serrate_bench")
        return report.finish(compare(options, base_program))
    except (RevisionError, ServerError, OSError) as error:
        return report.stop(error)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
