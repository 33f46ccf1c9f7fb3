"""Spreads the judge step's slices over Dask's workers.

What the checks learned is written once to the shared work folder, beside the slices, and a worker
is sent only its path and a number. So Dask carries no rows, and a dead worker loses nothing. The
Prefect task of a table stays here, and its workers need neither Prefect's server nor its password.
"""

import logging
import pickle
import socket
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

lazy import cloudpickle  # type: ignore[import-untyped]
lazy from distributed import Client, Future, KilledWorker
lazy from distributed.comm.core import CommClosedError
lazy from prefect_dask.task_runners import DaskTaskRunner

from erpclean.config.model import Config
from erpclean.databases.connections import TransientError
from erpclean.storage.work_directory import workspace
from erpclean_rules.config.settings import Settings
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.executors import WORKERS, Job
from erpclean_rules.core.messages import Catalogue
lazy from erpclean.orchestration.tasks import Spread

words = Catalogue(__file__)

_GREETING_SECONDS = 20
# A cluster that scales itself may have no workers for a while.
_WORKERLESS_SECONDS = 60
_loading = threading.Lock()


@contextmanager
def open_cluster(config: Config) -> Iterator[Spread]:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    where = config.dask_scheduler or "127.0.0.1"
    runner = DaskTaskRunner(
        address=config.dask_scheduler,
        cluster_kwargs=None if config.dask_scheduler else _local_options(),
    )
    with ExitStack() as closing:
        folder = closing.enter_context(workspace(config)).folder
        try:
            if config.dask_scheduler:
                _await_greeting(config.dask_scheduler)
            client = closing.enter_context(runner).client
        except OSError:
            raise TransientError(words("no-scheduler", where=where)) from None
        cluster = _Cluster(client, folder, where)
        cluster.verify()
        closing.callback(cluster.forget)
        yield cluster.spread


def _await_greeting(address: str) -> None:
    """Dask would retry a closed port for long, and wait for ever at its own dashboard's."""
    parts = urlsplit(address)
    with socket.create_connection((parts.hostname, parts.port or 0), _GREETING_SECONDS) as peer:
        # A scheduler speaks first, except under TLS.
        if parts.scheme == "tcp" and not peer.recv(1):
            raise ConnectionResetError


def _local_options() -> dict[str, Any]:
    return {
        "n_workers": WORKERS,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        # Dask runs whatever it is sent, so other accounts on this machine are kept out with TLS.
        "security": True,
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
        "silence_logs": logging.CRITICAL,
    }


class _Cluster:
    def __init__(self, client: Client, folder: Path, where: str) -> None:
        self._client = client
        self._folder = folder
        self._where = where

    def verify(self) -> None:
        """Before the ERP is read. A worker that fails here would fail every slice."""
        with self._explained():
            self._result(self._client.submit(int, pure=False))
            ours = version("erpclean")
            theirs = self._client.run(version, "erpclean", on_error="return")
            sees = self._client.run(self._folder.exists, on_error="return")
        for worker in theirs.keys() & sees.keys():
            if theirs[worker] != ours:
                raise ErpcleanError(words("worker-version", worker=worker, version=ours))
            if sees[worker] is not True:
                raise ErpcleanError(words("not-shared", worker=worker, folder=self._folder.parent))

    def spread(self, jobs: Sequence[Job[Any]]) -> Iterator[Any]:
        path = self._folder / f"{uuid4().hex}.jobs"
        _write_jobs(jobs, path)
        with self._explained():
            futures = [self._client.submit(_judge, path, number) for number in range(len(jobs))]
            yield from map(self._result, futures)

    def forget(self) -> None:
        """Workers outlive the run, and need not keep what it learned."""
        with suppress(ErpcleanError), self._explained():
            self._client.run(_forget, on_error="ignore")

    def _result(self, future: Future[Any]) -> Any:
        """Dask would wait for ever for a worker."""
        staffed = time.monotonic()
        while not future.done():
            with suppress(TimeoutError):
                future.exception(timeout=1)
            if future.done() or self._client.nthreads():
                staffed = time.monotonic()
            elif time.monotonic() - staffed > _WORKERLESS_SECONDS:
                raise TransientError(words("no-workers", where=self._where))
        return future.result()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker:
            raise ErpcleanError(words("workers-killed", where=self._where)) from None
        except Exception as error:
            if isinstance(error, CancelledError | CommClosedError) or (
                self._client.status != "running"
            ):
                raise TransientError(words("scheduler-lost", where=self._where)) from None
            raise


def _write_jobs(jobs: Sequence[Job[Any]], path: Path) -> None:
    class WithoutSecrets(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> Any:
            if not isinstance(value, Config):
                return super().reducer_override(value)
            # Checks know the configuration only as `Settings`, which has no URL.
            return _settings, ({name: getattr(value, name) for name in Settings.model_fields},)

    with path.open("wb") as file:
        WithoutSecrets(file).dump(jobs)


def _settings(values: dict[str, Any]) -> Settings:
    return Settings.model_construct(**values)


@lru_cache(maxsize=2)
def _read_jobs(path: Path) -> Sequence[Job[Any]]:
    jobs: Sequence[Job[Any]] = pickle.loads(path.read_bytes())
    return jobs


def _judge(path: Path, number: int) -> Any:
    try:
        with _loading:
            job = _read_jobs(path)[number]
        return job.work()
    except ErpcleanError:
        raise
    except Exception:
        # As text: given an error that it cannot pickle, Dask may never answer.
        raise RuntimeError(traceback.format_exc()) from None


def _forget() -> None:
    _read_jobs.cache_clear()
