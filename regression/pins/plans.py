"""The cases of an op that makes a plan, from the rows that each new list takes."""

from typing import Any

import numpy as np

from regression.pins.case import Case, Cases
from regression.pins.inputs import Array, Lists


def plan_cases(inputs: dict[str, Any], chosen: list[Array], options: dict[str, Any] | None = None) -> Cases:
    """A plan shows itself by being applied to the "values", or by its rows if there are none."""
    rows = np.concatenate([np.zeros(0, np.int64), *chosen])
    out, through = (inputs["values"][rows], "jagged_apply") if "values" in inputs else (rows, "rows")
    yield Case(inputs, out, options or {}, returned=[Lists(map(len, chosen)).entries], through=through)
