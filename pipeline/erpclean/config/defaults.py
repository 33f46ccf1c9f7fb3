"""Defaults that the command line needs before it imports anything slow."""

from pathlib import Path

DEFAULT_CONFIG = Path("config.yaml")
