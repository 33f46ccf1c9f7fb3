"""`erpclean analyze`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from erpclean.cli.options import ConfigOption, LanguageOption
lazy from erpclean.analysis.running import run_analysis
lazy from erpclean.analysis.subject import Choice

commands = typer.Typer()

Method = Literal[
    "sigma", "cluster", "pca", "outliers", "tree", "bp", "bayes", "compare", "share", "satisfaction"
]


def _option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help)


Many = list[str] | None
One = str | None


@commands.command()
def analyze(
    method: Annotated[Method, typer.Argument(help="The method.")],
    file: Annotated[str, typer.Argument(help="A CSV or Excel file, or a configured table.")],
    key: Annotated[Many, _option("C", "The column that names a row.", "--key")] = None,
    column: Annotated[Many, _option("C", "The column judged or predicted.", "--column")] = None,
    ignore: Annotated[Many, _option("C", "Leave a column out. May be repeated.")] = None,
    inputs: Annotated[Many, _option("C", "Predict from this; all by default.", "--from")] = None,
    by: Annotated[Many, _option("C", "Judge within groups; for share, the market.")] = None,
    check: Annotated[One, _option("FILE", "Learn from the first file, and judge this.")] = None,
    sigma: Annotated[One, _option("K", "How many deviations out is too far.")] = None,
    robust: Annotated[bool, typer.Option("--robust", help="sigma: median and MAD.")] = False,
    distance: Annotated[One, _option("NAME", "cluster: mahalanobis, euclidean or lance.")] = None,
    scaling: Annotated[One, _option("NAME", "cluster: standardise or centre.")] = None,
    clusters: Annotated[One, _option("N", "cluster: how many; chosen by default.")] = None,
    components: Annotated[One, _option("N", "pca: 3, 85% (the default) or eigenvalue.")] = None,
    direction: Annotated[Many, _option("C=up|down", "pca: whether more is better.")] = None,
    bins: Annotated[Many, _option("C=3000", "Split a number: under, or not.", "--bin")] = None,
    order: Annotated[Many, _option("C=C,B,A", "A column's values, lowest first.")] = None,
    encoding: Annotated[Many, _option("[C=]NAME", "bp: one-hot, binary or thermometer.")] = None,
    hidden: Annotated[One, _option("N", "bp: hidden units; 15 by default.")] = None,
    epochs: Annotated[One, _option("N", "bp: the most passes; 300 by default.")] = None,
    prune: Annotated[bool | None, typer.Option(help="tree: cut back weak branches.")] = None,
    seed: Annotated[One, _option("N", "For samples, folds and first weights.", "--seed")] = None,
    weights: Annotated[One, _option("C|W,W", "satisfaction: a column, or the weights.")] = None,
    levels: Annotated[Literal["5", "7"] | None, _option("5|7", "satisfaction: levels.")] = None,
    scale: Annotated[One, _option("LOW,HIGH", "satisfaction: the scores' ends.")] = None,
    sheet: Annotated[One, _option("NAME", "The sheet of a workbook.")] = None,
    config: ConfigOption = None,
    language: LanguageOption = None,
    output: Annotated[Path | None, _option("FILE", "Draw the workings: .html or .svg.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures, unrounded.")] = False,
) -> None:
    """Apply one method to one table, and show its workings. Nothing is changed."""
    options = {
        "from": inputs,
        "by": by,
        "sigma": sigma,
        "robust": robust or None,
        "distance": distance,
        "scaling": scaling,
        "clusters": clusters,
        "components": components,
        "direction": direction,
        "bin": bins,
        "order": order,
        "encoding": encoding,
        "hidden": hidden,
        "epochs": epochs,
        "prune": prune,
        "seed": seed,
        "weights": weights,
        "levels": levels,
        "scale": scale,
    }
    given = {name: value for name, value in options.items() if value not in (None, [])}
    choice = Choice(file, check, sheet, config, key or [], column or [], ignore or [], given)
    run_analysis(method, choice, language, output, as_json)
