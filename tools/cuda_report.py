"""Reads the PTX of CUDA kernels, and the report that ptxas wrote beside each file, for ci/cuda-check."""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# Kokkos's own scan passes an argument in memory on the branch that reports a failed assertion.
KOKKOS_SCAN_LOCAL_BYTES = 8
# Its teams divide on a branch for scratch memory of the second level: once in 4.6, and twice in 5.2.
KOKKOS_TEAM_DIVISIONS = 2
WIDE = r"\.global(?:\.nc)?\.(?:v4\.[a-z]32|v2\.[a-z]64|b128)"
LOADS_IN_A_BATCH = 4
ARITHMETIC = r"\b(?:add|sub|mul|fma|div|rcp|r?sqrt|ex2|lg2|sin|cos|tanh)(?:\.[a-z]+)*\.f(?:32|64)\b"
TUNED_CHIP = "sm_90"
FAST_MATH_CHIP = "sm_80"  # ci/cuda-check compiles for this one with --use_fast_math
CHIPS = (TUNED_CHIP, FAST_MATH_CHIP, "sm_75")
# The 128-bit accesses that a kernel must have, by the first pattern in its name. Any other needs a load and a store.
# A batch is several such loads that are under way together.
NEEDS = {
    # One entry, index or scattered element per thread.
    "ParallelReduce|ParallelScan|MeasureLists|NumberRows|PairRows|FindCuts|FindTargets": "",
    "ClearWriters|PutPass|AddGroups|ChoosingRun": "",
    "WriteEntries|WriteLengths|CountTuples|FindGroups|MarkNewValues|MarkListStarts|LookUpRows": "",
    "FindLongPieces|SortShortLists|SelectRound|CountDigits|PlaceDigits|MoveByDigits": "",
    "SearchLists|PutGroups|ResolveIndices|RouteToLargest|CountAnswers|WriteKeptOffsets": "",
    "JoinTiles|SumSpans|ScanSpans|AddIntegers|AddPartialProducts|GatherElements": "",
    # The patterns' accesses are the user's.
    "patterns": "",
    # They write less than they read: a mask, or a result per list or row.
    "Equal|Less|3DotI": "load",
    "FoldTiles|KeptRows": "load batch",
    "ScanTiles": "load batch store",
    # Four 16-bit factors are half a packet.
    "BlocksTimes": "store",
    # The wider of the two types fills the packet.
    "CastI": "access",
}
USAGE = re.compile(
    r"Function properties for (\w+)\s+(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads"
    r"\s+ptxas info\s+: Used (\d+) registers"
)


@dataclass(frozen=True)
class Kernel:
    name: str
    code: str
    local_bytes: int
    registers: int

    def most_loads_in_flight(self) -> int:
        """The most 128-bit loads in a row before any of their results is used."""
        most = 0
        awaited: list[set[str]] = []
        for instruction in self.code.split(";"):
            registers = set(re.findall(r"%\w+", instruction))
            if any(registers & results for results in awaited):
                awaited = []
            if re.search("ld" + WIDE, instruction):
                awaited.append(set(re.findall(r"%\w+", instruction.partition("[")[0])))
                most = max(most, len(awaited))
        return most

    def arithmetic(self) -> set[str]:
        """Its floating-point instructions, with their modes of rounding."""
        return set(re.findall(ARITHMETIC, self.code))

    def faults(self) -> list[str]:
        allowed = KOKKOS_SCAN_LOCAL_BYTES if "ParallelScan" in self.name else 0
        found = [f"uses {self.local_bytes} bytes of local memory"] if self.local_bytes > allowed else []
        needs = next((needs for pattern, needs in NEEDS.items() if re.search(pattern, self.name)), "load store")
        for access, instruction in (("load", "ld"), ("store", "st"), ("access", "(?:ld|st)")):
            if access in needs and not re.search(instruction + WIDE, self.code):
                found.append(f"has no 128-bit global {access}")
        if "batch" in needs and self.most_loads_in_flight() < LOADS_IN_A_BATCH:
            found.append(f"has no {LOADS_IN_A_BATCH} 128-bit loads in flight")
        divisions = len(re.findall(r"\b(?:div|rem)\.[su]64", self.code))
        must_not_divide = "ParallelFor" in self.name and "OfCross" not in self.name  # whose divisor differs by list
        if must_not_divide and divisions > (KOKKOS_TEAM_DIVISIONS if "TeamPolicy" in self.name else 0):
            found.append("divides 64-bit integers")
        return found


def read_kernels(ptx: str, report: str) -> list[Kernel]:
    """Serrate's kernels alone: Kokkos's headers add a few of their own."""
    usage = {name: [int(number) for number in numbers] for name, *numbers in USAGE.findall(report)}
    entries = re.findall(r"\.entry (\w+)\((.*?)\n}", ptx, re.DOTALL)
    return [Kernel(name, code, sum(usage[name][:3]), usage[name][3]) for name, code in entries if "serrate" in name]


def demangled(name: str) -> str:
    text = subprocess.run(["c++filt", "--no-params", name], capture_output=True, text=True, check=True).stdout
    return re.sub(r"(serrate::detail|Kokkos::Impl)::", "", text.strip())


def faults_on_chips(kernels: dict[str, Kernel]) -> list[str]:
    found = [f"{fault} for {chip}" for chip, kernel in kernels.items() for fault in kernel.faults()]
    if changed := kernels[TUNED_CHIP].arithmetic() ^ kernels[FAST_MATH_CHIP].arithmetic():
        found.append(f"changes with --use_fast_math, in {' and '.join(sorted(changed))}")
    return found


def main(work: Path) -> int:
    faults = 0
    for file in sorted((work / TUNED_CHIP).glob("*.ptx")):
        files = [work / chip / file.name for chip in CHIPS]
        by_chip = [read_kernels(each.read_text(), each.with_suffix(".report").read_text()) for each in files]
        kernels = [dict(zip(CHIPS, each, strict=True)) for each in zip(*by_chip, strict=True)]
        problems = [
            f"{demangled(each[TUNED_CHIP].name)} {fault}" for each in kernels for fault in faults_on_chips(each)
        ]
        registers = max((each[TUNED_CHIP].registers for each in kernels), default=0)
        print(f"{file.stem:32} {len(kernels):4} kernels, at most {registers} registers")
        for problem in problems if kernels else ["no kernel was compiled"]:
            print(f"  FAILED: {problem}")
            faults += 1
    print(f"{faults} faults" if faults else "The compiler's output passes.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
