"""The worked examples, figure by figure."""

import json

import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from support import check, cli, found, shared

SETTINGS = ["--bin", "quantity=3000", "--order", "credit=C,B,A", "--encoding", "thermometer"]


def example(name):
    return shared(f"textbook/{name}.csv")


def analyze(method, file, *options):
    return cli("analyze", method, file, *options, "--json").json


def assert_figures(name, ours, but=()):
    """Every figure of an example is among ours, within its tolerance."""
    expected = json.loads(shared(f"textbook/{name}.expected.json").read_text("utf-8"))["figures"]
    assert ours.keys() == expected.keys() - set(but)
    for key, value in ours.items():
        assert agrees(value, expected[key]["value"], expected[key]["tolerance"]), (key, value)


def agrees(ours, theirs, tolerance):
    if isinstance(theirs, dict):
        return ours.keys() == theirs.keys() and all(
            agrees(ours[k], theirs[k], tolerance) for k in ours
        )
    if isinstance(theirs, list):
        return all(agrees(*pair, tolerance) for pair in zip(ours, theirs, strict=True))
    return ours == theirs if isinstance(theirs, str) else abs(ours - theirs) <= tolerance


def test_etruscan_skulls():
    ours = analyze("sigma", example("etruscan"))
    rest = ours["without_outliers"]
    figures = {
        "n": ours["count"],
        "mean": ours["mean"],
        "mean_exact": ours["mean"],
        "sd_ddof1": ours["deviation"],
        "sd_ddof1_exact": ours["deviation"],
        "sd_ddof0": ours["population_deviation"],
        "limits_3sigma": ours["limits"],
        "outlier_values": ours["outlier_values"],
        "outlier_ids": [int(own["key"]) for own in ours["outliers"]],
        "mean_without_outliers": rest["mean"],
        "sd_without_outliers": rest["deviation"],
        "second_pass_outlier_values": rest["outlier_values"],
    }
    assert_figures("etruscan", figures)
    config = {"t": {"key": "id", "outliers": {"method": "sigma", "columns": "width_mm"}}}
    run = check({"t": pd.read_csv(example("etruscan"))}, config)
    assert found(run, "value", "kind") == [("6", "172", "learned"), ("9", "115", "learned")]


def test_investment():
    ours = analyze("pca", example("investment"), "--components", 3)
    frame = pd.read_csv(example("investment"))
    frame[frame["id"] != 1993].to_csv("fewer.csv", index=False)
    fewer = analyze("pca", "fewer.csv", "--components", 3)
    # Turning the first component round takes twice its part off each score.
    rest = frame[frame["id"] != 1993].set_index("id")
    first = (rest - rest.mean()) / rest.std() @ fewer["eigenvectors"][0]
    turned = list(fewer["scores"].values()) - 2 * first * fewer["contribution_percent"][0] / 100
    turned = turned.round(9).sort_values(ascending=False, kind="stable")

    def against_all(scores):
        return spearmanr([(ours["scores"][str(year)], s) for year, s in scores.items()]).statistic

    figures = {
        "eigenvalues": ours["eigenvalues"],
        "contribution_percent": ours["contribution_percent"],
        "cumulative_percent_3": ours["cumulative_percent"][2],
        "eigenvectors_first_3": ours["eigenvectors"],
        "scores": ours["scores"],
        "ranking": [int(year) for year in ours["ranking"]],
        "kmo": ours["kmo"],
        **{f"bartlett_{key}": value for key, value in ours["bartlett"].items()},
        "pc1_coefficient_sum": ours["eigenvector_sums"][0],
        "without_1993_pc1": fewer["eigenvectors"][0],
        "without_1993_scores": fewer["scores"],
        "without_1993_ranking": [int(year) for year in fewer["ranking"]],
        "without_1993_spearman_vs_full": against_all(fewer["scores"]),
        "without_1993_ranking_pc1_realigned": list(turned.index),
        "without_1993_spearman_pc1_realigned": against_all(turned),
        "years_whose_removal_reverses_ranking": [int(year) for year in ours["reversed_without"]],
    }
    assert_figures("investment", figures)
    assert ours["unstable_signs"] == [1]
    assert ours["components_by_rule"] == {"85%": 2, "eigenvalue": 2}

    down = ["--direction", "x3=down", "--direction", "x5=down", "--components", 1]
    declared = analyze("pca", "fewer.csv", *down)
    assert declared["unstable_signs"] == []
    assert against_all(declared["scores"]) > 0.8


def test_buys_computer():
    ours = analyze("tree", example("buys_computer"), "--column", "buys_computer")
    figures = {key: ours[key] for key in ("entropy", "gains", "branch_gains", "tree")}
    assert_figures("buys_computer", figures | {"gains_as_printed": ours["gains"]})
    assert analyze("tree", example("buys_computer"), "--prune")["tree"] == ours["tree"]


def test_discount_tree():
    ours = analyze("tree", example("discount_train"), "--bin", "quantity=3000")
    figures = {k: ours[k] for k in ("entropy", "gains", "branch_gains", "tree", "training_errors")}
    ((root, branches),) = ours["tree"].items()
    second = {value: next(iter(branch)) for value, branch in branches.items()}
    assert_figures(
        "discount_train", figures | {"n": ours["rows"], "root": root, "second_split": second}
    )


@pytest.mark.parametrize("method", ["tree", "bp", "compare"])
def test_discount_check(method):
    ours = analyze(
        method, example("discount_train"), "--check", example("discount_check"), *SETTINGS
    )
    flagged = [own["key"] for own in ours["outliers"]]
    predicted = ours["predictions"]
    assert_figures(
        "discount_check", {"n": len(predicted), "predicted": predicted, "violation_ids": flagged}
    )
    if method == "bp":
        assert ours["layers"] == [8, 15, 5]
        assert ours["encodings"]["credit"] == {"A": "111", "B": "110", "C": "100"}


@pytest.mark.parametrize("method", ["tree", "bp"])
@pytest.mark.parametrize("encoding", ["thermometer", "1/N", "binary"])
def test_discount_as_a_detector(method, encoding):
    tables = {name: pd.read_csv(example(f"discount_{name}")) for name in ("train", "check")}
    entry = {"column": "discount", "method": method, "train": "train", "encoding": encoding}
    run = check(tables, {"check": {"key": "id", "classify": entry | {"bin": "quantity=3000"}}})
    assert found(run, "proposed") == [("V2", "全价"), ("V5", "9折"), ("V7", "8.5折")]


def test_the_score_ranks_labelled_outliers_first():
    areas = []
    for path in shared("outliers").glob("*.csv"):
        scores = analyze("outliers", path, "--ignore", "is_outlier")["scores"]
        areas.append(roc_auc_score(pd.read_csv(path)["is_outlier"], scores))
    assert len(areas) == 5
    assert sum(areas) / 5 >= 0.93
