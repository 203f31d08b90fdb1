"""Prints every case as JSON, or pipes that into a command. Usage: python3 -m regression.pins [COMMAND...]"""

import json
import subprocess
import sys
import warnings
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import numpy as np

from regression import pins
from regression.pins.case import PINS, Case
from regression.pins.inputs import UNTOUCHED, Draw, Lists


def encoded(value: Any) -> dict[str, Any]:
    array = np.asarray(value)
    return {"dtype": array.dtype.name, "shape": array.shape, "bits": array.ravel().view(f"u{array.itemsize}").tolist()}


def encoded_input(name: str, value: Any) -> dict[str, Any]:
    if isinstance(value, Lists):
        return {"name": name, "kind": "offsets", **encoded(value.entries)}
    return {"name": name, "kind": "view" if isinstance(value, np.ndarray) else "scalar", **encoded(value)}


def encoded_case(op: str, case: Case) -> dict[str, Any]:
    fields = {
        "op": op,
        "through": case.through,
        "inputs": [encoded_input(name, value) for name, value in case.inputs.items()],
        "options": {name: value for name, value in case.options.items() if value is not None},
        "returned": [np.ravel(integers).astype(np.int64).tolist() for integers in case.returned],
    }
    if case.out is None:
        return fields
    before = np.full_like(case.out, UNTOUCHED) if case.before is None else case.before
    return fields | {"before": encoded(before), "out": encoded(case.out), "tolerance": case.tolerance}


def main(command: list[str]) -> int:
    # NaNs, overflows and empty lists are there on purpose.
    np.seterr(all="ignore")
    warnings.simplefilter("ignore", RuntimeWarning)
    for module in iter_modules(pins.__path__):
        if module.name != "__main__":
            import_module(f"{pins.__name__}.{module.name}")
    cases = [encoded_case(op, case) for op, cases_of in PINS for case in cases_of(Draw(op))]
    text = "[" + ",\n".join(map(json.dumps, cases)) + "]"
    if command:
        return subprocess.run(command, input=text, text=True, check=False).returncode
    print(text)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
