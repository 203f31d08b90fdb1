"""What the race needs to know of a peer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from bench.peers.case import Array, Case

Step = Callable[[], Any]

REDUCTIONS = ("sum", "mean", "min", "max", "argmin", "argmax", "any", "all")
# The elementwise op that joins the values with each dense operand.
JAGGED_ARITHMETIC = {"jagged_add": "add", "jagged_add_two": "add", "jagged_mul": "multiply"}


@dataclass(frozen=True)
class Form:
    """One way to write an op in a peer, bound to a case's operands."""

    name: str
    call: Step
    out: Any = None  # what `call` writes; None if it allocates and returns its output
    per_list: bool = False  # its overhead grows with the number of lists
    compiles: bool = False  # on its first call
    tidy: Callable[[Array], Array] = lambda output: output  # brings it to our shape for the comparison, off the clock


# A peer's table. Each entry is given the case, as that peer holds it, and then the inputs.
Ops = dict[str, Callable[..., Iterable[Form]]]


def in_turn(*steps: Step) -> Step:
    if len(steps) == 1:
        return steps[0]

    def call() -> None:
        for step in steps:
            step()

    return call


class Peer(ABC):
    name: str
    version: str
    ops: Mapping[str, Any]  # how it writes each op that it has, by Serrate's name for the op
    has_one_thread = False  # however many it is given
    has_spare_threads = False  # which wait for each other's cores, so a wait does not mean a busy machine

    @abstractmethod
    def forms(self, case: Case) -> Iterable[Form]:
        """For one of its ops. Nothing, if it does not take the case's shape or dtype."""

    def use_threads(self, threads: int) -> None:
        return

    def synchronize(self) -> None:
        return

    def write(self, target: Any, source: Array) -> None:
        """Brings `target`, the peer's version of `source`, up to date. On a CPU they share their memory."""
        return

    @abstractmethod
    def read(self, result: Any) -> Array: ...
