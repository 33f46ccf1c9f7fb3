"""The rows that a model learns from, and the question that it is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from erpclean_rules.checks.protocol import Dataset
from erpclean_rules.config.classifiers import ModelSettings
from erpclean_rules.core.messages import LANGUAGES, Text, listed
from erpclean_rules.estimators.arrays import Codes, Columns
from erpclean_rules.estimators.sampling import Hashes, Sample, Unfit, draw, fingerprints
from erpclean_rules.statistical.classifiers.features import Feature, describe
from erpclean_rules.statistical.classifiers.inputs import Input, input_names, open_input
from erpclean_rules.statistical.classifiers.messages import words
from erpclean_rules.tables.keys import joined_text
from erpclean_rules.tables.stored import text_scalar
from erpclean_rules.tables.table import Rows

_SAMPLE = 200_000
_INPUTS_SHOWN = 6
# A category with more values than this share of the rows tells rows apart, and nothing else.
_IDENTIFYING = 0.8


@dataclass(frozen=True)
class Question:
    """A column, the columns to predict it from, and which fold judges a row."""

    column: str
    features: tuple[Feature, ...]
    # With a column that turned out to be of no use: they all go into a row's fingerprint.
    inputs: tuple[Input, ...]
    settings: ModelSettings
    folds: int
    # The model learned from a sample, and not from every row.
    sampled: bool

    def columns(self, rows: Rows) -> Columns:
        return [feature.values(rows) for feature in self.features]

    def fold(self, rows: Rows) -> Codes:
        """Which model judges each row. A trusted table trains just one."""
        if self.settings.train:
            return np.zeros(len(rows), np.int64)
        prints = _prints(self.column, self.inputs, self.settings.seed, rows)
        return np.asarray(prints % np.uint64(self.folds), dtype=np.int64)

    def inputs_of(self, rows: Rows) -> dict[str, pa.Array]:
        """Each row's first few inputs, with their names, in each language."""
        named = [
            joined_text([text_scalar(own.name), own.source.cells(rows).text.fill_null("—")], " ")
            for own in self.features[:_INPUTS_SHOWN]
        ]
        named += [text_scalar("…")] * (len(self.features) > _INPUTS_SHOWN)
        return {language: joined_text(named, words("comma")[language]) for language in LANGUAGES}

    @property
    def own_columns(self) -> list[str]:
        return list(dict.fromkeys(name for own in self.inputs for name in own.own_columns))


@dataclass(frozen=True)
class Training:
    question: Question
    rows: Rows
    columns: Columns
    fold: Codes
    notes: tuple[Text, ...]


def prepare(data: Dataset, name: str, column: str, settings: ModelSettings) -> Training:
    table = data.tables[name]
    if settings.train and settings.train not in data.tables:
        raise Unfit(words("train-unread", table=settings.train))
    teacher = data.tables[settings.train or name]
    inputs = tuple(open_input(data, table, own) for own in input_names(table, column, settings))
    faulty = data.errors(teacher.name, [column, *(n for own in inputs for n in own.own_columns)])
    sample = draw(teacher, partial(_prints, column, inputs, settings.seed), _SAMPLE, faulty)
    features, notes = _features(inputs, sample, settings)
    count = len(sample.rows)
    folds = 10 if count <= 200 else 5 if count <= 20_000 else 3
    question = Question(column, features, inputs, settings, folds, sample.partial)
    fold = np.asarray(sample.tickets % np.uint64(folds), dtype=np.int64)
    return Training(question, sample.rows, question.columns(sample.rows), fold, notes)


def _prints(column: str, inputs: Sequence[Input], seed: int, rows: Rows) -> Hashes:
    return fingerprints([rows.cells(column), *(own.cells(rows) for own in inputs)], seed)


def _features(
    inputs: Sequence[Input], sample: Sample, settings: ModelSettings
) -> tuple[tuple[Feature, ...], tuple[Text, ...]]:
    features, notes, count = [], [], len(sample.rows)
    if count < 2:
        raise Unfit(words("too-few-rows", count=count, least=2))
    for source in inputs:
        feature = describe(source, sample.rows, settings)
        named = source.name in settings.described
        if not named and len(feature.labels or ()) > max(_IDENTIFYING * count, 7):
            notes.append(words("identifier", column=source.name))
        else:
            features.append(feature)
        ranked = len(settings.order.get(source.name, ()))
        if ranked and not feature.edges and (rest := (feature.labels or ())[ranked:]):
            notes.append(words("unordered", column=source.name, values=listed(rest)))
    if not features:
        raise Unfit(words("no-inputs"))
    return tuple(features), tuple(notes)
