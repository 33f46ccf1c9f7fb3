"""`erpclean analyze`: its figures against SciPy and scikit-learn, its charts, and bad input."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import entropy
from sklearn.decomposition import PCA
from sklearn.metrics import mutual_info_score, roc_auc_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.tree import DecisionTreeClassifier

from support import cli

SEEDS = st.integers(0, 10**6)
METHODS = ["sigma", "cluster", "pca", "outliers", "tree", "bp", "bayes", "compare"]

pytestmark = pytest.mark.filterwarnings("error")


def attempt(method, table, *options):
    pd.DataFrame(table).rename(columns=lambda c: c if isinstance(c, str) else f"x{c}").to_csv(
        "t.csv", index=False
    )
    return cli("analyze", method, "t.csv", *options)


def analyze(method, table, *options):
    return attempt(method, table, *options, "--json").json


def correlated(seed, count=30):
    random = np.random.default_rng(seed)
    return random.random((count, 4)) @ random.random((4, 4)) + 1


@settings(max_examples=4)
@given(SEEDS)
@pytest.mark.parametrize(
    ("options", "metric"),
    [
        (["mahalanobis"], "mahalanobis"),
        (["lance"], "canberra"),
        (["euclidean"], "seuclidean"),
        (["euclidean", "--scaling", "centre"], "euclidean"),
    ],
)
def test_distances_agree_with_scipy(options, metric, seed):
    values = correlated(seed)
    given = {
        "mahalanobis": {"VI": np.linalg.inv(np.cov(values.T))},
        "seuclidean": {"V": values.var(0, ddof=1)},
    }
    ours = analyze("cluster", values, "--distance", *options)["distances"]
    assert np.allclose(ours, cdist(values, values, metric, **given.get(metric, {})), atol=1e-5)


@settings(max_examples=6)
@given(SEEDS)
def test_pca_agrees_with_scikit_learn(seed):
    values = correlated(seed)
    theirs = PCA().fit((values - values.mean(0)) / values.std(0, ddof=1))
    ours = analyze("pca", values, "--components", 4)
    assert np.allclose(ours["eigenvalues"], theirs.explained_variance_)
    signs = np.sign(theirs.components_.sum(axis=1, keepdims=True))
    assert np.allclose(ours["eigenvectors"], theirs.components_ * signs, atol=1e-6)


@settings(max_examples=6)
@given(SEEDS)
def test_entropy_gains_and_bayes_agree_with_scipy_and_scikit_learn(seed):
    random = np.random.default_rng(seed)
    codes, size = random.integers(0, 4, (80, 3)), random.integers(0, 500, 80) / 10
    classes = (codes[:, 0] + (size > 20) + random.integers(0, 2, 80)) % 3
    frame = pd.DataFrame(codes, columns=list("abc")).assign(size=size, y=classes)
    ours = analyze("tree", frame)
    assert ours["entropy"] == pytest.approx(entropy(np.bincount(classes), base=2))
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(size[:, None], classes)
    frame["size"] = stump.apply(size[:, None])
    theirs = {name: mutual_info_score(frame[name], classes) / np.log(2) for name in ours["gains"]}
    assert ours["gains"] == pytest.approx(theirs)
    ours = analyze("bayes", frame.drop(columns="size"))["likelihoods"]["a"]
    theirs = np.exp(CategoricalNB().fit(codes, classes).feature_log_prob_[0])
    assert np.allclose(pd.DataFrame(ours), theirs)


@pytest.mark.parametrize("distance", ["euclidean", "mahalanobis", "lance"])
@pytest.mark.parametrize("count", [1, 2, 4])
def test_the_number_of_clusters_is_found(count, distance):
    centres = np.array([[20, 20, 60], [60, 25, 20], [25, 70, 40], [70, 70, 70]])[:count]
    values = np.tile(centres, (60, 1)) + np.random.default_rng(0).normal(size=(60 * count, 3))
    values[0] = [45, 45, 5]
    ours = analyze("cluster", values, "--distance", distance)
    assert len(ours["clusters"]) == count
    assert [own["key"] for own in ours["outliers"]] == ["2"]


def awkward_sets():
    random = np.random.default_rng(0)
    labels = np.arange(400) < 16
    shift, normal = labels[:, None], random.normal(size=(400, 20))
    yield "a tight clump", np.where(shift, normal * 0.3 + 1.5, normal), labels
    yield "duplicates", random.poisson(0.2, (400, 5)) + shift * random.poisson(2, (400, 5)), labels
    yield "binary", (random.random((400, 30)) < 0.1 + shift * 0.4) * 1, labels
    yield "constant", np.column_stack([normal[:, :3] + shift * 4, np.ones(400)]), labels
    yield "wide", (random.normal(size=(400, 150)) * (1 + shift / 2))[12:60], labels[12:60]


@pytest.mark.parametrize(
    ("name", "values", "labels"),
    list(awkward_sets()),
    ids=lambda v: str(v)[:13] * isinstance(v, str),
)
def test_the_score_ranks_well_on_awkward_tables(name, values, labels):
    assert roc_auc_score(labels, analyze("outliers", values)["scores"]) > 0.93


@pytest.mark.parametrize(
    ("name", "values", "is_id"),
    [
        ("year", range(1990, 2020), True),
        ("OrderID", range(7, 2107, 70), True),
        ("序号", range(30, 0, -1), True),
        ("quantity", range(7, 2107, 70), False),
        ("valid", [1, 2, 3] * 10, False),
    ],
)
def test_a_plain_row_id_is_no_feature(name, values, is_id):
    ours = analyze("outliers", {name: values, "a": correlated(0)[:, 0], "b": correlated(0)[:, 1]})
    assert ours["columns"] == [name] * (not is_id) + ["a", "b"]


def graded(count=40):
    size = np.linspace(1, 9, count).round(2)
    return pd.DataFrame(
        {"长度": size, "宽度": np.sin(size).round(2), "等级": np.where(size > 5, "<甲>", "乙&丙")}
    )


@pytest.mark.parametrize("method", METHODS)
def test_workings_are_printed_and_drawn_with_users_text_as_text(method):
    done = attempt(method, graded(), "--output", "t.html", "--language", "zh")
    assert (done.code, done.err) == (0, "")
    assert "40 行中发现" in done.out
    page = Path("t.html").read_text("utf-8")
    assert "<甲>" not in page
    drawings = [ElementTree.fromstring(own) for own in re.findall("<svg.*?</svg>", page)]
    assert any(re.search("[一-鿿]", text) for own in drawings for text in own.itertext())


def test_a_table_to_check_may_lack_the_predicted_column():
    pd.DataFrame({"长度": [2, 8], "宽度": [0, 0]}).to_csv("new.csv", index=False)
    assert analyze("tree", graded(), "--check", "new.csv")["predictions"] == {
        "2": "乙&丙",
        "3": "<甲>",
    }


@pytest.mark.parametrize("method", METHODS[:-1])
@pytest.mark.parametrize(
    "change",
    [
        lambda f: f[:0],
        lambda f: f[:2],
        lambda f: f.assign(长度=1, 宽度=2),
        lambda f: f.assign(宽度=[np.inf, np.nan, *f["宽度"][2:]]),
        lambda f: f.assign(宽度=f["长度"] * 1e300),
    ],
)
def test_bad_tables_give_a_result_or_a_reason(method, change):
    done = attempt(method, change(graded(12)), "--output", "t.svg", "--json")
    if done.code:
        assert (done.code, done.err[:12]) == (2, "Not checked:")
    else:
        assert "outliers" in done.json or done.json["not_checked"]
        assert ElementTree.parse("t.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["sigma", "--column", "长"], 'Did you mean "长度"'),
        (["sigma", "--column", "等级"], "does not hold numbers"),
        (["sigma", "--hidden", "3"], "belongs to tree, bp"),
        (["sigma", "--output", "t.png"], ".html or .svg"),
        (["share", "--check", "t.csv"], "--check is no option of share"),
        (["cluster", "--clusters", "21"], "need at least 42 rows"),
        (["pca", "--components", "9"], "only 2 columns"),
        (["bp", "--hidden", "0"], "--hidden"),
        (["tree", "--check", "absent.csv"], 'no file "absent.csv"'),
    ],
)
def test_a_wrong_option_is_refused(arguments, said):
    done = attempt(arguments[0], graded(), *arguments[1:])
    assert (done.code, done.out) == (2, "")
    assert said in done.err


def test_market_share():
    sales = {"firm": list("ABCDEA"), "region": list("nnnnss"), "sales": [20, 20, 10, 10, 5, 10]}
    ours = analyze("share", sales, "--by", "region")["shares"]
    figures = {"whole": 0.4, "served": 0.4, "top_three": 0.75, "largest": 1.5}
    assert ours["A"] == figures | {"strong": True, "leader": True}
    assert ours["E"]["served"] == pytest.approx(1 / 3)
    equal = analyze("share", {"firm": list("ABCD"), "sales": [25] * 4})["shares"]["A"]
    assert (equal["top_three"], equal["strong"]) == (pytest.approx(1 / 3), False)


@pytest.mark.parametrize(
    "ratings", [[40, 20, 60, 40, -20, 0], ["满意", "较满意", "很满意", "满意", "不太满意", "一般"]]
)
def test_satisfaction(ratings):
    table = {"属性": ["质量", "功能", "价格", "服务", "包装", "品位"], "评分": ratings}
    weights = [0.3, 0.1, 0.35, 0.15, 0.05, 0.05]
    ours = analyze("satisfaction", table | {"权重": weights}, "--language", "zh")
    assert ours["simple"] == {"score": pytest.approx(23.33, abs=0.01), "level": "较满意"}
    assert ours["weighted"] == {"score": pytest.approx(40), "level": "满意"}
    done = attempt("satisfaction", table, "--weights", "0.3,0.1,0.35,0.15,0.05")
    assert done.code == 2
    assert "5 weights for 6 attributes" in done.err


def test_satisfaction_of_respondents_on_five_levels():
    ours = analyze("satisfaction", {"price": [4, 5, 4, 3], "service": [2, 1, 2, 3]}, "--levels", 5)
    assert ours["attributes"] == {"price": 4, "service": 2}
    assert ours["simple"] == {"score": 3, "level": "neutral"}


def test_a_workbook_with_several_tables_needs_its_sheet_named():
    with pd.ExcelWriter("book.xlsx") as book:
        graded().to_excel(book, sheet_name="零件", index=False)
        graded(20).to_excel(book, sheet_name="备件", index=False)
    assert "--sheet" in cli("analyze", "sigma", "book.xlsx").err
    assert cli("analyze", "sigma", "book.xlsx", "--sheet", "备件", "--json").json["rows"] == 20


def test_pca_does_not_call_a_table_suitable_while_advising_against_it():
    values = correlated(0)[:, :2]
    shown = attempt("pca", np.column_stack([values[:, 0], values.sum(axis=1)])).out
    assert "not advised" in shown and "by only one of the two tests" in shown
