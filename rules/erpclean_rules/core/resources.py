"""Reads the YAML data files that are packaged beside modules."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

lazy import yaml

if TYPE_CHECKING:
    pass


def read_yaml(beside: str | Path, name: str = "") -> Any:
    """The file of this name in a module's folder; by default, of the module's own name."""
    path = Path(beside).with_name(f"{name or Path(beside).stem}.yaml")
    return yaml.load(path.read_bytes(), Loader=yaml.CSafeLoader)
