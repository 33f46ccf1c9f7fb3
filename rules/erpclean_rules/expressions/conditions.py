"""A user's SQL condition: parsed, limited to what can only compute on one row, and written anew.

What DuckDB runs is generated from the checked tree, never the user's own text.
"""

import logging
import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache

import sqlglot
from sqlglot import exp

from erpclean_rules.core.errors import Invalid
from erpclean_rules.core.messages import Catalogue, listed

words = Catalogue(__file__, "schema.messages.yaml")
logging.getLogger("sqlglot").setLevel(logging.CRITICAL)

MAX_LENGTH = 20_000
MAX_DEPTH = 100

_ON_TEXT = (
    exp.Like, exp.ILike, exp.Escape, exp.DPipe, exp.Concat, exp.Length, exp.Lower, exp.Upper,
    exp.Trim, exp.Substring, exp.Left, exp.Right, exp.StartsWith, exp.EndsWith, exp.Contains,
    exp.StrPosition, exp.RegexpLike, exp.RegexpFullMatch,
)  # fmt: skip
_ALLOWED = (
    *_ON_TEXT,
    exp.Column, exp.Identifier, exp.Literal, exp.Null, exp.Boolean, exp.Paren, exp.Tuple, exp.Var,
    exp.And, exp.Or, exp.Not, exp.Is, exp.In, exp.Between, exp.Case, exp.If,
    exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.NullSafeEQ, exp.NullSafeNEQ,
    exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Neg,
    exp.Abs, exp.Round, exp.Floor, exp.Ceil, exp.Sign, exp.Sqrt, exp.Pow, exp.Ln, exp.Log,
    exp.Coalesce, exp.Nullif, exp.Greatest, exp.Least,
    exp.Cast, exp.TryCast, exp.DataType, exp.DataTypeParam,
    exp.Interval, exp.Extract, exp.Year, exp.Month, exp.Day, exp.Date, exp.DateDiff,
    exp.DateTrunc, exp.TimestampTrunc, exp.CurrentDate,
)  # fmt: skip
_FUNCTIONS = (
    "abs round floor ceil sign sqrt power ln log coalesce nullif greatest least length lower upper "
    "trim substring left right concat starts_with ends_with contains strpos regexp_matches "
    "regexp_full_match year month day date date_diff date_trunc extract cast"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Condition:
    def __init__(self, text: str) -> None:
        self.text = text
        # Each column that it names, and whether it treats that column as text.
        self.columns: dict[str, bool] = {}
        for name, as_text, _ in _operands(text):
            self.columns[name] = self.columns.get(name, False) or as_text

    def sql(self, operand: Callable[[str, bool, bool], str], today: date) -> str:
        """DuckDB's SQL, with `operand(column, as_text, is_null_tested)` in place of each column."""
        return _sql(self.text, tuple(operand(*own) for own in _operands(self.text)), today)


@lru_cache(maxsize=4096)
def _operands(text: str) -> tuple[tuple[str, bool, bool], ...]:
    """Each mention of a column, once the condition is known to be safe."""
    tree = _parse(text)
    for node in tree.walk():
        if type(node) not in _ALLOWED or (isinstance(node, exp.Column) and node.table):
            part = node.name if isinstance(node, exp.Anonymous) else node.sql("duckdb")
            functions = listed(_FUNCTIONS.split(), most=99)
            raise Invalid(words("not-allowed", part=part[:80], functions=functions))
    columns = list(tree.find_all(exp.Column, bfs=False))
    if not columns:
        raise Invalid(words("no-column"))
    return tuple((c.name, _used_as_text(c), _is_null_tested(c)) for c in columns)


@lru_cache(maxsize=4096)
def _sql(text: str, operands: tuple[str, ...], today: date) -> str:
    remaining = iter(operands)

    # `transform` goes depth first, as `_operands` does.
    def rewrite(node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.CurrentDate):
            return exp.cast(exp.Literal.string(today.isoformat()), "date")
        return _parse(next(remaining)).copy() if isinstance(node, exp.Column) else node

    return _parse(text).transform(rewrite).sql("duckdb", comments=False)


# Shared, so never changed in place: `transform` works on a copy.
@lru_cache(maxsize=4096)
def _parse(text: str) -> exp.Expr:
    too_big = Invalid(words("too-big", length=MAX_LENGTH, depth=MAX_DEPTH))
    if len(text) > MAX_LENGTH:
        raise too_big
    try:
        trees = [tree for tree in sqlglot.parse(text, read="duckdb") if tree]
    except sqlglot.errors.SqlglotError:
        raise Invalid(words("not-sql", text=text[:200])) from None
    except RecursionError:
        raise too_big from None
    if len(trees) != 1:
        raise Invalid(words("not-sql", text=text[:200]))
    level, depth = trees, 0
    while level:
        level, depth = [child for node in level for child in node.iter_expressions()], depth + 1
    if depth > MAX_DEPTH:
        raise too_big
    return trees[0]


def _is_null_tested(column: exp.Column) -> bool:
    """Whether `column` is compared with NULL, or is an argument of `coalesce` with a fallback."""
    node: exp.Expr = column
    while isinstance(node.parent, exp.Paren):
        node = node.parent
    parent = node.parent
    if isinstance(parent, exp.Coalesce):
        return node is not list(parent.iter_expressions())[-1]
    if isinstance(parent, exp.Is | exp.NullSafeEQ | exp.NullSafeNEQ):
        return any(isinstance(operand, exp.Null) for operand in parent.iter_expressions())
    return False


def _used_as_text(column: exp.Column) -> bool:
    parent = column.parent
    if isinstance(parent, _ON_TEXT):
        return column.arg_key not in ("start", "length") and not (
            isinstance(parent, exp.Left | exp.Right) and column.arg_key == "expression"
        )
    if not isinstance(parent, exp.EQ | exp.NEQ | exp.In | exp.Coalesce | exp.Nullif):
        return False
    strings = [node.name for node in parent.iter_expressions() if node.is_string]
    return any(not _DATE.match(text) for text in strings)
