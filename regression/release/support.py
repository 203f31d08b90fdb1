"""The build under test, which SERRATE_BUILD names."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["SERRATE_BUILD"])
CACHE = dict(re.findall(r"(?m)^(\w+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text()))
OUR_TOOLS = tuple(f"{name}={CACHE[name]}" for name in ("CMAKE_CXX_COMPILER", "Kokkos_DIR", "hwy_DIR") if name in CACHE)


def configure(source: Path, build: Path, *settings: str) -> str:
    """Returns what CMake complains of, on one line. Earlier settings stay."""
    command = ["cmake", "-GNinja", f"-S{source}", f"-B{build}", *(f"-D{one}" for one in (*OUR_TOOLS, *settings))]
    result = subprocess.run(command, capture_output=True, text=True)
    return " ".join(result.stderr.split()) if result.returncode != 0 else ""


def ninja(build: Path, *tool: str) -> str:
    return subprocess.check_output(["ninja", "-C", build, "-t", *tool], text=True)
