"""The message catalogues."""

import ast
import importlib
import inspect
import operator
import pkgutil
import re
from string import Formatter

import pytest
import yaml

import erpclean
import erpclean_rules
from support import ROOT

CATALOGUES = [
    path for root in ("pipeline", "rules") for path in (ROOT / root).rglob("*messages.yaml")
]


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: str(path.relative_to(ROOT)))
def test_every_message_has_both_languages_with_the_same_values(path):
    for key, phrases in yaml.load(path.read_bytes(), yaml.BaseLoader).items():
        assert phrases.keys() == {"en", "zh"}, key
        english, chinese = ({part[1] for part in Formatter().parse(p)} for p in phrases.values())
        assert english - {None} == chinese - {None}, key


def find_literal_keys(module):
    """Yield each catalogue of `module` with a key that its source passes as a literal."""
    for node in ast.walk(ast.parse(inspect.getsource(module))):
        if not isinstance(node, ast.Call) or not node.args:
            continue
        expression, arguments = ast.unparse(node.func).removesuffix(".template"), node.args
        if expression == "Message":
            expression, arguments = ast.unparse(arguments[0]), arguments[1:]
        if not re.fullmatch(r"(\w+\.)?(\w*words|\w*MESSAGES)", expression) or not arguments:
            continue
        key = arguments[0]
        if expression.partition(".")[0] in vars(module):
            catalog = operator.attrgetter(expression)(module)
            for branch in (key.body, key.orelse) if isinstance(key, ast.IfExp) else (key,):
                if isinstance(branch, ast.Constant):
                    yield catalog, branch.value


@pytest.mark.parametrize("package", [erpclean, erpclean_rules], ids=lambda p: p.__name__)
def test_every_literal_key_is_in_its_catalogue(package):
    names = [info.name for info in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")]
    modules = [importlib.import_module(name) for name in names if "__main__" not in name]
    uses = [(m.__name__, *use) for m in modules for use in find_literal_keys(m)]

    assert len(uses) > 100
    assert [(name, key) for name, catalog, key in uses if key not in catalog] == []
