"""Times this tree's benchmark against a git revision's, and fails on a significant slowdown."""

import argparse
import math
import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from bench.server import Server, ServerError

ROOT = Path(__file__).resolve().parent.parent
FALSE_ALARM_RATE = 0.05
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


def time_in_turns(servers: tuple[Server, Server], name: str, rounds: int) -> tuple[list[float], list[float]]:
    times: tuple[list[float], list[float]] = ([], [])
    for server in servers:
        server.prepare(name)
    for turn in range(rounds):
        for side in (turn % 2, 1 - turn % 2):  # going first in turn cancels drift
            time.sleep(PAUSE_SECONDS)
            times[side].append(servers[side].time("serrate"))
    return times


def measure(servers: tuple[Server, Server], names: list[str], rounds: int, confidence: float) -> dict[str, Ratio]:
    width = max(map(len, ["workload", *names]))
    print(f"{'workload':{width}} {'base, us':>12} {'new, us':>12} {'new/base':>9}  {100 * confidence:.4g}% interval")
    ratios = {}
    for name in names:
        base, new = time_in_turns(servers, name, rounds)
        ratio = ratios[name] = ratio_of(base, new, confidence)
        medians = " ".join(f"{1e6 * statistics.median(times):12.3f}" for times in (base, new))
        print(f"{name:{width}} {medians} {ratio.value:9.3f}  {ratio.low:.3f} to {ratio.high:.3f}", flush=True)
    return ratios


def compare(options: argparse.Namespace, base_program: Path) -> int:
    def start(program: Path) -> Server:
        flags = ["--filter", options.filter, "--threads", str(options.threads), "--space", options.space]
        return Server(program.absolute(), flags, SHORT_SPIN)

    limit = 1 + options.threshold / 100
    with start(base_program) as base, start(options.program) as new:
        for side, server, other in (("base", base, new), ("new", new, base)):
            print(f"{side}: " + ", ".join(f"{key} {value}" for key, value in server.context.items()))
            if alone := [name for name in server.workloads if name not in other.workloads]:
                print(f"only in {side}, so not compared: {', '.join(alone)}")
        names = [name for name in new.workloads if name in base.workloads]
        if not names:
            raise ServerError("the two programs have no workload in common")
        ratios = measure((base, new), names, options.rounds, 1 - FALSE_ALARM_RATE)

    # Among many workloads some look slower by chance. The verdict comes from fresh processes and fresh rounds,
    # with the false alarm rate divided between the suspects.
    slower = {}
    if suspects := [name for name in names if ratios[name].value > limit]:
        print(f"\nTiming {len(suspects)} suspect(s) again:")
        with start(base_program) as base, start(options.program) as new:
            ratios = measure((base, new), suspects, 2 * options.rounds, 1 - FALSE_ALARM_RATE / len(suspects))
        slower = {name: ratio for name, ratio in ratios.items() if ratio.low > limit}
    print()
    for name, ratio in slower.items():
        print(f"SLOWER: {name} takes {ratio.value:.2f} times as long")
    for name in suspects:
        if name not in slower and ratios[name].value > limit:
            print(f"UNCLEAR: {name} may be slower; try more --rounds or a quieter machine")
    verdict = "FAILED" if slower else "PASSED"
    print(f"{verdict}: {len(slower)} of {len(names)} workloads significantly more than {options.threshold:g}% slower")
    return 1 if slower else 0


def main(arguments: list[str] | None = None) -> int:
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
        return compare(options, options.base_program or build_revision(options.revision, "serrate_bench"))
    except (RevisionError, ServerError, OSError) as error:
        print(f"bench-compare: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
