"""A psycopg connection with a socket timeout, which libpq does not provide."""

import time
from typing import Any

import psycopg
from psycopg.abc import PQGen
from psycopg.pq.abc import PGresult
from psycopg.waiting import Wait


class TimeoutConnection(psycopg.Connection[Any]):
    """Closes itself when a wait transfers no data for `timeout_seconds`."""

    timeout_seconds: float
    _has_timed_out = False

    def wait[Result](self, gen: PQGen[Result], *args: Any, **kwargs: Any) -> Result:
        """Run one exchange with the server. psycopg passes all of its I/O through this method."""
        # The cleanup of a COPY that timed out must not replace the error with "connection closed".
        if self._has_timed_out:
            raise self._close_after_timeout()
        return super().wait(self._limit_inactivity(gen), *args, **kwargs)

    def wait_for_input(self) -> None:
        """Wait until the server sends data, and append that data to libpq's input buffer."""
        self.wait(self._consume_input())

    def fetch_results(self) -> list[PGresult]:
        """Return the remaining results of the current statement."""
        results: list[PGresult] = []
        while True:
            while self.pgconn.is_busy():
                self.wait_for_input()
            if (result := self.pgconn.get_result()) is None:
                return results
            results.append(result)

    def _consume_input(self) -> PQGen[None]:
        while not (yield Wait.R):
            continue
        self.pgconn.consume_input()

    def _limit_inactivity[Result](self, exchange: PQGen[Result]) -> PQGen[Result]:
        try:
            awaited_events = next(exchange)
            while True:
                deadline = time.monotonic() + self.timeout_seconds
                # psycopg resumes this generator with no events after each polling interval.
                while not (ready_events := (yield awaited_events)):
                    if time.monotonic() > deadline:
                        raise self._close_after_timeout()
                awaited_events = exchange.send(ready_events)
        except StopIteration as stop:
            result: Result = stop.value
            return result

    def _close_after_timeout(self) -> psycopg.OperationalError:
        self._has_timed_out = True
        self.pgconn.finish()
        return psycopg.errors.ConnectionTimeout("timed out")
