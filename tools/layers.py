"""Checks who includes whom: engines apart from ops, families through one header, and no cycles.

It also checks that no two files give one name to different types, which a linker would mix up in silence.
"""

import graphlib
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'^#include ["<]([^">]+)[">]', re.MULTILINE)
TYPE = re.compile(r"(?:struct|class|union|enum class) (?:alignas\(\w+\) )?(\w+)(?: final)?(?: :|\s*\{)")
SOURCES = PurePosixPath("optimized/src")
TEST_FOLDERS = ("reference", "testing", "properties", "regression", "bench")

Include = tuple[PurePosixPath, PurePosixPath]  # a file, from the root, and a header as that file names it


def includes_in(root: Path) -> Iterator[Include]:
    for folder in ("optimized/include", SOURCES, "reference", "check"):
        for file in sorted((root / folder).rglob("*")):
            if file.suffix in (".cpp", ".hpp", ".inc"):
                for header in INCLUDE.findall(file.read_text()):
                    yield PurePosixPath(file.relative_to(root)), PurePosixPath(header)


def broken_rule(file: PurePosixPath, header: PurePosixPath) -> str | None:
    target = header.parts[0]
    if file.is_relative_to("reference"):
        is_foreign = target in ("serrate", "engine", "ops", *TEST_FOLDERS) and target != "reference"
        return "the reference includes neither the library nor the tests" if is_foreign else None
    if file.is_relative_to("check"):
        is_foreign = target in ("engine", "ops", "xtensor", *TEST_FOLDERS) or header.is_relative_to("serrate/detail")
        return "check includes neither the library's internals nor the tests" if is_foreign else None
    if target in TEST_FOLDERS or str(header).startswith("serrate/check"):
        return "the library includes neither the reference nor the tests"
    if not file.is_relative_to(SOURCES):
        return "a public header includes no source" if target in ("engine", "ops") else None
    if target != "ops":
        return None
    kind, own_family = file.relative_to(SOURCES).parts[:2]
    family = header.parts[1]
    if kind == "engine":
        return "an engine includes no op"
    if family != own_family and header.name != f"{family}.hpp":
        return f"another family includes only ops/{family}/{family}.hpp"
    return None


def faults(includes: Iterable[Include]) -> list[str]:
    found = []
    folders: graphlib.TopologicalSorter[PurePosixPath] = graphlib.TopologicalSorter()
    for file, header in includes:
        if rule := broken_rule(file, header):
            found.append(f"{file} includes {header}, but {rule}")
        elif file.is_relative_to(SOURCES) and header.parts[0] in ("engine", "ops"):
            folder = file.parent.relative_to(SOURCES)
            folders.add(folder, *({header.parent} - {folder}))
    try:
        folders.prepare()
    except graphlib.CycleError as cycle:
        found.append("these folders include each other: " + ", ".join(sorted(set(map(str, cycle.args[1])))))
    return found


def types_in(source: str) -> Iterator[str]:
    """The full names of the types that other files could see. It relies on clang-format's layout."""
    namespaces: list[str] = []
    for line in source.splitlines():
        if opened := re.fullmatch(r"namespace ([\w:]*) ?\{", line):
            namespaces.append(opened[1])
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif (defined := TYPE.match(line)) and all(namespaces):
            yield "::".join([*namespaces, defined[1]])


def library_sources(root: Path) -> dict[str, str]:
    return {str(file.relative_to(root)): file.read_text() for file in sorted((root / "optimized").rglob("*.[ch]pp"))}


def repeated_types(sources: dict[str, str]) -> list[str]:
    files: dict[str, list[str]] = {}
    for file, source in sources.items():
        for name in set(types_in(source)):
            files.setdefault(name, []).append(file)
    return [f"{name} is defined in {' and '.join(found)}" for name, found in files.items() if len(found) > 1]


if __name__ == "__main__":
    sys.exit("\n".join(faults(includes_in(ROOT)) + repeated_types(library_sources(ROOT))) or 0)
