"""How the steps' jobs get run. Threads are here; Prefect tasks are in `operations.tasks`."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Literal

from erpclean_rules.core.logs import get_logger

logger = get_logger(__name__)

WORKERS = min(os.cpu_count() or 1, 8)

Step = Literal["extract", "learn", "judge", "reconcile", "repair", "publish", "report"]
# Told the step, and how many of its jobs are done and planned.
Progress = Callable[[Step, int, int], None]


@dataclass(frozen=True)
class Job[Result]:
    # The table that it works on, or "" for the run as a whole.
    label: str
    work: Callable[[], Result]
    # Mostly Python. Two threads of such jobs spend longer passing the interpreter's lock than one
    # thread takes for all.
    light: bool = False


class Executor:
    """Runs jobs on threads, and keeps each step's time."""

    def __init__(self, progress: Progress | None = None) -> None:
        self.timings: dict[str, float] = {}
        self._progress = progress or (lambda step, done, planned: None)
        self._done: Counter[str] = Counter()
        self._planned: Counter[str] = Counter()
        self._counting = threading.Lock()

    def map[Result](self, step: Step, jobs: Sequence[Job[Result]]) -> list[Result]:
        """The jobs' results, in order."""
        if not jobs:
            return []
        started = time.perf_counter()
        self._planned[step] += len(jobs)
        self.advance(step, 0)
        results = self.execute(step, jobs)
        seconds = time.perf_counter() - started
        self.timings[step] = self.timings.get(step, 0.0) + seconds
        logger.debug("Step %s: %d job(s) in %.3f s", step, len(jobs), seconds)
        return results

    def one[Result](self, step: Step, work: Callable[[], Result]) -> Result:
        return self.map(step, [Job("", work)])[0]

    def execute[Result](self, step: Step, jobs: Sequence[Job[Result]]) -> list[Result]:
        if len(jobs) == 1:
            return [self.perform(step, jobs[0])]
        with threads() as pool:
            return list(in_order(pool, partial(self.perform, step), jobs))

    def perform[Result](self, step: Step, job: Job[Result]) -> Result:
        result = job.work()
        self.advance(step)
        return result

    def advance(self, step: Step, jobs: int = 1) -> None:
        with self._counting:
            self._done[step] += jobs
            self._progress(step, self._done[step], self._planned[step])


def in_order[Result](
    pool: ThreadPoolExecutor, do: Callable[[Job[Result]], Result], jobs: Sequence[Job[Result]]
) -> Iterator[Result]:
    """The light jobs run on the calling thread, beside the others."""
    futures = [None if job.light else pool.submit(do, job) for job in jobs]
    light = iter([do(job) for job in jobs if job.light])
    return (next(light) if future is None else future.result() for future in futures)


@contextmanager
def threads() -> Iterator[ThreadPoolExecutor]:
    """On the way out, the jobs under way end and the others never start."""
    pool = ThreadPoolExecutor(WORKERS)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
