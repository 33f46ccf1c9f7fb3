"""`erpclean demo`."""

from pathlib import Path
from typing import Annotated

import typer

from erpclean.cli.options import LanguageOption
from erpclean.config.defaults import DEFAULT_CONFIG
from erpclean.output.terminal import progress_bars, say
from erpclean_rules.core.messages import Catalogue
lazy from erpclean.audit.runs import Request
lazy from erpclean.cli.summary import print_summary
lazy from erpclean.config.loading import load
lazy from erpclean.demo.building import build
lazy from erpclean.orchestration.launch import launch

commands = typer.Typer()
words = Catalogue(__file__)


@commands.command()
def demo(
    language: LanguageOption = None,
    size: Annotated[int, typer.Option(min=1, max=1000, help="About 11,000 rows for each.")] = 1,
    seed: Annotated[int, typer.Option(help="Another seed gives another factory.")] = 1,
    faults: Annotated[bool, typer.Option(help="Plant faults, or leave it clean.")] = True,
    prefect: Annotated[bool, typer.Option("--prefect", help="Run as a Prefect flow.")] = False,
) -> None:
    """Build a sample factory with known faults, clean it, and write the report."""
    language = language or "en"
    folder = Path("erpclean-demo-zh" if language == "zh" else "erpclean-demo")
    folder.mkdir(exist_ok=True)
    plant = build(size, seed, language, faults)
    plant.write_database(folder / "factory.db")
    plant.write_faults(folder / "faults.csv")
    config = _place_config(plant.config_text(folder.name), folder)
    say(words("demo-built", folder=folder, count=len(plant.faults), config=config)[language] + "\n")
    with progress_bars(language) as progress:
        run = launch(load(config), Request(allow_shrink=True), prefect, progress)
    print_summary(run, [] if config == DEFAULT_CONFIG else ["--config", str(config)])


def _place_config(text: str, folder: Path) -> Path:
    """As ./config.yaml, where later commands look, unless the user has one of their own."""
    own = DEFAULT_CONFIG.exists() and DEFAULT_CONFIG.read_text("utf-8", "replace") != text
    path = folder.with_suffix(".yaml") if own else DEFAULT_CONFIG
    if own or not path.exists():
        path.write_text(text, "utf-8")
    return path
