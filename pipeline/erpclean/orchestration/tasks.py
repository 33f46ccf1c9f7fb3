"""Runs a step's jobs in Prefect tasks, one for each table."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from prefect import Task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.states import Completed, Failed

from erpclean.config.model import Config
from erpclean.orchestration import outcomes
from erpclean_rules.core.executors import Executor, Job, Progress, Step, threads

# A task costs more than a small table's work. With more tables than this, neighbours share one.
_MOST_TASKS = 32

Spread = Callable[[Sequence[Job[Any]]], Iterable[Any]]


def _task(work: Callable[[], State[Any]]) -> State[Any]:
    # Prefect walks through a task's arguments and result, so neither holds any rows.
    return work()


class PrefectExecutor(Executor):
    """`spread` takes the slices of the judge step elsewhere."""

    def __init__(self, config: Config, progress: Progress | None, spread: Spread | None) -> None:
        super().__init__(progress)
        self._config = config
        self._spread = spread

    def execute[Result](self, step: Step, jobs: Sequence[Job[Result]]) -> list[Result]:
        results: dict[int, Result] = {}
        errors: dict[int, Exception] = {}
        stop = threading.Event()

        def work(numbers: list[int]) -> State[Any]:
            try:
                for number, result in zip(numbers, do([jobs[n] for n in numbers]), strict=True):
                    results[number] = result
                    self.advance(step)
            except _Stopped:
                return Completed(name="Skipped")
            except Exception as error:
                errors[numbers[0]] = error
                stop.set()
                return Failed(message=outcomes.failure(error, self._config))
            return Completed()

        def attempt(job: Job[Result]) -> Result:
            if stop.is_set():
                raise _Stopped
            return job.work()

        def do(own: Sequence[Job[Result]]) -> Iterable[Result]:
            if self._spread and step == "judge":
                return self._spread(own)
            # One pool for all tasks, so that no more slices are in memory than on threads.
            return map(attempt, own) if len(jobs) == 1 else pool.map(attempt, own)

        tasks = [(_named(step, label), partial(work, own)) for label, own in _shares(jobs)]
        with threads() as pool:
            try:
                if len(tasks) == 1:
                    states = [task(own, return_state=True) for task, own in tasks]
                else:
                    states = [_ended(f) for f in [task.submit(own) for task, own in tasks]]
            finally:
                stop.set()
        if errors:
            raise errors[min(errors)]
        for state in states:
            # A task that Prefect itself could not run.
            if not state.is_completed():
                state.result()
        return [results[number] for number in range(len(jobs))]


class _Stopped(Exception):
    """Another job failed, or the run was interrupted."""


def _ended(future: Any) -> State[Any]:
    future.wait()
    state: State[Any] = future.state
    return state


def _shares(jobs: Sequence[Job[Any]]) -> list[tuple[str, list[int]]]:
    """Each task's label, and the offsets of its jobs."""
    tables: dict[str, list[int]] = {}
    for number, job in enumerate(jobs):
        tables.setdefault(job.label, []).append(number)
    names, size = list(tables), -(-len(tables) // _MOST_TASKS)
    groups = [names[start : start + size] for start in range(0, len(names), size)]
    return [
        (", ".join(filter(None, group)), [number for name in group for number in tables[name]])
        for group in groups
    ]


def _named(step: Step, label: str) -> Task[..., Any]:
    name = f"{step} {label}".strip()[:200]
    return Task(
        _task,
        name=step,
        # As a string, it would be taken for a template.
        task_run_name=lambda: name,
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=0,
    )
