"""Where a workload's instructions go: read from callgrind, stored with the baseline, and compared."""

import json
import re
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from tools.verdict import write_whole

FORMAT = {"format": "serrate-function-counts", "version": 1}
LEAST_STORED_SHARE = 0.01
MOST_GROWN = 5
MOST_SHRUNK = 2
LONGEST_NAME = 200


@dataclass(frozen=True)
class Profile:
    """The instructions of one workload. A function's count leaves out those that it calls."""

    total: int
    functions: dict[str, int]
    others_at_most: int = 0  # each

    def heaviest(self) -> Self:
        ordered = Counter(self.functions).most_common()
        kept = {name: count for name, count in ordered if count >= LEAST_STORED_SHARE * self.total}
        return type(self)(self.total, kept, max((count for _, count in ordered[len(kept) :]), default=0))


@dataclass(frozen=True)
class Change:
    function: str
    before: int | None  # None if it was too light to be stored
    now: int
    growth: int  # then, the least that it can be


def words_of_mangled(symbol: str) -> list[str]:
    """The identifiers in a symbol, each of which follows its length. Other digits number a type or are a constant."""
    token, words, at = re.compile(r"L[a-z]n?\d+E|(\d+)(?=[A-Za-z]|_GLOBAL)"), [], 0
    while found := token.search(symbol, at):
        at = found.end() + int(found[1] or 0)
        words.append(symbol[found.end() : at])
    return words


def short_name(symbol: str) -> str:
    """Without what changes while the function stays the same: its parameters, and the compiler's clones."""
    if symbol.startswith("_Z"):  # the demangler gives up on lambdas that are nested deeply
        words = [word for word in words_of_mangled(symbol) if word[:1].islower() and word not in ("serrate", "detail")]
        return f"a lambda of {', '.join(dict.fromkeys(words))}"[:LONGEST_NAME]
    name = re.sub(r"serrate::detail::|\(anonymous namespace\)::| \[clone [^]]*\]|'\d+$|^(void|auto) ", "", symbol)
    name, found = name.replace("operator()", "operator\0"), 1
    while found:
        name, found = re.subn(r"(?<=[^ ])\([^()]*\)( const\b)?| \([^()]*\)", "", name)
    name = name.replace("\0", "()") or symbol
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 53]}...{name[-50:]}"


def read_callgrind(dump: str) -> dict[str, int]:
    """The count of each function, in a dump made with --compress-strings=no."""
    counts: Counter[str] = Counter()
    library = function = previous = ""
    for line in dump.splitlines():
        if line.startswith("ob="):
            library = Path(line[3:]).name
        elif line.startswith("fn="):
            # An address would differ in the next build of that library.
            function = f"unnamed code in {library}" if line.startswith("fn=0x") else short_name(line[3:])
        elif (cost := re.fullmatch(r"[-+*\d]+ (\d+)", line)) and not previous.startswith("calls="):
            counts[function] += int(cost[1])
        previous = line
    return dict(counts)


def write(file: Path, profiles: dict[str, Profile]) -> None:
    """One line for each workload, so that a diff shows which ones moved."""
    lines = [f" {json.dumps(name)}: {json.dumps(asdict(profile.heaviest()))}" for name, profile in profiles.items()]
    write_whole(file, json.dumps(FORMAT)[:-1] + ', "workloads": {\n' + ",\n".join(lines) + "\n}}\n")


def read(file: Path, totals: dict[str, int]) -> dict[str, Profile]:
    """The stored profiles that have these totals. Any other was not counted with this baseline.

    They only explain a verdict, so a file that is missing or unusable gives none.
    """
    try:
        fields = json.loads(file.read_text())
        if {key: fields[key] for key in FORMAT} != FORMAT:
            return {}
        profiles = {name: Profile(**stored) for name, stored in fields["workloads"].items()}
        counts = [count for each in profiles.values() for count in (each.others_at_most, *each.functions.values())]
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}
    if not all(isinstance(count, int) for count in counts):
        return {}
    return {name: profile for name, profile in profiles.items() if profile.total == totals.get(name)}


def changes(before: Profile, after: Profile) -> list[Change]:
    """The functions that grew most, and then those that shrank most, as work may only have moved between them."""
    moved = []
    for name in sorted(before.functions | after.functions):
        old, new = before.functions.get(name, None if before.others_at_most else 0), after.functions.get(name, 0)
        growth = max(new - before.others_at_most, 0) if old is None else new - old
        if 100 * abs(growth) >= max(after.total - before.total, 1):
            moved.append(Change(name, old, new, growth))
    moved.sort(key=lambda change: -change.growth)
    grown, shrunk = [each for each in moved if each.growth > 0], [each for each in moved if each.growth < 0]
    return grown[:MOST_GROWN] + shrunk[-MOST_SHRUNK:]
