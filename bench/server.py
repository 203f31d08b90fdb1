"""Drives `serrate_bench --serve`. The protocol is described in bench/report.hpp."""

import contextlib
import json
import os
import subprocess
from pathlib import Path
from typing import Any, Self

Json = dict[str, Any]


class ServerError(RuntimeError):
    """The benchmark program could not start, or stopped answering."""


class Server:
    """A running benchmark program. `env` adds to this process's environment. The program's stderr is ours."""

    def __init__(self, program: str | Path, options: list[str], env: dict[str, str] | None = None) -> None:
        self._program = program
        try:
            self._process = subprocess.Popen(
                [os.fspath(program), "--serve", *options],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                env=os.environ | (env or {}),
            )
        except OSError as error:
            raise ServerError(f"cannot start {program}: {error.strerror}") from error
        try:
            greeting = self._read("starting")
        except BaseException:
            self.close()
            raise
        self.context: Json = greeting["context"]
        self.workloads: list[str] = greeting["workloads"]
        self.with_peers: list[str] = greeting.get("with_peers", [])  # an older revision's program does not say

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def prepare(self, name: str) -> Json:
        """Builds and checks a workload, and returns its op, options and bytes moved."""
        return self._ask(f"prepare {name}")

    def export(self, folder: str | Path) -> Json:
        """Writes the prepared workload's arrays into an existing folder, and describes them."""
        return self._ask(f"export {folder}")

    def time(self, who: str) -> float:
        """Seconds per call in one round of `serrate`, `copy` or `loop`."""
        return float(self._ask(f"time {who}")["seconds"])

    def sample(self, who: str) -> tuple[float, bool]:
        """The same, and whether a thread had to wait for a core."""
        answer = self._ask(f"time {who}")
        return float(answer["seconds"]), bool(answer.get("disturbed"))

    def close(self) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=5)  # the program ends when its input does
        self._process.kill()
        self._process.wait()

    def _ask(self, command: str) -> Json:
        assert self._process.stdin
        with contextlib.suppress(BrokenPipeError):  # the read below says how the program ended
            self._process.stdin.write(command + "\n")
            self._process.stdin.flush()
        return self._read(f"answering '{command}'")

    def _read(self, activity: str) -> Json:
        assert self._process.stdout
        line = self._process.stdout.readline()
        if not line:
            status = self._process.wait()
            ending = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            raise ServerError(f"{self._program} {ending} while {activity}")
        try:
            answer: Json = json.loads(line)
        except json.JSONDecodeError:
            raise ServerError(f"{self._program} printed {line.strip()!r}, not JSON, while {activity}") from None
        return answer
