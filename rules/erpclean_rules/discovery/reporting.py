"""Blamed cells as findings: what is wrong, the evidence, and what would fit."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from erpclean_rules.checks.findings import Findings, Message, Severity, flag
from erpclean_rules.discovery.fields import FIRST, UNKNOWN
from erpclean_rules.discovery.mistakes import Mistake
from erpclean_rules.discovery.relations import Relation, words
from erpclean_rules.discovery.sheets import Sheet, View
from erpclean_rules.tables.keys import row_text

# A value is proposed only if it is about as likely as all the others for that cell together.
_PROPOSED = 0.45
# A rule may compare the same cells as one of these, whichever relation explains the finding.
_COMPARING = ("formula-broken", "date-unusual")


def report(sheet: Sheet, relations: Sequence[Relation], cells: pd.DataFrame) -> Findings:
    likely = (cells["code"] >= FIRST) & (
        cells["sure_of_value"] >= _PROPOSED * cells["sure_of_cell"]
    )
    absent = cells["mistake"].isin([Mistake.BLANK, Mistake.TEXT])
    cells = cells.assign(
        proposes=likely,
        mistake=cells["mistake"].where(likely | absent, Mistake.OTHER),
        confidence=cells["chance"] * cells["sure_of_value"].where(likely, cells["sure_of_cell"]),
    )
    return Findings.concat(_findings(sheet, relations, cells))


def _findings(
    sheet: Sheet, relations: Sequence[Relation], cells: pd.DataFrame
) -> Iterator[Findings]:
    for _, own in cells.groupby(["relation", "column", "mistake", "proposes"]):
        first = own.iloc[0]
        relation, column = relations[first["relation"]], first["column"]
        mistake, offsets = Mistake(first["mistake"]), own["offset"].to_numpy()
        view, rows = (
            View(sheet, offsets),
            sheet.rows.table.take(sheet.rows.index[offsets].to_numpy()),
        )
        proposed = sheet.fields[column].text(np.where(own["proposes"], own["code"], UNKNOWN))
        subject = "is-blank" if mistake is Mistake.BLANK else "is"
        advice = "advice" if first["proposes"] else "no-advice"
        named = first["proposes"] and mistake not in (Mistake.OTHER, Mistake.BLANK)
        # The details are about the values it compares, not a code by which they were looked up.
        direct = column in relation.blames
        said = Message(
            words,
            "finding",
            subject=Message(words, subject, column=column, value=rows.cells(column).text),
            evidence=relation.explain(view, column) if direct else relation.in_general(),
            advice=Message(words, advice, proposed=proposed),
            mistake=words("looks-like", mistake=words(f"mistake-{mistake.label}")) if named else "",
        )
        inputs = [name for name in relation.inputs if name != column]
        tied = {
            n for r in relations if r.rule in _COMPARING and column in r.inputs for n in r.inputs
        }
        yield flag(
            sheet.name,
            rows.index,
            relation.rule,
            said,
            column=column,
            learned=True,
            severity=Severity.WARNING,
            proposed=proposed,
            confidence=np.minimum(own["confidence"].to_numpy(), relation.surest).round(2),
            cause=relation.cause(view),
            rests_on=row_text(rows, inputs) if inputs else None,
            evidence={
                "mistake": mistake.label,
                "relation": relation.name,
                "inputs": [inputs] * len(own),
                "tied": [sorted(tied)] * len(own),
                **relation.evidence(view),
            },
        )
