"""What several rules and threads read: worked out once, and locked against any change."""

from collections.abc import Callable
from threading import RLock
from typing import Any

import numpy as np


def locked[Value](value: Value) -> Value:
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    return value


def lock_attributes(owner: object) -> None:
    for value in vars(owner).values():
        locked(value)


def once[Value](owner: object, question: object, answer: Callable[[], Value]) -> Value:
    """The answer is kept with its owner. A thread that asks meanwhile waits for it."""
    lock, kept = vars(owner).setdefault("_answers", {}).setdefault(question, (RLock(), []))
    with lock:
        if not kept:
            kept.append(locked(answer()))
    known: Value = kept[0]
    return known


class shared[Value]:
    """A property that is worked out `once`."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self.compute = compute

    def __get__(self, owner: object, kind: type) -> Value:
        return once(owner, self, lambda: self.compute(owner))
