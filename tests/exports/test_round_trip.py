"""Deciding in a workbook."""

import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest

from reviewing import DERIVED, SAME_CAUSE, SUGGESTED, TOO_HIGH, TOO_LOW, decide, findings, run
from support import cli


def fill_in(decisions, *options, path="decisions.xlsx"):
    """Export the findings, type in the decisions, and sort the rows another way."""
    assert cli("findings", "--format", "xlsx", "--output", path, *options).code == 0
    typed = {findings()[place]["id"]: cells for place, cells in decisions.items()}
    book = openpyxl.load_workbook(path)
    sheet = book.worksheets[0]
    choices = sheet.data_validations.dataValidation[0].formula1.strip('"').split(",")
    assert len(choices) == 5
    for line, row in enumerate(sorted(list(sheet.values)[1:]), 2):
        cells = typed.get(row[0], ())
        for place, value in enumerate([row[0], *cells, *row[1 + len(cells) :]], 1):
            sheet.cell(line, place).value = value
    book.save(path)
    return path


def saved_by_libreoffice(path):
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    profile = f"-env:UserInstallation={Path('profile').absolute().as_uri()}"
    line = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", path]
    subprocess.run(line, check=True, capture_output=True, timeout=200)
    return Path("saved", path)


def test_the_loop_through_a_workbook_that_libreoffice_saved(plant):
    decide("reject", DERIVED)
    decisions = {
        SUGGESTED: ["批准"],
        TOO_LOW: ["更正", 5, None, "见原单"],
        TOO_HIGH: ["确认无误"],
        SAME_CAUSE[0]: ["correct", "007"],
        DERIVED: ["撤销"],
    }
    path = saved_by_libreoffice(fill_in(decisions, "--language", "zh"))
    assert "recorded: 5" in cli("decide", "import", path, "--by", "王芳").out
    assert ("correct", "王芳", "见原单") in plant.decisions()
    assert "left as they are: 5" in cli("decide", "import", path).out
    run()
    statuses = [findings()[place]["status"] for place in (SUGGESTED, TOO_LOW, TOO_HIGH, DERIVED)]
    assert statuses == ["approved", "approved", "accepted", "open"]
    assert plant.order(2, "item") == ("PUMP", "fixed")
    assert plant.order(3, "quantity") == (5, "fixed")
    assert plant.order(4, "quantity") == (5000, "ok")
    assert plant.order(6, "item") == ("007", "invalid")
    assert plant.bolt_code() == 2


def test_an_import_is_all_or_nothing_and_lists_every_bad_row(plant):
    ids = {place: finding["id"] for place, finding in findings().items()}
    path = fill_in(
        {
            SUGGESTED: ["approve"],
            TOO_HIGH: ["accept"],
            TOO_LOW: ["correct", "5"],
            SAME_CAUSE[0]: ["maybe"],
            SAME_CAUSE[1]: [None, "PUMP"],
        }
    )
    decide("correct", TOO_LOW, "--value", 6, "--by", "Li")
    plant.execute("UPDATE orders SET quantity = 6000 WHERE id = 4")
    run()
    refused = cli("decide", "import", path)
    assert refused.code == 2
    assert f"({ids[TOO_HIGH]}): this decision is stale" in refused.err
    assert f"({ids[TOO_LOW]}): it conflicts with a newer decision: Li" in refused.err
    assert f'({ids[SAME_CAUSE[0]]}): "maybe" is not a decision' in refused.err
    assert f"({ids[SAME_CAUSE[1]]}): it has a corrected value but no decision" in refused.err
    assert ids[SUGGESTED] not in refused.err
    assert len(plant.decisions()) == 1


def test_a_damaged_or_foreign_workbook_is_refused(plant):
    whole = Path(fill_in({TOO_HIGH: ["accept"]})).read_bytes()
    Path("half.xlsx").write_bytes(whole[: len(whole) // 2])
    openpyxl.Workbook().save("foreign.xlsx")
    fill_in({TOO_HIGH: ["accept"], TOO_LOW: [None, "5"]}, path="unsaid.xlsx")
    for name, cause in [
        ("half.xlsx", "half.xlsx"),
        ("absent.xlsx", "absent.xlsx"),
        ("foreign.xlsx", "no sheet with the columns"),
        ("unsaid.xlsx", "but no decision"),
    ]:
        refused = cli("decide", "import", name)
        assert (refused.code, cause in refused.err) == (2, True), refused.err
    assert plant.decisions() == []
