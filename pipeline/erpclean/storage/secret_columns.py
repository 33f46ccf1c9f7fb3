"""Identifies the columns that hold credentials, and replaces their values with NULL."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache

import pyarrow as pa

from erpclean.config.model import Config, TableConfig
from erpclean_rules.checks.findings import Note
from erpclean_rules.core.errors import Problem
from erpclean_rules.core.messages import Catalogue, listed
from erpclean_rules.engine import planning
from erpclean_rules.tables.kinds import Column, Kind
from erpclean_rules.tables.stored import TEXT
from erpclean_rules.tables.table import Reference, Slice, Table

words = Catalogue(__file__, "secret_columns.messages.yaml")

# The patterns are matched against `_split_words(name)`. A term without a leading \b also matches
# inside an unseparated name, such as FPASSWORD.
_SECRET_TERM = re.compile(
    r"pass ?(word|wd|wort|phrase|code)|psw|pwd|secret(?!ar)|token(?!i[sz])|credential"
    r"|(api|app|access|private|auth|signing|encryption|session|activation|reset) ?key(?!word)"
    r"|\b(user|login|admin|db|smtp|mail|email|ftp|proxy|ldap) ?(pass|pw)\b|\b(pass|pw) ?hash"
    r"|\b(t?otp|jwt|mima|bcode)\b"
    r"|密[码碼钥鑰匙]|口令|[秘私金][钥鑰]|令牌|[权權]杖|([邮郵][箱件]|smtp).*授[权權][码碼]"
)
# A name that ends in one of these describes a credential, and is not one: password_expiry_date.
_METADATA_SUFFIX = re.compile(
    r"(\b(date|time|timestamp|at|on|days|age|expiry|expires?|expiration|count|attempts|type|policy"
    r"|length|level|status|required|enabled|changed|url)"
    r"|日期|[时時][间間]|有效期|天[数數]|次[数數]|[数數]量|[类類]型|型[号號]|策略|[长長]度|等[级級]|[状狀][态態])$"
)
# Secret only beside a password: elsewhere salt is an ingredient, and a pin is a part.
_COMPANION_TERM = re.compile(r"\b(f?salt|pin)$|[盐鹽]值?$")
# Secret only in a table of credentials, such as user_api_keys.
_CREDENTIAL_TABLE = re.compile(r"api ?key|token|credential|secret|session|passw|密[钥鑰]|令牌")
_CREDENTIAL_TABLE_TERM = re.compile(r"\b(key|hash|value|sid)$")
# Secret only in a table of accounts: elsewhere pass is an inspection result.
_ACCOUNT_TABLE = re.compile(
    r"\b(users?|logins?|logons?|admins?)$|用[户戶]|[账帐帳][号號]|操作[员員]"
)
_ACCOUNT_TABLE_TERM = re.compile(r"^(pass|pw|pin|auth ?code|session ?id|授[权權][码碼])$")
# Settings of a column that declare no constraint on its values.
_DESCRIPTIVE_SETTINGS = {"semantic_type", "type", "unset"}


@cache
def _split_words(name: str) -> str:
    """Return `name` in lower case, with one space between its words: FUserPwd is `f user pwd`."""
    normalized = unicodedata.normalize("NFKC", name)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", normalized)
    return " ".join(re.findall(r"[^\W_\d]+", spaced)).casefold()


def is_secret_name(column_name: str) -> bool:
    """Return whether `column_name` alone marks a column as a password, key or token."""
    name = _split_words(column_name)
    return bool(_SECRET_TERM.search(name)) and not _METADATA_SUFFIX.search(name)


def find_secret_columns(
    table_name: str,
    columns: Collection[Column],
    table_config: TableConfig,
    references: Iterable[Reference] = (),
) -> list[str]:
    """Return the names of the secret `columns`. A declared `semantic_type` always decides."""
    names = [
        column.name
        for column in columns
        if not (column.typed and column.kind in (Kind.DATE, Kind.BOOLEAN))
    ]
    inferred = {name for name in names if is_secret_name(name)}
    table_words = _split_words(table_config.table or table_name)
    for applies, term in (
        (bool(inferred), _COMPANION_TERM),
        (_CREDENTIAL_TABLE.search(table_words), _CREDENTIAL_TABLE_TERM),
        (_ACCOUNT_TABLE.search(table_words), _ACCOUNT_TABLE_TERM),
    ):
        inferred |= {name for name in names if applies and term.search(_split_words(name))}
    # A foreign key repeats the values of the column that it references.
    for reference in references:
        pairs = zip(reference.columns, reference.to, strict=True)
        inferred |= {name for name, referenced in pairs if is_secret_name(referenced)}

    def is_secret(name: str) -> bool:
        settings = table_config.columns.get(name)
        declared = settings.semantic_type if settings else None
        return declared == "secret" if declared else name in inferred

    return [column.name for column in columns if is_secret(column.name)]


def mask_secret_columns(table: Table, table_config: TableConfig) -> Table:
    """Return `table`, which was read whole, with its secret columns masked."""
    names = find_secret_columns(table.name, table.columns.values(), table_config)
    return mask_columns(table, names)


def mask_columns(table: Table, names: Collection[str]) -> Table:
    """Return `table` with NULL in the columns `names`, and without the constraints on them.

    The slices of `table` need not contain those columns.
    """
    if not names:
        return table

    def mask_slice(table_slice: Slice) -> Slice:
        batch = table_slice.load()
        arrays = dict(zip(batch.schema.names, batch.columns, strict=True))
        arrays |= dict.fromkeys(names, pa.nulls(table_slice.length, TEXT))
        return replace(table_slice, data=pa.record_batch(arrays))

    is_public = set(names).isdisjoint
    return replace(
        table.with_columns(Column(name, secret=True) for name in names),
        slices=[mask_slice(table_slice) for table_slice in table.slices],
        key=table.key if is_public(table.key) else (),
        unique=tuple(filter(is_public, table.unique)),
        references=tuple(
            reference for reference in table.references if is_public(reference.columns)
        ),
    )


def get_secret_columns(table: Table) -> list[str]:
    """Return the names of the columns that `mask_columns` masked."""
    return [name for name, column in table.columns.items() if column.secret]


def drop_secret_references(table: Table, tables: Mapping[str, Table]) -> Table:
    """Return `table` without the foreign keys that reference a masked column of `tables`."""
    references = (
        reference
        for reference in table.references
        if reference.table not in tables
        or set(reference.to).isdisjoint(get_secret_columns(tables[reference.table]))
    )
    return replace(table, references=tuple(references))


def describe_secret_columns(tables: Iterable[Table]) -> list[Note]:
    """Return one note for each of `tables` that has masked columns."""
    return [
        Note(table.name, words("masked", columns=listed(names, most=len(names))))
        for table in tables
        if (names := get_secret_columns(table))
    ]


def find_secret_uses(tables: Mapping[str, Table], config: Config) -> Iterator[Problem]:
    """Yield a problem for each setting that needs the values of a masked column."""
    for use in dict.fromkeys(replace(use, need=None) for use in planning.uses(config)):
        if use.table not in tables or use.column not in get_secret_columns(tables[use.table]):
            continue
        config_path = f"tables.{use.table}.columns.{use.column}"
        if use.where == config_path:
            settings = config.tables[use.table].columns[use.column]
            if settings.model_dump(exclude_defaults=True).keys() <= _DESCRIPTIVE_SETTINGS:
                continue
        yield Problem(use.where, words("in-use", column=use.column, config_path=config_path))
