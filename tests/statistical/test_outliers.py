"""The detectors of continuous values, as a configuration declares them."""

import numpy as np
import pandas as pd
import pytest

from erpclean import ConfigError
from support import check, found

ROWS = [
    {},
    {"method": "pca"},
    {"method": "cluster"},
    {"method": "cluster", "distance": "euclidean"},
    {"method": "cluster", "distance": "lance"},
    {"method": "cluster", "distance": "euclidean", "scaling": "centre"},
]
EVERY = [
    *ROWS,
    {"method": "sigma"},
    {"method": "sigma", "robust": True},
    {"method": "bp", "column": "a"},
]

pytestmark = pytest.mark.filterwarnings("error")


def judge(frame, entry, **more):
    frame = frame if "id" in frame else pd.DataFrame(frame).rename_axis("id").reset_index()
    return check({"t": frame}, {"t": {"key": "id", "outliers": entry}}, **more)


def reasons(run):
    return " ".join(skip.reason.en for skip in run.not_checked)


def parts(count=300, seed=0):
    """Three measures that rise together."""
    random = np.random.default_rng(seed)
    size = random.normal(100, 10, count)
    noisy = {
        name: size * factor + random.normal(0, 1, count)
        for name, factor in zip("abc", (1, 2, 3), strict=True)
    }
    return pd.DataFrame(noisy).round(2)


def test_sigma_judges_each_group_by_itself():
    prices = [10, 11, 9, 10] * 5 + [100] + [100, 110, 90, 100] * 5 + [1, 500]
    items = ["bolt"] * 21 + ["pump"] * 20 + ["rare"] * 2
    run = judge(
        {"item": items, "price": prices}, {"method": "sigma", "columns": "price", "by": "item"}
    )
    assert found(run, "rule", "severity", "message") == [
        (
            "20",
            "outlier-sigma",
            "warning",
            "price is 100, but the 21 values with item = bolt have a mean of 14.3, "
            "and 3σ reaches only from -44.7 to 73.2.",
        )
    ]
    (skip,) = run.not_checked
    assert list(skip.rows) == [41, 42]


@pytest.mark.parametrize(("count", "flagged"), [(10, []), (11, [("0",)])])
def test_ten_values_are_too_few_for_three_sigma(count, flagged):
    run = judge({"a": [1000] + [1] * (count - 1)}, {"method": "sigma"})
    assert found(run) == flagged
    assert ("too few" in reasons(run)) == (not flagged)


def test_the_robust_form_sees_errors_that_hide_each_other_and_spares_a_long_tail():
    values = np.exp(np.linspace(-2, 2, 60)).round(3)
    values[:8] = 5000
    assert found(judge({"a": values}, {"method": "sigma"})) == []
    assert found(judge({"a": values}, {"method": "sigma", "robust": True})) == [
        (str(n),) for n in range(8)
    ]


@pytest.mark.parametrize("entry", EVERY, ids=str)
def test_a_slipped_decimal_point_is_found_in_its_column(entry):
    frame = parts()
    frame.loc[7, "a"] *= 10
    flagged = found(judge(frame, entry), "column")
    assert ("7", "a") in flagged
    assert len(flagged) == 1 or entry["method"] == "sigma"


@pytest.mark.parametrize("entry", [*ROWS[:3], {"method": "bp", "column": "b"}], ids=str)
def test_a_broken_relation_is_found_though_each_value_is_usual(entry):
    frame = parts()
    frame.loc[7] = [100, 220, 300]
    # The near miss: larger than any other row, but in proportion.
    frame.loc[8] = [130, 260, 390]
    assert found(judge(frame, entry), "column") == [("7", "b")]


@pytest.mark.parametrize("entry", ROWS[:3], ids=str)
def test_long_tails_small_families_and_rare_answers_are_no_faults(entry):
    random = np.random.default_rng(1)
    frame = pd.DataFrame(np.exp(random.normal(size=(1000, 2)) * 0.7), columns=["a", "b"])
    # PCA presumes one cloud, and may flag the edge of a second.
    family = (frame.index < 40) * (entry.get("method") != "pca")
    frame["c"] = random.normal(size=1000) + family * 30
    frame["rush"] = (random.random(1000) < 0.01) * 1
    assert found(judge(frame, entry)) == []


@pytest.mark.parametrize("entry", [{}, {"method": "cluster"}], ids=str)
def test_many_gross_errors_do_not_swell_a_cluster_until_it_holds_them(entry):
    random = np.random.default_rng(0)
    large = random.random((3000, 1)) < 0.3
    values = np.where(large, 500, 100) + random.normal(size=(3000, 3)) * np.where(large, 30, 3)
    values[np.arange(240), random.integers(0, 3, 240)] *= random.uniform(10, 100, 240)
    flagged = {int(key) for (key,) in found(judge(dict(zip("abc", values.T, strict=True)), entry))}
    assert flagged <= set(range(240)) and len(flagged) > 200


def test_round_quantities_are_no_clusters_of_their_own():
    random = np.random.default_rng(0)
    ordered = np.ceil(random.pareto(0.8, 5000))
    stocked = ordered.copy()
    stocked[:10] *= 10
    flagged = {int(key) for (key,) in found(judge({"ordered": ordered, "stocked": stocked}, {}))}
    assert flagged >= set(range(10)) and len(flagged) < 50


def test_groups_are_judged_against_their_own_level():
    frame = pd.concat([parts(100).assign(item="small"), (parts(100, 1) * 50).assign(item="large")])
    frame = frame.reset_index(drop=True)
    frame.loc[150, "item"] = "small"
    assert found(judge(frame, {"columns": ["a", "b", "c"], "by": "item"})) == [("150",)]


def test_the_network_proposes_a_value_for_a_wrong_cell_and_a_blank_one():
    frame = parts()
    true = frame.loc[[3, 4], "c"].tolist()
    frame.loc[[3, 4], "c"] = [30, np.nan]
    run = judge(frame, {"method": "bp", "column": "c", "from": ["a", "b"]})
    (_, wrong, applied), (_, blank, _) = found(run, "proposed", "applied")
    assert [float(wrong), float(blank)] == pytest.approx(true, rel=0.02)
    assert not applied


@pytest.mark.parametrize(
    ("change", "entry", "reason"),
    [
        (lambda f: f[:3], {}, "too few"),
        (lambda f: f[:12], {"method": "bp", "column": "a"}, "too few"),
        (lambda f: f * 0, {"method": "pca"}, "same value"),
        (lambda f: f * 0 + 0.1, {"method": "sigma"}, "same value"),
        (lambda f: f.assign(a=f["a"].where(f.index > 0, np.inf)), {"method": "cluster"}, "finite"),
        (lambda f: f, {"method": "bp", "column": "a", "epochs": 2}, "did not converge"),
        (
            lambda f: f.assign(a=f["a"].to_numpy()[::-1]),
            {"method": "bp", "column": "a"},
            "do not predict",
        ),
    ],
)
def test_what_cannot_be_judged_says_why(change, entry, reason):
    run = judge(change(parts(100)), entry)
    assert reason in reasons(run)
    assert not (run.findings["kind"] == "learned").any()


@pytest.mark.parametrize("entry", ROWS[:3], ids=str)
def test_singular_covariance_gives_the_right_result(entry):
    frame = parts().assign(total=lambda f: f["a"] + f["b"], plant=1)
    assert found(judge(frame, entry)) == []
    frame.loc[5, "total"] += 5
    assert found(judge(frame, entry)) == [("5",)]


@pytest.mark.parametrize("entry", [*EVERY, {"method": "sigma", "by": "item", "sigma": 2}], ids=str)
def test_row_order_and_slice_size_change_nothing(entry):
    frame = parts(120).assign(item=list("xyz") * 40, id=range(120))
    frame.loc[[3, 50], "a"] = [900, 1200]
    fields = ("id", "column", "message", "confidence", "proposed")
    whole = found(judge(frame, entry), *fields)
    shuffled = frame.sample(frac=1, random_state=1)
    assert whole
    assert found(judge(shuffled, entry, slice_rows=47), *fields) == whole


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"method": "sigma", "sigma": -3}, "above 0"),
        ({"method": "sigma", "distance": "lance"}, "belongs to cluster"),
        ({"method": "pca", "components": "many"}, "85%"),
        ({"method": "clusters"}, '"cluster"'),
        ({"columns": ["a", "d"]}, 'no column "d"'),
        ({"columns": ["a", "item"]}, "does not hold numbers"),
        (
            {"method": "bp", "columns": ["a", "b"], "apply_above": 0.9},
            "right ones would be replaced",
        ),
    ],
)
def test_a_wrong_setting_is_refused(entry, said):
    with pytest.raises(ConfigError, match=said):
        judge(parts(20).assign(item="x"), entry)


def test_robust_sigma_takes_a_skewed_column_with_many_zeros_on_logarithms():
    random = np.random.default_rng(0)
    freight = (random.lognormal(3, 1, 1000) * (random.random(1000) < 0.7)).round(2)
    freight[5] = 20_000
    assert found(judge({"freight": freight}, {"method": "sigma", "robust": True})) == [("5",)]


def test_the_network_is_sure_of_its_value_despite_other_rows_slips():
    frame = parts(4000)
    frame.loc[::40, "c"] *= 10
    run = judge(frame, {"method": "bp", "column": "c", "from": ["a", "b"]})
    assert len(run.findings) == 100 and run.findings["confidence"].mean() > 0.99


def test_the_chinese_sentence_sets_a_group_apart():
    frame = {"price": [10, 11, 9, 10] * 5 + [100], "item": ["bolt"] * 21}
    run = judge(frame, {"method": "sigma", "columns": ["price"], "by": ["item"]}, language="zh")
    assert "但 item = bolt 的 21 个值的均值为" in run.findings["message"][0]
