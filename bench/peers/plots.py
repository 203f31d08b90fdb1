"""The speed-up per workload, and bandwidth against size."""

import io
import math
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from bench.peers.results import TIMES, fastest, rows_by_threads, runs_on, steady_rows
from bench.server import Json

ROWS_PER_PANEL = 45
BANDWIDTH_OPS = {f"{op}/float/1e{power}": op for op in ("floor", "sqrt") for power in range(13)}  # by workload
OWN_SAMPLES = {"Serrate": "serrate", "plain copy": "copy"}  # where a row keeps those that are no peer's
BYTES_PER_ELEMENT = 8  # a float read and a float written
THREAD_STYLES = (("#0072b2", "o"), ("#d55e00", "D"), ("#009e73", "s"), ("#cc79a7", "^"))
LINE_STYLES: dict[str, dict[str, Any]] = {
    "Serrate": {"color": "#0072b2", "marker": "o", "linewidth": 2, "zorder": 3},
    "plain copy": {"color": "#555555", "linestyle": "--"},
    "PyTorch": {"color": "#d55e00", "marker": "s"},
    "NumPy": {"color": "#009e73", "marker": "^"},
}


def speedup(results: Json) -> Figure | None:
    standings = [(row, best) for row in results["workloads"] if (best := fastest(row))]
    names = list(dict.fromkeys(row["name"] for row, _ in standings))
    if not names:
        return None
    panels = math.ceil(len(names) / ROWS_PER_PANEL)
    height = math.ceil(len(names) / panels)
    figure = Figure(figsize=(max(5.5 * panels, 7.5), 1.5 + 0.19 * height), layout="constrained")
    styles = dict(zip(rows_by_threads(results), cycle(THREAD_STYLES), strict=False))
    ratios = [best.ratio for _, best in standings]
    low, high = min(*ratios, 1) / 1.4, max(*ratios, 2) * 1.4
    for panel, axes in enumerate(figure.subplots(1, panels, squeeze=False)[0]):
        shown = names[panel * height : (panel + 1) * height]
        for row, best in standings:
            if row["name"] in shown:
                color, marker = styles[row["threads"]]
                face = "none" if best.overhead_matters else color
                axes.plot(best.ratio, shown.index(row["name"]), marker, color=color, markerfacecolor=face, markersize=5)
        axes.set_xscale("log")
        steps = (1, 2, 5) if high / low < 3000 else (1,)
        ticks = [step * 10.0**decade for decade in range(-4, 6) for step in steps]
        axes.set_xticks(ticks, [f"{tick:g}{TIMES}" for tick in ticks], fontsize=8)
        axes.set_yticks(range(len(shown)), shown, fontsize=8)
        axes.minorticks_off()
        axes.set(xlim=(low, high), ylim=(height - 0.3, -0.7), xlabel="fastest peer's time over Serrate's")
        axes.axvspan(low, 1, color="#fbe9e7", zorder=0)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.grid(color="#e3e3e3", linewidth=0.6)
    keys = [
        Line2D([], [], color=color, marker=marker, linestyle="", label=runs_on(results, threads))
        for threads, (color, marker) in styles.items()
    ]
    hollow = "hollow: over a tenth of the peer's time is call overhead"
    keys.append(Line2D([], [], color="#555555", marker="o", markerfacecolor="none", linestyle="", label=hollow))
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False, fontsize=9)
    figure.suptitle(f"Serrate against the fastest peer ({results['context']['cpu']})")
    return figure


def seconds_of(row: Json, contender: str) -> float | None:
    if samples := OWN_SAMPLES.get(contender):
        return float(median(row[samples]))
    best = fastest(row, contender)
    return best.seconds if best else None


def bandwidth(results: Json) -> Figure | None:
    sized: dict[str, list[Json]] = {}
    for row in steady_rows(results):
        if op := BANDWIDTH_OPS.get(row["name"]):
            sized.setdefault(op, []).append(row)
    ops = sorted(sized)
    if not ops:
        return None
    thread_counts = list(rows_by_threads(results))
    figure = Figure(figsize=(max(4.8 * len(thread_counts), 6), 0.8 + 3 * len(ops)), layout="constrained")
    grid = figure.subplots(len(ops), len(thread_counts), squeeze=False, sharex=True, sharey=True)
    for op, panels in zip(ops, grid, strict=True):
        for threads, axes in zip(thread_counts, panels, strict=True):
            rows = [row for row in sized[op] if row["threads"] == threads]
            for contender, style in LINE_STYLES.items():
                timed = [(row["bytes"], seconds) for row in rows if (seconds := seconds_of(row, contender))]
                if timed:
                    elements = [size / BYTES_PER_ELEMENT for size, _ in timed]
                    rates = [size / seconds / 1e9 for size, seconds in timed]
                    axes.semilogx(elements, rates, label=contender, markersize=4, **style)
            if results["context"]["space"] != "Cuda":
                cached = results["context"]["last_cache_bytes"] / BYTES_PER_ELEMENT
                axes.axvline(cached, color="#999999", linestyle=":", label="last cache")
            axes.set(title=f"{op}, {runs_on(results, threads)}", xlabel="floats", ylabel="GB/s read and written")
            axes.grid(color="#e3e3e3", linewidth=0.6)
            axes.label_outer()
    grid[0][0].set_ylim(bottom=0)
    figure.legend(*grid[0][0].get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False)
    figure.suptitle(f"Bandwidth against size ({results['context']['cpu']})")
    return figure


def save_small(figure: Figure, file: Path) -> None:
    """A palette makes the file a fraction of the size."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=96)
    Image.open(buffer).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(file, optimize=True)


def draw(results: Json, beside: Path) -> list[Path]:
    """Writes the plots that the results have data for."""
    written = []
    for plot in (speedup, bandwidth):
        file = beside.with_name(f"{beside.stem}-{plot.__name__}.png")
        if figure := plot(results):
            save_small(figure, file)
            written.append(file)
        else:
            file.unlink(missing_ok=True)  # it would show an earlier run
    return written
