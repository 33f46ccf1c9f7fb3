"""The workings of the classifiers, and their comparison."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from erpclean.analysis import svg
from erpclean.analysis.subject import Subject, with_blank_column, words
from erpclean.analysis.trees import show_tree
from erpclean.analysis.workings import Workings, headers
from erpclean_rules.config.classifiers import ClassifySettings
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.estimators.models import BayesModel, Model, NetworkModel, TreeModel
from erpclean_rules.estimators.network import Network, encode
from erpclean_rules.statistical.classifiers import holdout
from erpclean_rules.statistical.classifiers.check import wants_regression
from erpclean_rules.statistical.classifiers.classifier import Study, rule_of, study
from erpclean_rules.statistical.classifiers.features import Feature, plain
from erpclean_rules.statistical.classifiers.holdout import Examples
from erpclean_rules.statistical.classifiers.messages import words as classifier_words
from erpclean_rules.statistical.classifiers.plan import model_problems
from erpclean_rules.statistical.classifiers.regression import regress
from erpclean_rules.statistical.classifiers.training import Training, prepare
from erpclean_rules.tables.kinds import Kind

_CLASSES_SHOWN = 10
_VALUES_SHOWN = 30


def classify(method: str, subject: Subject, workings: Workings) -> None:
    subject, settings = _settled(method, subject)
    training = prepare(subject.data, subject.judged.name, settings.column, settings)
    question = training.question
    workings.note(*training.notes, *[words("sampled", count=len(training.rows))] * question.sampled)
    workings.figures |= {"column": settings.column, "from": [f.name for f in question.features]}
    if wants_regression(training, settings):
        _regression(subject, training, workings)
        return
    learned = study(training, settings)
    classifier, examples, trial = learned.classifier, learned.examples, learned.trials[0]
    workings.figures |= {"classes": examples.labels, "accuracy": trial.accuracy}
    if method == "auto":
        _comparison(subject, training, learned, workings)
    else:
        # Without a table to check, the model that is shown has seen every row; the judges have not.
        prune = not holdout.is_policy(examples) if settings.prune is None else settings.prune
        model = classifier.models[0] if settings.train else holdout.fit(method, examples, prune)
        _show(model, examples, trial.accuracy, workings)
    slices = [(rows, classifier.verdict(rows)) for rows in subject.judged.rows()]
    if subject.checking:
        best = np.concatenate([verdict.opinion.best for _, verdict in slices])
        _predictions(subject, settings.column, [examples.labels[n] for n in best], workings)
    workings.add_outcomes(subject, (o for rows, v in slices for o in classifier.outcomes(rows, v)))


def _settled(method: str, subject: Subject) -> tuple[Subject, ClassifySettings]:
    """By default the last column is predicted, from all the others."""
    if len(subject.named) > 1 or len(subject.named) + len(subject.others) < 2:
        raise ErpcleanError(words("one-target"))
    column, columns = (subject.named or subject.others)[-1], subject.table.columns
    usable = [n for n in subject.others if n != column and columns[n].kind is not Kind.BINARY]
    fixed = {"from": subject.options.get("from", usable), "column": column, "method": method}
    train = subject.table.name if subject.checking else None
    settings = subject.settings(ClassifySettings, train=train, **fixed)
    for name in settings.bin.keys() & columns.keys():
        replace(subject, named=(name,)).measures()
    if subject.checking:
        subject.need([name for name in settings.inputs if name in columns])
        judged = with_blank_column(subject.judged, columns[column])
        data = replace(subject.data, tables={**subject.data.tables, judged.name: judged})
        subject = replace(subject, data=data, judged=judged)
    for problem in model_problems(subject.data, "", subject.judged.name, column, settings):
        raise ErpcleanError(problem.what)
    return subject, settings


def _predictions(subject: Subject, column: str, predicted: list[str], workings: Workings) -> None:
    rows = subject.judged.whole()
    keys = subject.distinct_keys(rows)
    workings.figures["predictions"] = dict(zip(keys, predicted, strict=True))
    lines = zip(keys, rows.cells(column).text.to_pylist(), predicted, strict=True)
    workings.table(workings.say("predictions"), [words("row"), column, words("predicted")], lines)


def _show(model: Model, examples: Examples, accuracy: float, workings: Workings) -> None:
    count = len(examples.classes)
    errors = int((model.opinion(examples.columns, examples.classes).best != examples.classes).sum())
    workings.figures |= {"training_rows": count, "training_errors": errors}
    facts = {"training-rows": count, "training-errors": errors, "accuracy": f"{accuracy:.1%}"}
    workings.facts(workings.say("predicting", column=examples.question.column), dict(facts))
    if isinstance(model, TreeModel):
        show_tree(model.tree, examples, workings)
    elif isinstance(model, NetworkModel):
        _show_network(model.network, examples.question.features, workings)
    elif isinstance(model, BayesModel):
        _show_bayes(model, examples, workings)


def _show_network(network: Network, features: tuple[Feature, ...], workings: Workings) -> None:
    encodings = {
        feature.name: {
            label: "".join(str(int(bit)) for bit in bits)
            for label, bits in zip(labels, encode(len(labels), feature.encoding), strict=True)
        }
        for feature in features
        if (labels := feature.labels) and len(labels) <= _VALUES_SHOWN
    }
    losses = np.array(network.losses)
    workings.figures |= {
        "layers": network.layers,
        "encodings": encodings,
        "converged": network.converged,
        "losses": losses,
    }
    shape = "-".join(map(str, network.layers))
    facts = {"layers": shape, "epochs": len(losses) - 1, "loss": losses[-1]}
    workings.facts(workings.say("network"), facts)
    if encodings:
        lines = ((name, *pair) for name, own in encodings.items() for pair in own.items())
        workings.table(workings.say("encodings"), headers("column", "value", "inputs"), lines)
    labels = (workings.say("epochs"), workings.say("loss"))
    workings.charts.append((workings.say("loss"), partial(svg.curve, losses, labels, 0)))


def _show_bayes(model: BayesModel, examples: Examples, workings: Workings) -> None:
    priors = dict(zip(examples.labels, model.priors, strict=True))
    lines: list[tuple[Any, ...]] = [(words("prior"), "", *model.priors[:_CLASSES_SHOWN])]
    likelihoods = {}
    for feature, table in zip(examples.question.features, model.tables, strict=True):
        if feature.labels is None:
            named = {"mean": table[0], "deviation": np.sqrt(table[1])}
            lines += [(feature.name, words(k), *own[:_CLASSES_SHOWN]) for k, own in named.items()]
        else:
            named = dict(zip(feature.labels, model.likelihoods(table), strict=False))
            lines += [(feature.name, k, *own[:_CLASSES_SHOWN]) for k, own in named.items()]
        likelihoods[feature.name] = {
            value: dict(zip(examples.labels, own, strict=True)) for value, own in named.items()
        }
    workings.figures |= {"priors": priors, "likelihoods": likelihoods}
    titles = [*headers("column", "value"), *examples.labels[:_CLASSES_SHOWN]]
    workings.table(workings.say("likelihoods"), titles, lines)
    workings.charts.append((workings.say("prior"), partial(svg.bars, priors)))


def _comparison(subject: Subject, training: Training, learned: Study, workings: Workings) -> None:
    examples, trials = learned.examples, learned.trials
    names = [classifier_words(f"model-{trial.method}")[workings.language] for trial in trials]
    best = np.array([trial.held_out.best for trial in trials])
    split = np.flatnonzero((best != best[0]).any(axis=0))
    rows = training.rows.where(~training.rows.cells(examples.question.column).blank)
    split = split[np.argsort(rows.index[split])]
    said = np.array(examples.labels, object)[np.vstack([examples.classes, best])[:, split]]
    lines = list(zip(subject.keys(rows.where(split)), *said, strict=True))
    fields = ["key", "value", *(trial.method for trial in trials)]
    workings.figures |= {
        "methods": {t.method: {"accuracy": t.accuracy, "seconds": t.seconds} for t in trials},
        "winner": trials[0].method,
        "disagreements": [dict(zip(fields, line, strict=True)) for line in lines],
    }
    title = workings.say("compared", count=len(examples.classes), folds=examples.question.folds)
    results = ((n, f"{t.accuracy:.1%}", t.seconds) for n, t in zip(names, trials, strict=True))
    workings.table(title, ["", *headers("accuracy", "seconds")], results)
    title = workings.say("disagreements", count=len(lines))
    workings.table(title, [words("row"), examples.question.column, *names], lines)
    accuracies = {name: trial.accuracy for name, trial in zip(names, trials, strict=True)}
    workings.charts.append((workings.say("accuracy"), partial(svg.bars, accuracies)))


def _regression(subject: Subject, training: Training, workings: Workings) -> None:
    regressor, column = regress(training, rule_of("bp")), training.question.column
    workings.figures |= {"training_rows": regressor.count, "explained": regressor.explained}
    facts = {"training-rows": regressor.count, "explained": f"{regressor.explained:.1%}"}
    workings.facts(workings.say("predicting", column=column), facts)
    _show_network(regressor.fits[0].network, training.question.features, workings)
    slices = [(rows, regressor.estimate(rows)) for rows in subject.judged.rows()]
    if subject.checking:
        predicted = np.concatenate([estimate.predicted for _, estimate in slices])
        _predictions(subject, column, [plain(number) for number in predicted], workings)
    workings.add_outcomes(subject, (o for rows, e in slices for o in regressor.outcomes(rows, e)))
