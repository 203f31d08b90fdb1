"""Writes the manual's tables from the results in docs/results. Run it as `python3 -m tools.figures`."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean

from bench.peers import results
from bench.peers.results import HAND_LOOP, TIMES, fastest, fastest_library, is_noisy
from bench.peers.table import library_name, ratio
from bench.server import Json

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "docs/results"
PAGES = (ROOT / "README.md", ROOT / "docs/performance.md")
BLOCK = re.compile(r"(<!-- figures: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
NOT_QUOTED = "n/a"
SHORTEST_LOOP = 20e-6  # as in the survey's own report
MATH_OP = re.compile(r"(exp|expm1|log|log1p|log2|a?(sin|cos|tan)h?|erf|sigmoid|rsqrt)/")
# The first that matches an op's name is its group.
GROUPS = {
    "Math functions": MATH_OP.pattern,
    "Statistics": r"(jagged_)?(prod|var|stddev|logsumexp|count_nonzero|nan_\w+)/",
    "Attention, gradients, further bag modes, a shared matrix": (
        r"\w+_attention/|embedding_bag_|jagged_(pool|dot)_backward/|shared_bmm/"
    ),
    "Arithmetic per list, searches, reversal": r"jagged_(\w+_per_list|searchsorted|reverse)/",
    "Keyed plans, `unique`, `filter`, `cumsum`, `jagged_flatten`": (
        r"(permute_keys|select_samples|unique|filter|cumsum|jagged_flatten)/"
    ),
    "Other ops on lists, and the patterns": (
        r"jagged_|embedding_|dense_to_jagged|from_|rebased|force_sum|sparse_product|filter_by_test"
    ),
    "Other dense ops": "",
}

HEADLINES = {
    "jagged_sum/1d": "Sums of lists of 0 to 127 floats",
    "jagged_max/short": "Maxima of 10^6 lists of about 2",
    "jagged_softmax/1d": "Softmax of lists of 0 to 127",
    "jagged_sort/1d": "Sorting lists of 0 to 127",
    "jagged_filter/1d": "Filtering lists of 0 to 127",
    "embedding_bag/64": "`embedding_bag`, 64 float columns",
    "jagged_to_dense/512": "Padding, 512 half columns",
    "jagged_to_dense/1d": "Padding, 1-D",
    "take/8x1023x256": "`take` of rows of 256 floats",
    "masked_fill/in_place/1e7": "`masked_fill`, 10^7 floats",
    "acos/float/1e5": "`acos`, 10^5 floats",
    "sin/double/1e5": "`sin`, 10^5 doubles",
    "force_sum/even": "Your own force sum in `jagged_reduce`",
    "force_sum/one_huge": "That force sum with one huge list",
    "attention/4096": "Attention over 4,096 histories, in three calls",
    "dimuon/1e7": "A dimuon selection on 10^7 events",
}


def table(headings: list[str], rows: list[list[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(headings) - 1)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [headings, rule, *rows])


def times(value: float) -> str:
    return f"{value:.2f}{TIMES}"


def rows_by_name() -> dict[str, list[Json]]:
    """Each workload's rows, by rising number of threads."""
    rows: dict[str, list[Json]] = {}
    for row in results.load(RESULTS / "peers.json")["workloads"]:
        rows.setdefault(row["name"], []).append(row)
    return rows


def headline_cells(row: Json) -> tuple[str, str]:
    """The ratios over the loop and over the fastest library, unless the full table marks either."""
    if row.get("disturbed"):
        return NOT_QUOTED, NOT_QUOTED
    loop, library = fastest(row, HAND_LOOP), fastest_library(row)
    if any(peer and (peer.overhead_matters or is_noisy(row, peer)) for peer in (loop, library)):
        return NOT_QUOTED, NOT_QUOTED
    return times(loop.ratio) if loop else "", f"{times(library.ratio)} {library_name(row, library)}" if library else ""


def headline_rows() -> Iterator[list[str]]:
    by_name = rows_by_name()
    for name, work in HEADLINES.items():
        over_loop, over_library = zip(*map(headline_cells, by_name[name]), strict=True)
        if any(cell != NOT_QUOTED for cell in over_loop):
            yield [work, *over_loop, *over_library]


def headlines() -> str:
    headings = ["Work", "Your loop, 1 thread", "2 threads", "Fastest library, 1 thread", "2 threads"]
    return table(headings, list(headline_rows()))


def survey_ratios(file: Path) -> dict[str, float]:
    timed = {row["name"]: row["seconds"] for row in json.loads(file.read_text())["workloads"]}
    return {name: each["loop"] / each["serrate"] for name, each in timed.items() if each["loop"] > SHORTEST_LOOP}


def share_from(least: float, ratios: list[float]) -> str:
    return f"{sum(value >= least for value in ratios) / len(ratios):.1%}"


def survey() -> str:
    rows = []
    for file in sorted(RESULTS.glob("survey-*.json")):
        _, threads, seed = file.stem.split("-")
        ratios = survey_ratios(file)
        plain = [value for name, value in ratios.items() if not MATH_OP.match(name)]
        shares = [share_from(least, list(ratios.values())) for least in (0.9, 0.6)]
        means = [times(geometric_mean(values)) for values in (list(ratios.values()), plain)]
        rows.append([threads, seed, str(len(ratios)), *means, *shares, times(min(ratios.values()))])
    headings = ["Threads", "Seed", "Workloads", "Geometric mean", "Without math", "At least 0.9", "At least 0.6"]
    return table([*headings, "Least"], rows)


def groups() -> str:
    ratios: dict[str, list[float]] = {title: [] for title in GROUPS}
    for name, value in survey_ratios(RESULTS / "summary.json").items():
        ratios[next(title for title, pattern in GROUPS.items() if re.match(pattern, name))].append(value)
    rows = [
        [title, times(geometric_mean(values)), share_from(0.9, values), share_from(0.6, values), times(min(values))]
        for title, values in ratios.items()
    ]
    return table(["Beside your own loop", "Geometric mean", "At least 0.9", "At least 0.6", "Least"], rows)


def libmvec() -> str:
    cells: dict[str, list[str]] = {}
    for name, (row, *_) in rows_by_name().items():
        if standing := fastest(row, "libmvec"):
            cells.setdefault(name.partition("/")[0], []).append(ratio(row, standing).strip())
    return table(
        ["", *cells], [[dtype, *(of[i] for of in cells.values())] for i, dtype in enumerate(["float", "double"])]
    )


TABLES: dict[str, Callable[[], str]] = {"headlines": headlines, "groups": groups, "survey": survey, "libmvec": libmvec}


def with_figures(page: str) -> str:
    return BLOCK.sub(lambda block: block[1] + TABLES[block[2]]() + block[3], page)


if __name__ == "__main__":
    for page in PAGES:
        results.write_whole(page, with_figures(page.read_text()))
