"""`layout:` in the configuration."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from erpclean_rules.config.options import Options
from erpclean_rules.core.errors import Invalid, suggestion
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__, "layouts.messages.yaml")
# Recognise nothing; recognise by headers alone.
NONE, HEADERS = "none", "headers"


def layout_files() -> dict[str, Path]:
    return {
        path.stem: path
        for path in sorted((Path(__file__).parents[1] / "layouts" / "erps").glob("*.yaml"))
    }


def _known(name: str) -> str:
    names = [*layout_files(), HEADERS, NONE]
    if name.lower() not in names:
        raise Invalid(words("unknown-layout", name=name, hint=suggestion(name, names)))
    return name.lower()


class LayoutSettings(Options):
    # By default, whichever layout the source's names fit.
    layout: Annotated[str, AfterValidator(_known)] | None = None
