"""Runs clean-up code when a signal would end the process without unwinding its stack."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

_SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]
_callbacks: list[Callable[[], None]] = []


@contextmanager
def clean_up_on_termination(callback: Callable[[], None]) -> Iterator[None]:
    """Call `callback` if SIGTERM, SIGHUP or SIGBREAK arrives, and then die of that signal.

    No exception is raised, since unwinding would wait for the worker threads. A signal that the
    program already handles or ignores keeps its handler. Only the main thread can set one.
    """
    with ExitStack() as stack:
        _callbacks.append(callback)
        stack.callback(_callbacks.remove, callback)
        if threading.current_thread() is threading.main_thread():
            for signal_number in _SIGNALS:
                if signal.getsignal(signal_number) is signal.SIG_DFL:
                    signal.signal(signal_number, _handle_signal)
                    stack.callback(signal.signal, signal_number, signal.SIG_DFL)
        yield


def run_termination_callbacks() -> None:
    """Call the active callbacks. For code that is about to end the process with `os._exit`."""
    with ExitStack() as stack:
        for callback in list(_callbacks):
            stack.callback(callback)


def _handle_signal(signal_number: int, frame: FrameType | None) -> None:
    try:
        run_termination_callbacks()
    finally:
        signal.signal(signal_number, signal.SIG_DFL)
        signal.raise_signal(signal_number)
        # Process 1, as in a container, is immune to a signal's default action.
        os._exit(128 + signal_number)
