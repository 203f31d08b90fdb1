"""The results as Markdown, aligned so that it reads well in a terminal too."""

from statistics import geometric_mean, median

from bench.peers.results import (
    CHECKED,
    HAND_LOOP,
    TIMES,
    Standing,
    fastest,
    fastest_library,
    forms_with_status,
    is_noisy,
    rows_by_threads,
    runs_on,
    spread,
)
from bench.server import Json

HEADINGS = ["Workload", "Serrate", "Of a copy", "Fastest peer", "Its time", "Ratio", "Over FBGEMM", "Peer's form"]
LEFT_ALIGNED = ("Workload", "Fastest peer", "Peer's form")
LOOP_HEADING, LOOP_COLUMN = "Over the loop", 3
LEGEND = (
    "Times are medians, ± half the range of the rounds. A ratio is the peer's time over Serrate's. "
    "† Python's call overhead is over a tenth of the peer's time, so the row is not in the mean. "
    "‡ The form allocates its output, as all of FBGEMM's do."
)
MORE_LEGEND = (
    "~ One of the two times has a spread of over 20%. ¹ The peer uses one thread, however many there are. "
    "The hand loop has a column of its own, and counts as a peer in the mean."
)


def duration(samples: list[float]) -> str:
    seconds = median(samples)
    unit, factor = ("ns", 1e9) if seconds < 1e-6 else ("µs", 1e6) if seconds < 1e-3 else ("ms", 1e3)
    return f"{seconds * factor:.{2 if seconds * factor < 10 else 1}f} {unit} ±{spread(samples):.0%}"


def ratio(row: Json, standing: Standing | None) -> str:
    if standing is None:
        return ""
    marks = "†" * standing.overhead_matters + "~" * is_noisy(row, standing)
    return f"{standing.ratio:.2f}{TIMES}{marks:1}"


def library_name(row: Json, standing: Standing) -> str:
    return f"{standing.form['peer']}{'¹' if standing.form.get('one_thread') and row['threads'] > 1 else ''}"


def cells(row: Json) -> list[str]:
    ours = [row["name"], duration(row["serrate"]), f"{median(row['copy']) / median(row['serrate']):.0%}"]
    best = fastest_library(row)
    if best is None:
        return ours + [""] * (len(HEADINGS) - len(ours))
    form = f"`{best.form['form']}`{' ‡' if best.form['allocates'] else ''}"
    theirs = [library_name(row, best), duration(best.form["seconds"]), ratio(row, best)]
    return [*ours, *theirs, ratio(row, fastest(row, "FBGEMM")), form]


def progress_line(row: Json) -> str:
    if row.get("disturbed"):
        return f"{row['name']:<32} {row['threads']} thread(s) {'disturbed':>15}"
    name, ours, _, peer, _, speedup, *_ = cells(row)
    over_loop = ratio(row, fastest(row, HAND_LOOP))
    return f"{name:<32} {row['threads']} thread(s) {ours:>15} {over_loop:>10} loop {speedup:>10} {peer}".rstrip()


def grid(rows: list[Json]) -> str:
    headings, body = list(HEADINGS), [cells(row) for row in rows]
    if any(fastest(row, HAND_LOOP) for row in rows):
        headings.insert(LOOP_COLUMN, LOOP_HEADING)
        for row, texts in zip(rows, body, strict=True):
            texts.insert(LOOP_COLUMN, ratio(row, fastest(row, HAND_LOOP)))
    widths = [max(map(len, column)) for column in zip(headings, *body, strict=True)]
    is_left = [heading in LEFT_ALIGNED for heading in headings]
    rule = ["-" * (width - 1) + ("-" if is_left[i] else ":") for i, width in enumerate(widths)]

    def line(texts: list[str]) -> str:
        padded = (text.ljust(widths[i]) if is_left[i] else text.rjust(widths[i]) for i, text in enumerate(texts))
        return f"| {' | '.join(padded)} |"

    return "\n".join(map(line, [headings, rule, *body]))


def headline(rows: list[Json]) -> str:
    ratios = {row["name"]: best.ratio for row in rows if (best := fastest(row)) and not best.overhead_matters}
    if not ratios:
        return "No workload counts towards a mean."
    lowest = min(ratios, key=ratios.__getitem__)
    mean = geometric_mean(ratios.values())
    return (
        f"Geometric mean over the fastest peer: {mean:.2f}{TIMES} on {len(ratios)} workload(s). "
        f"The lowest is {ratios[lowest]:.2f}{TIMES}, on {lowest}."
    )


def setting(results: Json) -> str:
    context = results["context"]
    peers = ", ".join(f"{name} {version}" for name, version in results["peers"].items()) or "none"
    options = f" Options: `{' '.join(results['options'])}`." if results["options"] else ""
    return (
        f"{context['cpu']}, {context['cores']} cores, {context['last_cache_bytes'] / 2**20:g} MiB last cache. "
        f"Serrate {context['serrate']} ({context['path']} path) on Kokkos {context['kokkos']} ({context['space']}). "
        f"Peers: {peers}. {results['rounds']} alternating round(s).{options}"
    )


def listing(title: str, items: list[str]) -> list[str]:
    return [f"### {title}", "\n".join(f"- {item}" for item in dict.fromkeys(items))] if items else []


def problems(results: Json, status: str) -> list[str]:
    found = forms_with_status(results, status)
    return [f"{row['name']}: {form['peer']} `{form['form']}`: {form['output']}" for row, form in found]


def accepted_differences(results: Json) -> list[str]:
    found = forms_with_status(results, "timed") + forms_with_status(results, "dropped")
    peers: dict[str, set[str]] = {}
    for row, form in found:
        if form["output"] not in ("same bits", CHECKED):
            peers.setdefault(f"{row['name'].partition('/')[0]}: {form['output']}", set()).add(form["peer"])
    return sorted(f"{difference} ({', '.join(sorted(names))})" for difference, names in peers.items())


def markdown(results: Json) -> str:
    blocks = [setting(results), LEGEND, MORE_LEGEND]
    for threads, rows in rows_by_threads(results).items():
        blocks += [f"### {runs_on(results, threads)}", grid(rows), headline(rows)]
    disturbed = [row for row in results["workloads"] if row.get("disturbed")]
    blocks += listing(
        "Not timed, as the cores were busy",
        [f"{row['name']} on {runs_on(results, row['threads'])}" for row in disturbed],
    )
    blocks += listing("Peers left out", [f"{name}: {reason}" for name, reason in results["left_out"].items()])
    blocks += listing("Calls that a peer refused", problems(results, "refused"))
    blocks += listing("Accepted differences in output", accepted_differences(results))
    blocks += listing("Unexplained differences in output", problems(results, "differs"))
    return "\n\n".join(blocks) + "\n"
