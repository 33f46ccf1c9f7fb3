"""The options that several commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from erpclean.config.defaults import DEFAULT_CONFIG
lazy from erpclean.config.loading import load_target
lazy from erpclean.config.locations import anchored
lazy from erpclean.config.model import Config
lazy from erpclean.config.redaction import register_secrets

ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="The configuration; ./config.yaml by default."),
]
TargetOption = Annotated[
    str | None,
    typer.Option("--target", metavar="URL", help="The database of cleaned tables and audit log."),
]
LanguageOption = Annotated[
    Literal["en", "zh"] | None, typer.Option("--language", help="English or Chinese.")
]
RunOption = Annotated[
    int | None, typer.Option("--run", metavar="N", help="An earlier run; the latest by default.")
]
TableOption = Annotated[
    list[str] | None,
    typer.Option("--table", metavar="NAME", help="Clean only this table. May be repeated."),
]
ShrinkOption = Annotated[
    bool, typer.Option("--allow-shrink", help="Go on though a table lost half its rows.")
]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Judge, but write nothing.")]


def exit_on_threshold(summary: Mapping[str, Any], fail_on: str | None) -> None:
    """Exit with status 1 if the run in `summary` meets `--fail-on`, or one of its checks failed."""
    has_findings = summary["errors"] or (fail_on == "warning" and summary["warnings"])
    if fail_on and (has_findings or summary["failed_checks"]):
        raise typer.Exit(1)


def log_config(config: Path | None, target: str | None) -> Config:
    """Where the audit log is: --target, --config, ./config.yaml, or the default target."""
    if config is None and target is None and DEFAULT_CONFIG.exists():
        config = DEFAULT_CONFIG
    target_config = load_target(config or {}, target and anchored(target, database=True))
    register_secrets(target_config)
    return target_config
