"""Times erpclean and a peer side by side, each in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Bench:
    """What a case is given: an empty folder, a fresh seed, and a factor for its sizes."""

    folder: Path
    seed: int
    scale: float
    repeats: int

    def sized(self, rows: int) -> int:
        return max(int(rows * self.scale), 100)

    def best(self, *trials: Callable[[], Timing]) -> list[Timing]:
        """Each trial's fastest run. They take turns, so that a busy spell slows all alike."""
        rounds = [[trial() for trial in trials] for _ in range(self.repeats)]
        return [min(own, key=lambda timing: timing.seconds) for own in zip(*rounds, strict=True)]


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float = 0
    output: str = ""

    @property
    def result(self):
        """What the function given to `call` returned."""
        return json.loads(self.output)


@dataclass(frozen=True)
class Comparison:
    """A line of the table. Work that has no peer leaves `theirs` out."""

    work: str
    peer: str
    ours: Timing
    theirs: Timing | None = None
    # The least that the peer's time divided by ours should be.
    goal: float = 0
    # erpclean at a tenth of the size, which `--growth` fills in.
    tenth: Timing | None = None


def process(*line: object, cwd: Path | None = None) -> Timing:
    """The wall time and peak memory of a whole process."""
    paths = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(ROOT)]))
    with tempfile.TemporaryDirectory() as folder:
        # A child's peak memory starts from its parent's, so a small process is put between.
        figures = Path(folder, "figures.json")
        meter = [sys.executable, "-S", str(Path(__file__).with_name("_meter.py")), str(figures)]
        done = subprocess.run(
            [*meter, *map(str, line)],
            cwd=cwd,
            env=os.environ | {"PYTHONPATH": paths},
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=True,
        )
        return Timing(*json.loads(figures.read_text()), done.stdout)


def erpclean(*arguments: object, cwd: Path | None = None) -> Timing:
    return process(sys.executable, "-m", "erpclean", *arguments, cwd=cwd)


def call(function: Callable[..., object], *arguments: object) -> Timing:
    """A module-level function, in a new process. Its arguments and result travel as JSON.

    The time is the whole process's, unless it returns a dict with "seconds" of its own.
    """
    code = (
        f"import json, pathlib, sys; from {function.__module__} import {function.__name__} as f;"
        "pathlib.Path(sys.argv[2]).write_text(json.dumps(f(*json.loads(sys.argv[1]))))"
    )
    # The result goes through a file: libraries print to stdout, as DuckDB's progress bar does.
    with tempfile.TemporaryDirectory() as directory:
        result_path = Path(directory, "result.json")
        line = [sys.executable, "-c", code, json.dumps(arguments, default=str), result_path]
        timing = replace(process(*line), output=result_path.read_text())
    own = timing.result.get("seconds") if isinstance(timing.result, dict) else None
    return Timing(own or timing.seconds, timing.megabytes, timing.output)


def stopwatch(work: Callable[[], object]) -> tuple[float, object]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result
