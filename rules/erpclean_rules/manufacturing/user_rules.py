"""Loads and runs users' own rules, from the files that the setting `plugins` names."""

import runpy
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

lazy import numpy as np
lazy import pandas as pd

from erpclean_rules.checks.catalog import all_rules
from erpclean_rules.config.manufacturing import PlantSettings, words
from erpclean_rules.core.errors import Problem
from erpclean_rules.core.logs import get_logger
from erpclean_rules.core.messages import Text
from erpclean_rules.manufacturing.registry import Part
lazy from erpclean_rules.manufacturing.plant import Plant
lazy from erpclean_rules.manufacturing.records import Flagged, Records, Skipped

logger = get_logger(__name__)
Function = Callable[["pd.DataFrame"], "pd.Series[bool]"]


@dataclass(frozen=True)
class OwnRule:
    id: str
    role: str
    field: str
    message: Text
    severity: str
    function: Function

    @property
    def part(self) -> Part:
        subjects = (self.role, "order_step") if self.role == "operation" else (self.role,)
        return Part((self.id,), subjects, (self.field,), self._judge)

    def _judge(self, plant: Plant, rows: Records) -> Iterator[Flagged | Skipped]:
        frame = rows.frame().assign(live=plant.live(rows))
        try:
            broken = self.function(frame).reindex(frame.index).to_numpy(bool, na_value=False)
        except Exception as error:
            logger.exception("Plugin rule %s raised an exception", self.id)
            reason = words("plugin-failed", reason=f"{type(error).__name__}: {error}")
            skipped = rows.skip(np.ones(len(rows), dtype=bool), self.field, reason)
            yield replace(skipped, has_failed=True)
        else:
            yield rows.flag(broken, self.field, self.message, severity=self.severity)


def load(path: str) -> tuple[OwnRule, ...]:
    return _load(path, Path(path).read_bytes())


@lru_cache(maxsize=64)
def _load(path: str, content: bytes) -> tuple[OwnRule, ...]:
    """`content` makes a server that runs for months notice an edit."""
    return tuple(own for own in runpy.run_path(path).values() if isinstance(own, OwnRule))


def locate(settings: PlantSettings) -> tuple[list[str], list[Problem]]:
    """The files that load, and what is wrong with the others."""
    paths, problems, taken = [], [], set(all_rules())
    for number, name in enumerate(settings.plugins):
        where, path = f"plugins[{number}]", str(getattr(settings, "folder", Path.cwd()) / name)
        try:
            found = load(path)
        except Exception as error:
            logger.debug("Plugin file %s could not be loaded", path, exc_info=True)
            problems.append(Problem(where, words("plugin-broke", plugin=name, reason=error)))
            continue
        if not found:
            problems.append(Problem(where, words("plugin-empty", plugin=name)))
        for own in found:
            if own.id in taken:
                problems.append(Problem(where, words("plugin-name-taken", rule=own.id)))
            taken.add(own.id)
        paths.append(path)
    return paths, problems
