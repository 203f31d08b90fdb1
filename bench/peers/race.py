"""Checks and times every contender on one workload."""

import tempfile
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bench.peers.case import Case
from bench.peers.compare import compare
from bench.peers.peer import Form, Peer
from bench.peers.results import CHECKED, HAND_LOOP, is_steady
from bench.peers.waiting import Sample, undisturbed, watched
from bench.server import Json, Server

ROUND_SECONDS = 0.02  # as in the benchmark program
PROBE_SECONDS = 0.002
SPIN_SECONDS = 0.015  # idle OpenMP threads spin for up to this long, on the cores that the next contender needs
MOST_FINALISTS = 3
MOST_RETAKES = 3
# The peers that the benchmark program runs and checks itself, with the name of their one form.
RIVALS = {
    "loop": (HAND_LOOP, "Kokkos"),
    "libmvec": ("libmvec", "a call per vector"),
    "vqsort": ("VQSort", "a call per list"),
}
# How many times slower than the peer's best a form may be at each stage. A first call pays for page faults.
FIRST_CALL_MARGIN = 8
FIRST_PROBE_MARGIN = 3
SECOND_PROBE_MARGIN = 1.3


@dataclass
class Stopwatch:
    peer: Peer
    form: Form
    estimate: float = ROUND_SECONDS

    def run_for(self, seconds: float) -> float:
        calls = max(int(seconds / self.estimate), 1)
        timer = timeit.Timer(self.form.call)
        self.peer.synchronize()
        elapsed = timer.timeit(calls)
        start = time.perf_counter()
        self.peer.synchronize()
        self.estimate = (elapsed + time.perf_counter() - start) / calls
        return self.estimate

    def probe(self) -> float:
        """The best of a few short rounds, so that one interruption does not cost a form its place."""
        first = self.run_for(PROBE_SECONDS)
        more = 3 if first < ROUND_SECONDS / 4 else 1 if first < ROUND_SECONDS else 0
        return min([first] + [self.run_for(PROBE_SECONDS) for _ in range(more)])

    def round(self) -> Sample:
        if self.estimate < ROUND_SECONDS:
            self.run_for(ROUND_SECONDS / 4)
        seconds, disturbed = watched(lambda: self.run_for(ROUND_SECONDS))
        return seconds, disturbed and not self.peer.has_spare_threads


Entrant = tuple[Json, Stopwatch]  # a form's record in the results, and what times it


def fastest_within(margin: float, entrants: list[Entrant]) -> list[Entrant]:
    ranked = sorted(entrants, key=lambda entrant: entrant[0]["probe_seconds"])
    return [entrant for entrant in ranked if entrant[0]["probe_seconds"] <= margin * ranked[0][0]["probe_seconds"]]


def describe(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"


def audition(case: Case, peer: Peer, form: Form, best_so_far: float) -> Json:
    """Checks a form's output, and probes its speed if that is right."""
    record: Json = {"peer": peer.name, "form": form.name, "allocates": form.out is None}
    if peer.has_one_thread:
        record["one_thread"] = True
    if form.out is not None:
        case.reset()
        peer.write(form.out, case.out)
    try:
        if form.compiles:
            form.call()
        start = time.perf_counter()
        returned = form.call()
        peer.synchronize()
    except (RuntimeError, TypeError, ValueError, IndexError) as error:
        return record | {"status": "refused", "output": describe(error)}
    first_call = time.perf_counter() - start
    verdict = compare(case, peer.name, form.tidy(peer.read(returned if form.out is None else form.out)))
    del returned  # so that the probe can reuse its memory
    if not verdict.accepted:
        return record | {"status": "differs", "output": verdict.text}
    hopeless = first_call > max(FIRST_CALL_MARGIN * best_so_far, ROUND_SECONDS)
    probe = first_call if hopeless else Stopwatch(peer, form).probe()
    return record | {"status": "dropped", "output": verdict.text, "probe_seconds": probe}


def overhead(case: Case, peer: Peer, form: Form) -> float:
    tiny = case.tiny(case.list_count if form.per_list else 1)
    twin = next(candidate for candidate in peer.forms(tiny) if candidate.name == form.name)
    twin.call()
    return Stopwatch(peer, twin).probe()


def choose_finalists(case: Case, peer: Peer, records: list[Json]) -> list[Entrant]:
    """Adds a record of each of the peer's forms to `records`, and returns those that are worth timing."""
    best = float("inf")
    passed: list[Entrant] = []
    for form in peer.forms(case):
        records.append(record := audition(case, peer, form, best))
        if probe := record.get("probe_seconds"):
            best = min(best, probe)
            passed.append((record, Stopwatch(peer, form, probe)))
        passed = fastest_within(FIRST_PROBE_MARGIN, passed)
    if len(passed) > 1:  # noise comes in bursts, so look again a little later
        for record, stopwatch in passed:
            record["probe_seconds"] = min(record["probe_seconds"], stopwatch.probe())
    finalists = fastest_within(SECOND_PROBE_MARGIN, passed)[:MOST_FINALISTS]
    for record, stopwatch in finalists:
        record.update(status="timed", overhead_seconds=overhead(case, peer, stopwatch.form), seconds=[])
    return finalists


def race(server: Server, name: str, peers: list[Peer], rounds: int) -> Json:
    summary = server.prepare(name)
    threads = server.context["threads"]
    row: Json = {"name": name, "threads": threads, "bytes": summary["bytes"], "serrate": [], "copy": [], "forms": []}
    # Each team shares a pool of threads. A member is a list of samples, and what adds one to it.
    teams: list[list[tuple[list[float], Callable[[], Sample]]]] = [
        [(row[who], partial(server.sample, who)) for who in ("serrate", "copy")]
    ]
    for rival in summary["rivals"]:
        peer_name, form_name = RIVALS[rival]
        record: Json = {"peer": peer_name, "form": form_name, "allocates": False, "status": "timed"}
        row["forms"].append(record := record | {"output": CHECKED, "overhead_seconds": 0, "seconds": []})
        teams[0].append((record["seconds"], partial(server.sample, rival)))
    if peers := [peer for peer in peers if summary["op"] in peer.ops]:
        with tempfile.TemporaryDirectory(prefix="serrate-peers-") as folder:
            case = Case.read(summary, server.export(folder))
        for peer in peers:
            if finalists := choose_finalists(case, peer, row["forms"]):
                teams.append([(record["seconds"], stopwatch.round) for record, stopwatch in finalists])
    for _ in range(rounds):
        for team in teams:
            if threads > 1 and len(teams) > 1:
                time.sleep(SPIN_SECONDS)
            for samples, take_sample in team:
                seconds = undisturbed(take_sample)
                if seconds is None:
                    return row | {"disturbed": True}
                samples.append(seconds)
    return row


def race_until_steady(names: list[str], race_one: Callable[[str], Json]) -> list[Json]:
    """Noise comes in bursts, so unsteady rows are taken again after all the others. The last take stands."""
    rows = [race_one(name) for name in names]
    for _ in range(MOST_RETAKES):
        rows = [row if is_steady(row) else race_one(row["name"]) for row in rows]
    return rows
