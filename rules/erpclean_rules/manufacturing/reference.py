"""The manual's reference tables, made from the registry and the roles so that they cannot drift."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from erpclean_rules.checks.catalog import Rule, all_rules
from erpclean_rules.config.roles import roles


def thresholds(rule: Rule) -> str:
    return ", ".join(f"{name}: {value:g}" for name, value in rule.thresholds.items())


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    for cells in (headers, ["-"] * len(headers), *rows):
        yield "| " + " | ".join(cells) + " |"
    yield ""


def rules_markdown() -> str:
    lines = []
    for topic, own in groupby(all_rules().items(), key=lambda pair: pair[1].topic):
        headers = ["Rule", "Severity", "Repair", "Flags", "Leaves alone", "Thresholds"]
        rows = [
            [f"`{name}`", rule.severity, rule.repair, rule.flags.en, rule.spares, thresholds(rule)]
            for name, rule in own
        ]
        used = [any(column) for column in zip(*rows, strict=True)]
        headers, *rows = (
            [c for c, use in zip(row, used, strict=True) if use] for row in (headers, *rows)
        )
        lines += [f"### {topic}", "", *_table(headers, rows)]
    return "\n".join(lines)


def roles_markdown() -> str:
    lines = []
    for name, role in roles().items():
        rows = [
            [
                f"**`{field}`**" if field in role.needs else f"`{field}`",
                f"{own.kind} → `{own.refers}`" if own.refers else own.kind,
                own.meaning,
            ]
            for field, own in role.fields.items()
        ]
        lines += [f"### `{name}`", "", role.about, "", *_table(["Field", "Kind", "Meaning"], rows)]
    return "\n".join(lines)
