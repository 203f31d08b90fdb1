"""Refuses what CTest would ignore in its arguments, and so answer by running everything."""

import re
import subprocess
import sys
from dataclasses import dataclass

NUMBERS = {"jobs": r"\d+", "level": r"\d+", "size": r"\d+", "width": r"\d+", "n": r"\d+", "seconds": r"\d+(\.\d*)?"}
# CTest's help names no value for these, though they take one.
UNNAMED_VALUES = {"--test-timeout": "seconds", "--test-load": "level", "-I": "tests", "--tests-information": "tests"}


@dataclass(frozen=True)
class Value:
    name: str  # as the help calls it
    optional: bool = False

    def fits(self, text: str) -> bool:
        if self.name == "regex":
            try:
                re.compile(text)
            except re.error:
                return False
        return bool(re.fullmatch(NUMBERS.get(self.name, ".+"), text))

    def __str__(self) -> str:
        return "a number" if self.name in NUMBERS else f"a value for <{self.name}>"


def known_options(help_text: str) -> dict[str, Value | None]:
    """Each option that `ctest --help` lists, with the value that follows it. `--name=` takes its value attached."""
    options: dict[str, Value | None] = {}
    for spellings in re.findall(r"(?m)^  (-.*?)(?: *= .*)?$", help_text):
        for option, bracket, value in re.findall(r"(?:^|, ?)(-[\w.-]+)(?: (\[?)<?([\w-]+))?", spellings):
            options[option] = Value(value, optional=bool(bracket)) if value else None
        options |= {f"{option}=": None for option in re.findall(r"(-[\w-]+)\[?=", spellings)}
    return options | {option: Value(name) for option, name in UNNAMED_VALUES.items()}


def problem_with(arguments: list[str], options: dict[str, Value | None]) -> str | None:
    words = list(arguments)
    while words:
        word = words.pop(0)
        name, equals, _ = word.partition("=")
        if re.fullmatch(r"-j\d+", word) or (equals and name + equals in options):
            continue
        if equals and options.get(name):
            return f"write a space after {name}, not ="
        if word not in options:
            return f"unknown option {word}" if word.startswith("-") else f"unexpected argument '{word}'"
        value = options[word]
        if value and words and words[0] not in options:
            if not value.fits(text := words.pop(0)):
                return f"{word} takes {value}, not '{text}'"
        elif value and not value.optional:
            return f"{word} needs {value}"
    return None


def main(arguments: list[str]) -> int:
    options = known_options(subprocess.check_output(["ctest", "--help"], text=True))
    if problem := problem_with(arguments, options):
        print(f"test: {problem}; see --help", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
