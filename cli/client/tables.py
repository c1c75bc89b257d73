"""Figures in columns."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from cli.client.exits import Json
from cli.client.terminal import say

TAX_BY_RATE = "taxByRate { category name country percent isEffective collectedBy netAmount taxAmount }"


def say_table(rows: Sequence[Sequence[str]]) -> None:
    """Each row is a label and its figures."""
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, *figures in rows:
        say("  ".join(["", label.ljust(first), *map(str.rjust, figures, others)]).rstrip())


def amounts(figures: Json, *names: str) -> list[str]:
    return [f"{Decimal(figures[f'{name}Amount']):,f}" for name in names]


def tax_rows(taxes: Sequence[Json]) -> Iterator[Sequence[str]]:
    """By country, for the columns Net, Tax and Total."""
    for tax in sorted(taxes, key=lambda tax: (tax["country"] is None, tax["country"] or "")):
        yield _tax_label(tax), *amounts(tax, "net", "tax"), ""


def _tax_label(tax: Json) -> str:
    if tax["isEffective"]:
        rate = f"{tax['name'] or 'Taxes'} without a rate"
    else:
        rate = f"{tax['name'] or tax['category']} {tax['percent']}%"
    collector = tax["collectedBy"] and f"(collected by {tax['collectedBy']})"
    return " ".join(filter(None, (tax["country"], rate, collector)))
