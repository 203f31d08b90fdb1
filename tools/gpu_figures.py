"""Writes the results of a GPU run into docs/gpu.md. Run it as `python3 -m tools.gpu_figures ARCHIVE...`."""

import argparse
import json
import re
import sys
import tarfile
import zlib
from pathlib import Path
from statistics import median

from bench.peers.results import TIMES, ResultsError, write_whole
from bench.server import Json
from tools.figures import BLOCK, ROOT, table

# Each file of a run, by its name.
Files = dict[str, str]
SHAPES = {"1": "1 column", "64": "64 columns", "64_left": "64 in LayoutLeft"}
LENGTHS = {
    "short": "Short",
    "uniform": "To 127",
    "heavy_tailed": "Heavy-tailed",
    "mostly_empty": "Mostly empty",
    "one_list": "One list",
}


def read_archive(archive: Path) -> Files:
    try:
        with tarfile.open(archive) as packed:
            streams = ((Path(member.name).name, packed.extractfile(member)) for member in packed)
            files = {name: stream.read().decode(errors="replace") for name, stream in streams if stream}
    except (tarfile.TarError, EOFError, zlib.error):
        raise ResultsError(f"{archive} is not a whole tar archive") from None
    if missing := {"machine.txt", "driver.txt"} - files.keys():
        raise ResultsError(f"{archive} is not from a GPU run, as it has no {min(missing)}")
    return files


def read_run(archives: list[Path]) -> Files:
    """Of a step that ran twice, the later archive counts."""
    run: Files = {}
    for archive in archives:
        files = read_archive(archive)
        if run and files["machine.txt"] != run["machine.txt"]:
            raise ResultsError(f"{archive} is from another kind of GPU, build or size than {archives[0]}")
        again = {name.partition(".")[0] for name in files}
        summary = run.get("summary.log", "") + files.get("summary.log", "")
        run = {name: text for name, text in run.items() if name.partition(".")[0] not in again}
        run |= files | {"summary.log": summary}
    return run


def settings(run: Files) -> dict[str, str]:
    return dict(re.findall(r"(?m)^(\w+): (.*)$", run["machine.txt"]))


def stored(run: Files, step: str) -> Json:
    """A step that was stopped leaves its results so far under another name."""
    results: Json = json.loads(run.get(f"{step}.json") or run.get(f"{step}.json.unfinished") or '{"workloads": []}')
    return results


def steps(run: Files) -> str:
    verdicts = dict(re.findall(r"(?m)^(\w+) +(passed|FAILED, out of time|FAILED|SKIPPED)", run["summary.log"]))
    logged = [name.removesuffix(".log") for name in run if name.endswith(".log") and name != "summary.log"]
    by_verdict: dict[str, list[str]] = {}
    for step, verdict in (dict.fromkeys(sorted(logged), "stopped before its end") | verdicts).items():
        by_verdict.setdefault(verdict.capitalize(), []).append(f"`{step}`")
    return table(["Result", "Steps"], [[verdict, ", ".join(names)] for verdict, names in by_verdict.items()])


def rate(row: Json, seconds: float | None) -> str:
    return f"{row['bytes'] / seconds / 1e9:,.0f}" if seconds else ""


def standard_table(run: Files) -> str:
    def rate_of(row: Json, who: str) -> str:
        samples = [sample for sample in row["seconds"].get(who, []) if sample is not None]
        return rate(row, median(samples) if samples else None)

    rows = [
        [f"`{row['name']}`", *(rate_of(row, who) for who in ("serrate", "copy", "loop"))]
        for row in stored(run, "standard")["workloads"]
    ]
    return table(["The standard workloads, GB/s", "Serrate", "Copy", "Hand loop"], rows) if rows else ""


def list_cell(row: Json | None) -> str:
    if row is None:
        return ""

    def fastest(prefix: str) -> str:
        return rate(row, min((time for who, time in row["seconds"].items() if who.startswith(prefix)), default=None))

    return " / ".join(fastest(prefix) or "\N{EN DASH}" for prefix in ("serrate", "copy", "loop", "Device"))


def list_tables(run: Files) -> list[str]:
    results = stored(run, "lists")
    by_name = {row["name"]: row for row in results["workloads"]}
    ops = dict.fromkeys(name.partition("/")[0] for name in by_name)
    tables = []
    for columns, title in SHAPES.items():
        rows = [[f"`{op}`", *(list_cell(by_name.get(f"{op}/{kind}/{columns}")) for kind in LENGTHS)] for op in ops]
        if timed := [row for row in rows if any(row[1:])]:
            tables.append(table([title, *LENGTHS.values()], timed))
    if tables:
        tables.insert(
            0,
            f"The per-list ops on {results['elements']:,} floats, in GB/s, as Serrate / a copy / the faster hand loop"
            " / CUB's fastest call.\nA dash means that there is no such contender.\n",
        )
    return tables


def slowest_table(run: Files) -> str:
    """What to tune first."""
    most = 10
    leads = {
        row["name"]: median(row["seconds"]["loop"]) / median(row["seconds"]["serrate"])
        for row in stored(run, "bench_all")["workloads"]
        if None not in row["seconds"]["loop"]
    }
    rows = [[f"`{name}`", f"{leads[name]:.2f}{TIMES}"] for name in sorted(leads, key=lambda name: leads[name])[:most]]
    return table([f"The worst of {len(leads)} workloads", "The hand loop's time over ours"], rows) if rows else ""


def missing_rows(run: Files) -> str:
    def names(key: str) -> str:
        found = {name for step in ("standard", "lists", "bench_all") for name in stored(run, step).get(key, [])}
        return ", ".join(f"`{name}`" for name in sorted(found))

    causes = {"No steady time": names("disturbed"), "Failed": names("failed")}
    return "".join(f"- {cause}: {listed}.\n" for cause, listed in causes.items() if listed)


def figures(run: Files) -> str:
    machine = settings(run)
    gpu, driver = machine["gpu"], run["driver.txt"].strip()
    opening = (
        f"**This ran on one GPU: {gpu or 'of unknown name'}**, with driver {driver or 'unknown'}. It is commit"
        f" {machine['commit']}, built by nvcc {machine['nvcc']}.\n"
    )
    if machine["rehearsal"] == "yes":
        opening = "**This is a rehearsal, and its times mean nothing.**\n"
    parts = (opening, steps(run), standard_table(run), *list_tables(run), slowest_table(run), missing_rows(run))
    return "\n".join(part for part in parts if part)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python3 -m tools.gpu_figures", description=__doc__)
    parser.add_argument("archives", type=Path, nargs="+", metavar="ARCHIVE", help="each gpu-results.tar.gz of the run")
    parser.add_argument("--page", type=Path, default=ROOT / "docs/gpu.md", help="the page to write them into")
    options = parser.parse_args(arguments)
    try:
        run = read_run(options.archives)
        text = figures(run)
        page, blocks = BLOCK.subn(lambda block: block[1] + text + block[3], options.page.read_text(encoding="utf-8"))
        if blocks != 1:
            raise ResultsError(f"{options.page} must have one block of figures")
        print(text)
        if settings(run)["rehearsal"] == "yes":
            print(f"A rehearsal does not go into {options.page}.")
        else:
            write_whole(options.page, page)
    except (ValueError, OSError) as error:
        print(f"gpu_figures: {error}. No page was changed.", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
