"""Runs one analysis, and prints or draws its workings."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from pydantic_core import to_json
lazy import jinja2

from erpclean.analysis import components, continuous, discrete, market, svg
from erpclean.analysis.subject import Choice, Subject, read_subject, words
from erpclean.analysis.workings import Workings
from erpclean.config.defaults import DEFAULT_CONFIG
from erpclean.config.loading import load
from erpclean.config.model import Config
from erpclean.output.files import create_private_directory, replacing
from erpclean.output.terminal import print_table, say
from erpclean.storage.work_directory import workspace
from erpclean_rules.core.errors import ErpcleanError, speaking
from erpclean_rules.core.messages import Language, listed
from erpclean_rules.estimators.sampling import Unfit

_ROWS = {"check", "by", "sigma", "seed"}
# One command line serves for all the classifiers, so that they are easy to compare.
_MODELS = {"check", "from", "bin", "order", "encoding", "hidden", "epochs", "prune", "seed"}
# Each method, and the options that it takes.
_METHODS: dict[str, tuple[Callable[[Subject, Workings], None], set[str]]] = {
    "sigma": (continuous.sigma, {*_ROWS, "robust"}),
    "cluster": (continuous.cluster, {*_ROWS, "distance", "scaling", "clusters"}),
    "pca": (components.pca, {*_ROWS, "components", "direction"}),
    "outliers": (continuous.outliers, _ROWS),
    "tree": (partial(discrete.classify, "tree"), _MODELS),
    "bp": (partial(discrete.classify, "bp"), _MODELS),
    "bayes": (partial(discrete.classify, "bayes"), _MODELS),
    "compare": (partial(discrete.classify, "auto"), _MODELS),
    "share": (market.share, {"by"}),
    "satisfaction": (market.satisfaction, {"weights", "levels", "scale"}),
}


def run_analysis(
    method: str, choice: Choice, language: Language | None, output: Path | None, as_json: bool
) -> None:
    named = not Path(choice.file).is_file() and DEFAULT_CONFIG.exists()
    config = load(choice.config or DEFAULT_CONFIG) if choice.config or named else None
    workings = Workings(language or (config.language if config else "en"))
    with speaking(workings.language):
        if output and output.suffix.lower() not in (".html", ".htm", ".svg"):
            raise ErpcleanError(words("bad-output", file=output.name))
        _analyze(method, choice, config, workings, output)
    if as_json:
        remarks = {"notes": workings.notes, "not_checked": workings.not_checked}
        sys.stdout.write(_json(workings.figures | remarks) + "\n")
    else:
        _print(workings, output)


def _analyze(
    method: str, choice: Choice, config: Config | None, workings: Workings, output: Path | None
) -> None:
    work, options = _METHODS[method]
    given = {*choice.options, *(["check"] if choice.check else [])}
    if option := min(given - options, default=None):
        methods = listed(name for name, (_, own) in _METHODS.items() if option in own)
        raise ErpcleanError(words("other-method", option=option, method=method, methods=methods))
    with workspace(config or Config()) as store:
        subject = read_subject(choice, config, store)
        workings.figures |= {
            "method": method,
            "table": subject.table.name,
            "rows": subject.table.length,
        }
        workings.note(*subject.notes)
        try:
            work(subject, workings)
        except Unfit as unfit:
            raise ErpcleanError(words("not-checked", reason=unfit.text)) from None
        if output:
            create_private_directory(output.parent)
            with replacing(output) as stream:
                stream.write(_drawn(workings, output, f"{method} · {subject.table.name}").encode())


def _json(figures: dict[str, object]) -> str:
    def listed_out(value: np.ndarray | np.generic) -> object:
        return value.tolist()

    return to_json(figures, indent=2, inf_nan_mode="null", fallback=listed_out).decode()


def _print(workings: Workings, output: Path | None) -> None:
    for section in workings.sections:
        say(section.title)
        if any(section.headers) and section.lines:
            print_table(section.headers, section.lines)
        for line in () if any(section.headers) else section.lines:
            say("  " + ": ".join(line))
        say(section.footer + "\n" * bool(section.footer))
    for reason in workings.not_checked:
        say(workings.say("not-checked", reason=reason))
    for note in workings.notes:
        say(note)
    if output:
        say(workings.say("drawn", file=output))


def _drawn(workings: Workings, output: Path, title: str) -> str:
    charts = [(name, draw()) for name, draw in workings.charts]
    if output.suffix.lower() == ".svg":
        return str(svg.stacked(charts))
    template = Path(__file__).with_name("workings.html").read_text("utf-8")
    page = jinja2.Environment(autoescape=True).from_string(template)
    return page.render(title=title, workings=workings, charts=charts)
