"""Counting the documents of a set: by place, currency, value or by rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from sqlalchemy import (
    Text,
    and_,
    cast,
    func,
    literal,
    select,
    true,
)

from db import tables
from db.core.statement import Statement
from db.documents import conditions
from db.model.conditions import Condition, Period
from db.search.finding import Found

_document = tables.documents.c


@dataclass(slots=True)
class PlaceCount:
    company: str
    branch: str
    records: int
    older_records: int


def count_by_place(found: Found, older_up_to: int) -> Statement[PlaceCount]:
    place = (_document.company, _document.branch)
    query = (
        found.select(*place, func.count(), func.count().filter(_document.id <= older_up_to))
        .group_by(*place)
        .order_by(*place)
    )
    return found.compile(query).returning(PlaceCount)


def count_not_due(found: Found, due: Sequence[Period]) -> Statement[int]:
    return found.compile(found.select(func.count().filter(~conditions.is_due(due)))).returning(int)


@dataclass(slots=True)
class SavedTotal:
    currency: str
    records: int
    net: Decimal


def total_by_currency(found: Found) -> Statement[SavedTotal]:
    currency = _document.currency
    query = (
        found.select(currency, func.count(), func.sum(_document.net)).group_by(currency).order_by(currency)
    )
    return found.compile(query).returning(SavedTotal)


@dataclass(slots=True)
class ValueCount:
    value: str
    label: str | None
    records: int


def count_by_value(found: Found, field: str, search: str | None, limit: int) -> Statement[ValueCount]:
    """The values in `field`, most frequent first."""
    label = conditions.shown_account_name if field == "account" else literal("")
    pairs = found.select(
        cast(conditions.known_column(field), Text).label("value"), label.label("label")
    ).subquery()
    query = (
        select(pairs.c.value, func.nullif(func.max(pairs.c.label), ""), func.count())
        .where(pairs.c.value.is_not(None), conditions.mentions(search, *pairs.c) if search else true())
        .group_by(pairs.c.value)
        .order_by(func.count().desc(), pairs.c.value)
        .limit(limit)
    )
    return found.compile(query).returning(ValueCount)


def count_by_rule(found: Found, rules: Sequence[Condition]) -> Statement[Sequence[int]]:
    counts = (func.count().filter(conditions.holds(rule)) for rule in rules)
    return found.compile(found.select(*counts))


def count_admitted(
    found: Found, rules: Sequence[Condition], lenient: Sequence[Condition]
) -> Statement[Sequence[int]]:
    """How many pass all the rules. Then for each: how many pass it, and how many of those lack its field."""
    tests = [(conditions.holds_leniently if rule in lenient else conditions.holds)(rule) for rule in rules]
    counts = [func.count().filter(and_(true(), *tests))]
    for rule, test in zip(rules, tests, strict=True):
        is_empty = conditions.known_column(rule.field).is_(None)
        counts += [func.count().filter(test), func.count().filter(test, is_empty)]
    return found.compile(found.select(*counts))
