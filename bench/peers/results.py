"""The results file, and the figures that the table and the plots both draw from it."""

import json
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from bench.server import Json

FORMAT = "serrate-peers"
VERSION = 1
MOST_OVERHEAD = 0.1
HAND_LOOP = "Hand loop"
CHECKED = "checked by the benchmark program"
MOST_SPREAD = 0.2
TIMES = "\N{MULTIPLICATION SIGN}"


class ResultsError(ValueError):
    """A file holds no results that this version can read."""


def write_whole(file: Path, text: str) -> None:
    partial = file.with_name(file.name + ".partial")
    try:
        partial.write_text(text, encoding="utf-8")
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def save(results: Json, file: Path) -> None:
    write_whole(file, json.dumps(results, indent=1) + "\n")


def load(file: Path) -> Json:
    try:
        results = json.loads(file.read_bytes())
    except ValueError as error:
        raise ResultsError(f"{file} is not JSON: {error}") from None
    if not isinstance(results, dict) or results.get("format") != FORMAT:
        raise ResultsError(f"{file} is not in the format {FORMAT}")
    if results.get("version") != VERSION:
        raise ResultsError(f"{file} has format version {results.get('version')}, but only {VERSION} can be read")
    if missing := {"context", "options", "rounds", "peers", "left_out", "workloads"} - results.keys():
        raise ResultsError(f"{file} lacks {', '.join(sorted(missing))}")
    return results


@dataclass(frozen=True)
class Standing:
    """A peer's form against Serrate."""

    form: Json
    seconds: float
    ratio: float  # its time over ours
    overhead_matters: bool


def spread(samples: list[float]) -> float:
    """Half the range of the rounds, over their median."""
    return (max(samples) - min(samples)) / 2 / median(samples)


def fastest(row: Json, peer: str | None = None) -> Standing | None:
    """The fastest form of one peer, or of all."""
    timed = [form for form in row["forms"] if form["status"] == "timed" and peer in (None, form["peer"])]
    if not timed or row.get("disturbed"):
        return None
    form = min(timed, key=lambda form: median(form["seconds"]))
    seconds = median(form["seconds"])
    return Standing(form, seconds, seconds / median(row["serrate"]), form["overhead_seconds"] > MOST_OVERHEAD * seconds)


def fastest_library(row: Json) -> Standing | None:
    return fastest(row | {"forms": [form for form in row["forms"] if form["peer"] != HAND_LOOP]})


def is_noisy(row: Json, standing: Standing) -> bool:
    return max(spread(row["serrate"]), spread(standing.form["seconds"])) > MOST_SPREAD


def is_steady(row: Json) -> bool:
    """Whether the ratios over the hand loop and over the fastest library can be quoted."""
    quoted = (fastest(row, HAND_LOOP), fastest_library(row))
    return not row.get("disturbed") and not any(standing and is_noisy(row, standing) for standing in quoted)


def forms_with_status(results: Json, status: str) -> list[tuple[Json, Json]]:
    return [(row, form) for row in results["workloads"] for form in row["forms"] if form["status"] == status]


def steady_rows(results: Json) -> list[Json]:
    return [row for row in results["workloads"] if not row.get("disturbed")]


def rows_by_threads(results: Json) -> dict[int, list[Json]]:
    groups: dict[int, list[Json]] = {}
    for row in steady_rows(results):
        groups.setdefault(row["threads"], []).append(row)
    return groups


def runs_on(results: Json, threads: int) -> str:
    if results["context"]["space"] == "Cuda":
        return str(results["context"].get("device", "CUDA"))
    return "1 thread" if threads == 1 else f"{threads} threads"
