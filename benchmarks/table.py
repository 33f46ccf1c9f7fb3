"""Runs cases, and prints their lines as one Markdown table."""

import tempfile
import traceback
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import Bench, Comparison, Timing

COLUMNS = ["Case", "Work", "Peer", "erpclean", "The peer", "Ratio", "Goal"]
MOST_GROWTH = 12


def print_table(cases, seed, scale, repeats, growth) -> bool:
    """Whether every case ran to its end. One that fails keeps its lines so far."""
    columns = COLUMNS + ["Time at 10× the size"] * growth
    print(f"Seed {seed}\n\n{_row(columns)}\n{_row('-' * len(columns))}")
    finished = True
    for name, run in cases.items():
        lines = _lines(run, seed, scale, repeats)
        if growth:
            lines = _with_tenths(list(lines), _lines(run, seed, scale / 10, repeats))
        for line in lines:
            finished &= not isinstance(line, Exception)
            print(_row([name, *_cells(line)]), flush=True)
    return finished


def _lines(run, seed, scale, repeats):
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield from run(Bench(Path(folder), seed, scale, repeats))
    except Exception as error:
        traceback.print_exception(error)
        yield error


def _with_tenths(lines, tenths):
    """A case yields its comparisons in the same order at any scale. With none, it is not rerun."""
    if not any(isinstance(line, Comparison) for line in lines):
        return lines
    tenths = list(tenths)
    smaller = (line.ours for line in tenths if isinstance(line, Comparison))
    return [
        replace(line, tenth=next(smaller, None)) if isinstance(line, Comparison) else line
        for line in lines
    ] + [RuntimeError(f"at a tenth, {line!r}") for line in tenths if isinstance(line, Exception)]


def _cells(line: Comparison | Exception | str) -> list[str]:
    if isinstance(line, Exception):
        return [f"Failed: {line!r:.200}"]
    if isinstance(line, str):
        return [line.strip("| ")]
    cells = [line.work, line.peer, _cost(line.ours), "", "", ""]
    if line.theirs:
        ratio = line.theirs.seconds / line.ours.seconds
        cells[3:] = _cost(line.theirs), f"{ratio:.2f}×", _verdict(line.goal, ratio >= line.goal)
    if line.tenth:
        growth = line.ours.seconds / line.tenth.seconds
        cells.append(_verdict(growth, growth <= MOST_GROWTH))
    return cells


def _cost(timing: Timing) -> str:
    time = f"{timing.seconds:.2f} s" if timing.seconds >= 0.1 else f"{timing.seconds * 1000:.1f} ms"
    return f"{time}, {timing.megabytes:.0f} MB" if timing.megabytes else time


def _verdict(factor: float, met: bool) -> str:
    return f"{factor:.3g}×" + ("" if met else ", missed")


def _row(cells) -> str:
    return "| " + " | ".join(cells) + " |"
