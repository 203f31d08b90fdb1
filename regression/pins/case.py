"""One call with NumPy's result, and the decorators that give an op its calls."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np

from regression.pins.inputs import Array, Draw

# Relative to each element. Doubles have room for sums that cancel. Floats serve only for cases near their limits.
TOLERANCES = {"float64": 1e-12, "float32": 1e-6}


@dataclass
class Case:
    # By the record's names. The first has the call's type, and nested Lists come outermost first. A value that is
    # neither an array nor Lists is passed as a scalar.
    inputs: dict[str, Any]
    out: Any = None
    options: dict[str, Any] = field(default_factory=dict)  # by the names of testbed::CallOptions
    rounds: bool = False  # otherwise a floating output must have NumPy's bits, a NaN's aside
    before: Array | None = None  # of an output that the op updates
    returned: Sequence[Any] = ()  # sequences of integers, in the record's order
    through: str | None = None  # the op that shows a plan, which the case pins too

    @property
    def tolerance(self) -> float:
        is_floating = np.issubdtype(self.out.dtype, np.floating)
        return TOLERANCES[self.out.dtype.name] if self.rounds and is_floating else 0


Cases: TypeAlias = Iterator[Case]
Function: TypeAlias = Callable[..., Any]
Definition = TypeVar("Definition")

PINS: list[tuple[str, Callable[[Draw], Cases]]] = []


def pin(op: str) -> Callable[[Callable[[Draw], Cases]], None]:
    """Decorates the cases of one op."""
    return lambda cases: PINS.append((op, cases))


def pin_each(table: Mapping[str, Definition]) -> Callable[[Callable[[Definition, Draw], Cases]], None]:
    """Decorates the cases of each op in a table, which are given that op's entry."""
    return lambda cases: PINS.extend((op, partial(cases, entry)) for op, entry in table.items())
