"""Cleans the production data of an ERP."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

lazy import pandas as pd

from erpclean_rules.core.errors import ConfigError, ErpcleanError
lazy from erpclean.audit.runs import Request, Run
lazy from erpclean.config.loading import load
lazy from erpclean.orchestration.launch import launch, load_for_run
lazy from erpclean.steps.checking import check_frames

__all__ = ["ConfigError", "ErpcleanError", "check", "run"]


def run(
    config: str | PathLike[str] | Mapping[str, Any] = "config.yaml",
    *,
    tables: Sequence[str] = (),
    allow_shrink: bool = False,
    dry_run: bool = False,
    prefect: bool = False,
) -> Run:
    """Clean the source that a configuration names, and publish the tables and the audit log."""
    request = Request(tuple(tables), allow_shrink, dry_run)
    return launch(load_for_run(config, request), request, prefect)


def check(
    frames: Mapping[str, pd.DataFrame],
    config: str | PathLike[str] | Mapping[str, Any] | None = None,
) -> Run:
    """Judge DataFrames, given by table name. Nothing is read or written."""
    return check_frames(frames, load(config or {}, needs_source=False))
