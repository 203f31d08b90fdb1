"""Writes the manual's figures from the one run in docs/results. Run it as `python3 -m tools.figures`."""

import json
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median
from textwrap import fill

from bench.peers import results
from bench.peers.results import HAND_LOOP, TIMES, ResultsError, Standing, fastest, fastest_library, is_noisy
from bench.peers.table import library_name, ratio
from bench.server import Json

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "docs/results"
PAGES = (ROOT / "README.md", ROOT / "docs/performance.md")
BLOCK = re.compile(r"(<!-- figures: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
THREADS = (1, 2)
SAME_IN_ONE_RUN = ("cpu", "last_cache_bytes", "path", "serrate", "kokkos", "compiler")
MOST_DISTURBED = 0.01  # of a survey
SHORTEST_LOOP = 20e-6  # as in the survey's own report
MATH_OP = re.compile(r"(exp|expm1|log|log1p|log2|a?(sin|cos|tan)h?|erf|sigmoid|rsqrt)/")
HALF = re.compile(r"/(to_)?half/")
MATH_GROUP, HALF_GROUP = "Math functions", "Other ops in half"
# The first that matches an op's name is its group, math and half aside.
GROUPS = {
    "Statistics": r"(jagged_)?(prod|var|stddev|logsumexp|count_nonzero|nan_\w+)/",
    "Attention, gradients, further bag modes, a shared matrix": (
        r"\w+_attention/|embedding_bag_|jagged_(pool|dot)_backward/|shared_bmm/"
    ),
    "Arithmetic per list, searches, reversal": r"jagged_(\w+_per_list|searchsorted|reverse)/",
    "Keyed plans, `unique`, `filter`, `cumsum`, `jagged_flatten`": (
        r"(permute_keys|select_samples|unique|filter|cumsum|jagged_flatten)/"
    ),
    "Other ops on lists, and the patterns": (
        r"jagged_|embedding_|dense_to_jagged|from_|rebased|force_sum|sparse_product|filter_by_test|transform"
    ),
    "Other dense ops": "",
}
LIBMVEC_OPS = (
    "exp",
    "expm1",
    "log",
    "log1p",
    "log2",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "sinh",
    "cosh",
    "tanh",
    "erf",
)
# Each has a hand loop and a library.
HEADLINES = {
    "jagged_sum/1d": "Sums of lists of 0 to 127 floats",
    "jagged_max/short": "Maxima of 10^6 lists of about 2",
    "jagged_softmax/1d": "Softmax of lists of 0 to 127",
    "jagged_sort/1d": "Sorting lists of 0 to 127",
    "jagged_filter/1d": "Filtering lists of 0 to 127",
    "embedding_bag/64": "`embedding_bag`, 64 float columns",
    "jagged_to_dense/512": "Padding, 512 half columns",
    "jagged_to_dense/short": "Padding 10^6 lists of about 2 floats",
    "take/8x1023x256": "`take` of rows of 256 floats",
    "masked_fill/in_place/1e7": "`masked_fill`, 10^7 floats",
    "acos/float/1e5": "`acos`, 10^5 floats",
    "sin/double/1e5": "`sin`, 10^5 doubles",
}


@dataclass(frozen=True)
class Run:
    peers: Json
    surveys: dict[int, Json]  # by the number of threads

    def row(self, name: str, threads: int) -> Json:
        for row in self.peers["workloads"]:
            if (row["name"], row["threads"]) == (name, threads):
                found: Json = row
                return found
        raise ResultsError(f"peers.json lacks {name} on {threads} thread(s)")


def load(folder: Path) -> Run:
    peers = results.load(folder / "peers.json")
    surveys = {threads: json.loads((folder / f"survey-{threads}.json").read_text()) for threads in THREADS}
    for threads, survey in surveys.items():
        wanted = {key: peers["context"][key] for key in SAME_IN_ONE_RUN} | {"threads": threads}
        if others := [key for key, value in wanted.items() if survey["context"][key] != value]:
            raise ResultsError(f"survey-{threads}.json is from another run: it differs in {', '.join(others)}")
        disturbed = sum(row.get("disturbed", False) for row in survey["workloads"])
        if disturbed > MOST_DISTURBED * len(survey["workloads"]):
            raise ResultsError(f"survey-{threads}.json has {disturbed} disturbed shapes; retake it on a quiet machine")
    return Run(peers, surveys)


def table(headings: list[str], rows: list[list[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(headings) - 1)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [headings, rule, *rows])


def paragraph(text: str) -> str:
    return fill(text, 120, break_on_hyphens=False) + "\n"


def times(value: float) -> str:
    return f"{value:.2f}{TIMES}"


def quotable(row: Json, standing: Standing | None) -> Standing:
    """Refuses a ratio that the table of all workloads would mark or leave out."""
    if row.get("disturbed") or (standing and is_noisy(row, standing)):
        problem = "has no steady time; take the run again on a quiet machine"
    elif standing is None:
        problem = "lacks its hand loop or a library; install the peers"
    elif standing.overhead_matters:
        problem = f"mostly times Python's call of {standing.form['peer']}; quote a larger workload"
    else:
        return standing
    raise ResultsError(f"{row['name']} on {row['threads']} thread(s) {problem}")


def over_loop(row: Json) -> str:
    return times(quotable(row, fastest(row, HAND_LOOP)).ratio)


def over_library(row: Json) -> str:
    library = quotable(row, fastest_library(row))
    return f"{times(library.ratio)} {library_name(row, library)}"


def machine(run: Run) -> str:
    context = run.peers["context"]
    instructions = context["path"].replace("AVX3", "AVX-512")
    return paragraph(
        f"The figures below are from one run of Serrate {context['serrate']} on one machine: {context['cpu']}, "
        f"{context['cores']} cores, {instructions}, {context['last_cache_bytes'] / 2**20:g} MiB of last cache, "
        f"GCC {context['compiler']} and Kokkos {context['kokkos']}."
    )


def headlines(run: Run) -> str:
    rows = [
        [work, *(cell(run.row(name, threads)) for cell in (over_loop, over_library) for threads in THREADS)]
        for name, work in HEADLINES.items()
    ]
    return table(["Work", "Your loop, 1 thread", "2 threads", "Fastest library, 1 thread", "2 threads"], rows)


def own_code(run: Run) -> str:
    even, huge = ([over_loop(run.row(f"force_sum/{lists}", n)) for n in THREADS] for lists in ("even", "one_huge"))
    return paragraph(
        f"Your own force sum in `jagged_reduce` has {even[0]} the loop's speed on one thread and {even[1]} on two. "
        f"With one huge list among the others, it has {huge[0]} and {huge[1]}."
    )


def is_plain(name: str) -> bool:
    """Neither math nor half, where the loop is easiest to beat."""
    return not MATH_OP.match(name) and not HALF.search(name)


def survey_ratios(survey: Json, is_kept: Callable[[str], object] = lambda _: True) -> list[float]:
    timed = [row["seconds"] for row in survey["workloads"] if is_kept(row["name"])]
    return [each["loop"] / each["serrate"] for each in timed if each["loop"] > SHORTEST_LOOP]


def share_from(least: float, ratios: list[float]) -> float:
    return sum(value >= least for value in ratios) / len(ratios)


def survey_in_words(run: Run) -> str:
    survey = run.surveys[1]
    every, plain = survey_ratios(survey), survey_ratios(survey, is_plain)
    return paragraph(
        f"Of {len(survey['workloads']):,} random shapes of all ops, {len(every):,} take long enough to time. On those, "
        f"with one thread, Serrate has {geometric_mean(every):.1f} times the loop's speed as a geometric mean, and "
        f"{median(every):.1f} as the median. **On the {len(plain):,} without math functions and half, the mean is "
        f"{geometric_mean(plain):.1f} and the median {median(plain):.1f}.** Of these, {1 - share_from(0.9, plain):.0%} "
        f"are below 0.9, and the worst takes {1 / min(plain):.1f} times as long as the loop."
    )


def survey_table(first_heading: str, ratios_by_title: dict[str, list[float]]) -> str:
    def cells(ratios: list[float]) -> list[str]:
        shares = [f"{share_from(least, ratios):.1%}" for least in (0.9, 0.6)]
        return [f"{len(ratios):,}", times(geometric_mean(ratios)), times(median(ratios)), *shares, times(min(ratios))]

    headings = [first_heading, "Shapes", "Geometric mean", "Median", "At least 0.9", "At least 0.6", "Least"]
    return table(headings, [[title, *cells(ratios)] for title, ratios in ratios_by_title.items() if ratios])


def survey_by_threads(run: Run) -> str:
    ratios = {}
    for threads, survey in run.surveys.items():
        ratios[f"All, on {results.runs_on(run.peers, threads)}"] = survey_ratios(survey)
        ratios[f"Without math and half, on {results.runs_on(run.peers, threads)}"] = survey_ratios(survey, is_plain)
    return survey_table("Beside your own loop", ratios)


def group_of(name: str) -> str:
    if not is_plain(name):
        return MATH_GROUP if MATH_OP.match(name) else HALF_GROUP
    return next(title for title, pattern in GROUPS.items() if re.match(pattern, name))


def survey_by_groups(run: Run) -> str:
    def ratios_of(title: str) -> list[float]:
        return survey_ratios(run.surveys[1], lambda name: group_of(name) == title)

    return survey_table("On 1 thread", {title: ratios_of(title) for title in (MATH_GROUP, HALF_GROUP, *GROUPS)})


def libmvec(run: Run) -> str:
    """A noisy ratio is marked here, and not refused."""
    rows = []
    for dtype in ("float", "double"):
        timed = [run.row(f"{op}/{dtype}/1e5", 1) for op in LIBMVEC_OPS]
        rows.append([dtype, *(ratio(row, fastest(row, "libmvec") or quotable(row, None)).strip() for row in timed)])
    return table(["", *LIBMVEC_OPS], rows)


FIGURES: dict[str, Callable[[Run], str]] = {
    figure.__name__: figure
    for figure in (machine, headlines, own_code, survey_in_words, survey_by_threads, survey_by_groups, libmvec)
}


def with_figures(page: str, run: Run) -> str:
    return BLOCK.sub(lambda block: block[1] + FIGURES[block[2]](run) + block[3], page)


def main() -> int:
    try:
        run = load(RESULTS)
        texts = {page: with_figures(page.read_text(), run) for page in PAGES}
    except (ResultsError, OSError) as error:
        print(f"figures: {error}. No page was changed.", file=sys.stderr)
        return 1
    for page, text in texts.items():
        results.write_whole(page, text)
    return 0


if __name__ == "__main__":
    sys.exit(main())
