"""Plants the faults of mutant_list.py in a copy of the library, and checks that the properties catch each one.

One build holds them all: each faulty expression stands behind a test of the variable SERRATE_MUTANT. The races
have a second build, under ThreadSanitizer.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tools.mutant_list import MUTANTS, RACES

ROOT = Path(__file__).resolve().parent.parent
# Guarded, as a host kernel includes itself once for each instruction set.
SWITCH = """#ifndef SERRATE_MUTANT_SWITCH
#define SERRATE_MUTANT_SWITCH
#include <cstdlib>
inline const int serrate_mutant = std::getenv("SERRATE_MUTANT") ? std::atoi(std::getenv("SERRATE_MUTANT")) : 0;
#endif
"""
# These ops run first, which only saves time: a property draws the same cases with and without a filter.
LIKELY_OPS = {
    "float_environment": "add|sum",
    "indexing/entry": "take|jagged_transpose",
    "axis.hpp": "take.*|embedding_bag_backward",
    "host_sort": "jagged_(arg)?sort",
    "host_filter|row_bits|apply_entry": "jagged_(filter|index_add)|filter_by_a_test",
    "host_scan.hpp|host/numbering": "from_lengths|jagged_(lengths|l.*_index)",
    "tensors?.hpp|arguments.hpp": "jagged_(sum|window)|from_(runs|lengths)|embedding_bag",
    "statistics|logsumexp|host_folds": "(jagged_)?(var|prod|logsumexp|count_nonzero|skip_nan|(arg)?(min|max))",
    "host_range|overflow": "(jagged_)?(prod|stddev|sum)",
    "host_answers": "filter_by_a_test",
    "per_list|map_batch": "jagged_(.*_per_list|dot_backward)",
    "attention": "jagged_attention",
    "gradient|bags|steps|groups": "embedding_bag.*",
    "portable_search|run_locator|lists/arguments|list_entry": "jagged_(searchsorted|reverse|concat|broadcast)|cumsum",
    "padding/|offsets/.*levels": "dense_to_jagged|jagged_(to_dense|add.*|mul)|from_lengths",
    "indexing/.*(scatter|add|cuts)": "put_along_axis|(jagged_)?index_add",
    "bincount": "bincount",
    "indexing/": "take.*",
    "math/|host_unary": "round|acos|exp|expm1|sin|log",
    "binary|convert|cast": "minimum|less_equal|clamp|cast|jagged_cumsum",
    "lists/(lists|split|pieces|strips|kept)|host/(rows|batch|shapes|fold|few)|reduce/": (
        "slice|(jagged_)?(sum|mean|max|argmax|any|all|pool|broadcast|logsumexp|softmax)|embedding_bag"
    ),
    "wide/|math.hpp|host_joins": ".*transform.*|at|operators",
    "patterns/|team_|tuples": "jagged_(for_each|reduce|scan|transform_reduce)",
    "group|histograms|new_levels|host_runs": (
        "group_by_key|jagged_(transpose|unique|lengths)|bincount|from_runs|rebased|uniform"
    ),
    "scan/": "jagged_(cumsum|.*softmax.*)",
    "products/": ".*_(dot|bmm|pool|bag)",
    "sort/": "jagged_(argsort|top_k)",
    "selection/|lists/|runs|positions|partition": "jagged_(take|local_index|filter|window|concat|pairs|partition)",
    "": "floor|masked_fill|take|dense_to_jagged",
}
SECONDS_UNTIL_HUNG = 120
SECONDS_FOR_ALL_OPS = 1200


@dataclass(frozen=True)
class Mutant:
    number: int
    file: str
    kind: str
    edit: str
    is_race: bool = False

    def locate(self, source: str) -> tuple[int, int, str]:
        """Where the right expression stands, whatever the line breaks, and the faulty one."""
        before, right, wrong, after = re.split(r"\[\[| => |\]\](?!\])", self.edit)
        parts = [r"\s*".join(map(re.escape, re.findall(r"\w+|\S", text))) for text in (before, right, after)]
        matches = list(re.finditer(r"{}\s*({})\s*{}".format(*parts), source))
        if len(matches) != 1:
            raise ValueError(f"{self.file} has {len(matches)} places for the mutant {self.edit}")
        return *matches[0].span(1), wrong


def all_mutants() -> list[Mutant]:
    listed = [
        (file, kind, edit, table is RACES)
        for table in (MUTANTS, RACES)
        for file, faults in table.items()
        for kind, edit in faults
    ]
    return [Mutant(number, *entry) for number, entry in enumerate(listed, 1)]


def planted(source: str, mutants: list[Mutant]) -> str:
    limit = len(source)
    for (begin, end, wrong), number in sorted(((m.locate(source), m.number) for m in mutants), reverse=True):
        if end > limit:
            raise ValueError(f"mutant {number} overlaps another")
        source = f"{source[:begin]}(serrate_mutant == {number} ? ({wrong}) : ({source[begin:end]})){source[end:]}"
        limit = begin
    return source


def copy_with(mutants: list[Mutant], source: Path, prefix: str = "") -> None:
    """Each file with a mutant starts with the prefix."""
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns("build", ".*"), dirs_exist_ok=True)
    for name in {mutant.file for mutant in mutants}:
        file = source / "optimized/src" / name
        file.write_text(prefix + planted(file.read_text(), [mutant for mutant in mutants if mutant.file == name]))


def build(work: Path, mutants: list[Mutant]) -> list[str]:
    """Returns the command of the default run."""
    source = work / "source"
    shutil.rmtree(source, ignore_errors=True)
    copy_with(mutants, source)
    (work / "switch.hpp").write_text(SWITCH)
    # Some faults are in the public headers, so every file gets the switch.
    flags = f'-Og -DNDEBUG -w -include "{work}/switch.hpp"'
    configure = ["cmake", "-S", source, "-B", work / "build", "-G", "Ninja", f"-DCMAKE_CXX_FLAGS_RELEASE={flags}"]
    configure.append("-DSERRATE_AVX512=OFF")  # the same sources, for a third of the build
    subprocess.run(list(map(str, configure)), check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["ninja", "-C", work / "build", f"-j{os.cpu_count()}", "serrate_properties"], check=True)
    return [str(work / "build/bin/serrate_properties"), "--threads", "3"]


def build_races(source: Path, mutants: list[Mutant]) -> list[str]:
    """Returns the command, which is the copy's own ci/races."""
    shutil.rmtree(source, ignore_errors=True)
    copy_with(mutants, source, SWITCH)
    command = ["env", f"CCACHE_BASEDIR={source}", str(source / "ci/races")]
    subprocess.run([*command, "--list"], check=True, stdout=subprocess.DEVNULL)
    return command


def complaint(command: list[str], number: int, ops: str) -> str:
    """How the run fails with this mutant on, or nothing."""
    environment = os.environ | {"SERRATE_MUTANT": str(number), "OMP_WAIT_POLICY": "passive"}
    patience = SECONDS_FOR_ALL_OPS if ops == ".*" else SECONDS_UNTIL_HUNG
    try:
        run = subprocess.run(
            [*command, "--fail-fast", "--op", ops], env=environment, capture_output=True, text=True, timeout=patience
        )
    except subprocess.TimeoutExpired:
        return "a hang"
    failed = re.search(r"^(?:FAILED|Signal \d+ in) (\S+)", run.stdout + run.stderr, re.MULTILINE)
    return failed[1] if failed else f"exit status {run.returncode}" if run.returncode else ""


def caught_by(command: list[str], mutant: Mutant) -> str:
    likely = next(ops for files, ops in LIKELY_OPS.items() if re.search(files, mutant.file))
    return complaint(command, mutant.number, likely) or complaint(command, mutant.number, ".*")


def survivors_of(command: list[str], mutants: list[Mutant], jobs: int | None) -> int:
    survivors = 0
    with ThreadPoolExecutor(jobs) as pool:
        unmutated = pool.submit(complaint, command, 0, ".*")
        for mutant, catcher in zip(mutants, pool.map(lambda m: caught_by(command, m), mutants), strict=True):
            survivors += not catcher
            verdict = f"caught by {catcher}" if catcher else f"SURVIVED: {mutant.edit}"
            print(f"{mutant.number:3} {mutant.file:40} {mutant.kind:26} {verdict}", flush=True)
    if unmutated.result():
        sys.exit(f"The properties fail with no mutant on ({unmutated.result()}), so the catches prove nothing.")
    return survivors


def main() -> int:
    parser = argparse.ArgumentParser(prog="ci/mutants", description=__doc__)
    parser.add_argument(
        "--file", default="", help="only the mutants of files whose names match this regular expression"
    )
    parser.add_argument("--kind", default="", help="the same for what the list calls a mutant")
    wanted = parser.parse_args()
    mutants = all_mutants()
    chosen = [
        mutant for mutant in mutants if re.search(wanted.file, mutant.file) and re.search(wanted.kind, mutant.kind)
    ]
    if not chosen:
        parser.error(f"no mutant matches --file '{wanted.file}' and --kind '{wanted.kind}'")
    survivors = 0
    if plain := [mutant for mutant in chosen if not mutant.is_race]:
        command = build(ROOT / "build/mutants", [mutant for mutant in mutants if not mutant.is_race])
        survivors += survivors_of(command, plain, os.cpu_count())
    if races := [mutant for mutant in chosen if mutant.is_race]:
        # One at a time, as each run asks the build tree whether it is up to date.
        survivors += survivors_of(build_races(ROOT / "build/mutants/races", races), races, 1)
    print(f"{len(chosen) - survivors} of {len(chosen)} mutants caught")
    return 1 if survivors else 0


if __name__ == "__main__":
    sys.exit(main())
