"""The combined score against scikit-learn's isolation forest, ID3 against its tree, and every
method's time and memory."""

import json

lazy from sklearn.ensemble import IsolationForest

from benchmarks.harness import ROOT, Bench, Comparison, call, erpclean, stopwatch

LABELLED = ROOT.parent / "shared" / "data" / "outliers"
NUMBERS = [f"x{number}" for number in range(10)]
CATEGORIES = [f"c{number}" for number in range(10)]


def run(bench: Bench):
    rows = bench.sized(1_000_000)
    numbers, categories = (write(bench, make, rows) for make in (measurements, orders))
    yield from scores(bench, numbers, rows)
    yield from trees(bench, categories, rows)
    inputs = dict.fromkeys(("sigma", "cluster", "pca", "outliers"), numbers)
    for method, path in (inputs | dict.fromkeys(("tree", "bp", "bayes"), categories)).items():
        timing = erpclean("analyze", method, path, "--ignore", "planted")
        yield Comparison(f"`analyze {method}`, {rows:,} rows", "none", timing)
    yield from rankings()


def measurements(random, rows):
    """Ten correlated columns. One row in a thousand has a value far off."""
    import pandas as pd

    values = random.normal(size=(rows, 3)) @ random.normal(size=(3, 10))
    values += random.normal(size=(rows, 10)) * 0.5
    planted = random.random(rows) < 0.001
    values[planted, random.integers(0, 10, planted.sum())] += 15
    return pd.DataFrame(values.round(4) + 0.0, columns=NUMBERS).assign(planted=planted * 1)


def orders(random, rows):
    """Ten categories of six values. Three decide the class, which is wrong in one row of 200."""
    import numpy as np
    import pandas as pd

    codes = random.integers(0, 6, (rows, 10))
    planted = random.random(rows) < 0.005
    classes = random.integers(0, 5, (6, 6, 6))[tuple(codes[:, :3].T)]
    classes = (classes + planted * random.integers(1, 5, rows)) % 5
    names = np.array(list("ABCDEF"))
    frame = pd.DataFrame(names[codes], columns=CATEGORIES)
    return frame.assign(planted=planted * 1, grade=names[classes])


def write(bench, make, rows):
    import numpy as np

    path = bench.folder / f"{make.__name__}-{rows}.csv"
    make(np.random.default_rng(bench.seed), rows).to_csv(path, index=False)
    return path


def read(path):
    import pandas as pd

    return pd.read_csv(path, engine="pyarrow")


def scores(bench, path, rows):
    from sklearn.metrics import roc_auc_score

    ours, theirs, checked = bench.best(
        lambda: erpclean("analyze", "outliers", path, "--ignore", "planted", "--json"),
        lambda: call(forest, path),
        lambda: call(check, path, {"outliers": {"columns": NUMBERS}}),
    )
    planted = read(path)["planted"]
    found = [json.loads(ours.output)["scores"], theirs.result["scores"]]
    areas = [roc_auc_score(planted, own) for own in found]
    assert min(areas) > 0.6, f"a ranking is hardly better than chance: {areas}"
    yield Comparison(f"Score {rows:,} × 10, from CSV", "IsolationForest", ours, theirs, 2)
    yield Comparison(
        f"Score {rows:,} × 10, in memory", "IsolationForest", checked, _inner(theirs), 2
    )
    yield f"ROC-AUC there: {areas[0]:.4f}, and IsolationForest {areas[1]:.4f}"


def trees(bench, path, rows):
    ours, theirs, checked = bench.best(
        lambda: erpclean("analyze", "tree", path, "--ignore", "planted", "--json"),
        lambda: call(binary_tree, path),
        lambda: call(check, path, {"classify": {"column": "grade", "from": CATEGORIES}}),
    )
    planted = set(read(path).query("planted == 1").index + 2)
    flagged = {int(own["key"]) for own in json.loads(ours.output)["outliers"]}
    assert len(flagged) == checked.result["findings"]
    peer = "scikit-learn's tree, one-hot"
    yield Comparison(f"ID3 on {rows:,} × 10, from CSV", peer, ours, theirs, 2)
    yield Comparison(f"ID3 on {rows:,} × 10, in memory", peer, checked, _inner(theirs), 2)
    yield (
        f"ID3 flagged {len(flagged & planted)} of {len(planted)} wrong classes and "
        f"{len(flagged - planted)} right ones; the peer only fits, and flags "
        f"{theirs.result['findings']}"
    )


def _inner(timing):
    return type(timing)(timing.result["in_memory"], timing.megabytes)


def check(path, settings):
    import erpclean

    frame, config = read(path), {"discover": False, "tables": {"t": settings}}
    erpclean.check({"t": frame[:1000]}, config)
    seconds, done = stopwatch(lambda: erpclean.check({"t": frame}, config))
    return {"seconds": seconds, "findings": len(done.findings)}


def compute_isolation_scores(values):
    """Return the anomaly score of each row of `values`; a higher score is more anomalous."""
    return -IsolationForest(random_state=0).fit(values).score_samples(values)


def forest(path):
    values = read(path)[NUMBERS].to_numpy()
    # The first call imports scikit-learn, which is not timed.
    compute_isolation_scores(values[:10])
    seconds, scores = stopwatch(lambda: compute_isolation_scores(values))
    return {"in_memory": seconds, "scores": scores.tolist()}


def binary_tree(path):
    import pandas as pd
    from sklearn.tree import DecisionTreeClassifier

    frame = read(path)
    classes = pd.factorize(frame["grade"])[0]

    def disagreements():
        inputs = pd.get_dummies(frame[CATEGORIES], dtype="float32").to_numpy()
        model = DecisionTreeClassifier(criterion="entropy", random_state=0).fit(inputs, classes)
        return int((model.predict(inputs) != classes).sum())

    seconds, found = stopwatch(disagreements)
    return {"in_memory": seconds, "findings": found}


def rankings():
    """ROC-AUC on public sets whose outliers are labelled, with one setting and no labels."""
    from sklearn.metrics import roc_auc_score

    areas = []
    for path in sorted(LABELLED.glob("*.csv")):
        frame = read(path)
        labels = frame.pop("is_outlier")
        ours = erpclean("analyze", "outliers", path, "--ignore", "is_outlier", "--json")
        found = (
            json.loads(ours.output)["scores"],
            compute_isolation_scores(frame.to_numpy()),
        )
        areas.append([roc_auc_score(labels, own) for own in found])
        yield f"ROC-AUC on {path.stem}: {areas[-1][0]:.3f}, and IsolationForest {areas[-1][1]:.3f}"
    if not areas:
        yield "The ROC-AUC figures need the reference data in ../shared."
        return
    ours, theirs = (sum(own) / len(own) for own in zip(*areas, strict=True))
    yield f"Mean ROC-AUC: {ours:.3f}, and IsolationForest {theirs:.3f}"
