"""The manual is true: its examples run, its links lead somewhere, and it misses no setting."""

import re
import shlex
from pathlib import Path

import pytest
import yaml
from docs.command_reference import reference

from erpclean.config.loading import load
from erpclean.config.model import Config, TableConfig
from erpclean_rules.config.constraints import ColumnSettings
from support import ROOT, cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    """Each fenced block's text after the language, and its body."""
    fence = rf"^```{language}\b *(.*?)\n(.*?)^```"
    return re.findall(fence, page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def test_the_command_reference_is_current():
    written = (ROOT / "docs" / "commands.md").read_text("utf-8")

    assert written == reference(), "Run: python docs/command_reference.py"


def test_getting_started_works_as_written():
    page = ROOT / "docs" / "getting-started.md"
    Path("exports").mkdir()
    for name, rows in blocks(page, "csv"):
        Path(name.removeprefix("file=")).write_text(rows)

    for _, session in blocks(page, "console"):
        for line in session.splitlines():
            result = cli(*shlex.split(line)[2:])
            assert result.code == 0, (line, result.err)

    said = {
        (f["rule"], f["value"], f["proposed"]) for f in cli("findings", "--format", "json").json
    }
    assert said == {("reference-missing", "STEEL", None), ("item-low-level-code-stale", "1", "2")}
    assert Path("erpclean-report.html").exists()


def test_the_python_example_works_as_written():
    [(_, code)] = blocks(ROOT / "docs" / "configuration.md", "python")
    names = {}

    exec(code, names)

    assert len(names["run"].findings) == 1


def test_every_configuration_shown_is_valid():
    examples = [text for page in PAGES for _, text in blocks(page, "yaml")]
    whole = [text for text in examples if yaml.safe_load(text).keys() <= Config.model_fields.keys()]
    assert len(whole) >= 5
    for text in whole:
        filled = re.sub(r"\$\{\w*(WEBHOOK|URL)\}", "json://localhost", text)
        Path("example.yaml").write_text(re.sub(r"\$\{\w+\}", "x", filled), "utf-8")
        load("example.yaml", needs_source=False).refuse([])


@pytest.mark.parametrize("model", [Config, TableConfig, ColumnSettings])
def test_every_setting_is_in_the_manual(model):
    manual = "".join(page.read_text("utf-8") for page in PAGES)

    keys = [field.alias or name for name, field in model.model_fields.items()]

    assert [key for key in keys if not re.search(rf"`{key}\b|\b{key}:", manual)] == []


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))

    assert [link for link in links if not (page.parent / link).exists()] == []
