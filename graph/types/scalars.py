"""Strict scalars."""

import datetime as dt
import re
from contextlib import suppress
from decimal import Decimal
from typing import Any

import strawberry
from graphql import FloatValueNode, IntValueNode, StringValueNode, ValueNode
from strawberry.scalars import JSON

from domain.basics.checks import as_date, quoted

_DECIMAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,9})?")
_LONGEST_DECIMAL = 100
# Checked first, since fromisoformat reads "T18.5" as half a second past 18:00.
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:[0-5]\d)", re.ASCII)


def parse_decimal(value: object) -> Decimal:
    text = str(value) if type(value) in (int, Decimal) else value
    if not isinstance(text, str) or len(text) > _LONGEST_DECIMAL or not _DECIMAL.fullmatch(text):
        raise ValueError(f'{quoted(value)} is not a finite decimal number such as "12.5".')
    return Decimal(text)


def _decimal_literal(node: ValueNode, variables: Any = None) -> Decimal:
    # From the query's text, since a float would lose digits.
    return parse_decimal(
        node.value if isinstance(node, IntValueNode | FloatValueNode | StringValueNode) else None
    )


def _parse_date(value: object) -> dt.date:
    if day := as_date(value):
        return day
    raise ValueError(f'{quoted(value)} is not a date such as "2030-01-31".')


def _parse_moment(value: object) -> dt.datetime:
    if isinstance(value, str) and _MOMENT.fullmatch(value.upper()):
        with suppress(ValueError, OverflowError):
            return dt.datetime.fromisoformat(value.upper()).astimezone(dt.UTC)
    raise ValueError(f'{quoted(value)} is not a time with an offset, such as "2030-01-31T18:00:00Z".')


SCALARS: dict[object, Any] = {
    Decimal: strawberry.scalar(
        name="Decimal",
        description="An exact, finite number. It is sent as a string, and accepted as a JSON number too.",
        serialize=lambda value: f"{value:f}",
        parse_value=parse_decimal,
        parse_literal=_decimal_literal,
    ),
    dt.date: strawberry.scalar(
        name="Date",
        description="A day, such as 2030-01-31.",
        serialize=dt.date.isoformat,
        parse_value=_parse_date,
    ),
    dt.datetime: strawberry.scalar(
        name="DateTime",
        description="A moment in RFC 3339 form, with an offset.",
        serialize=dt.datetime.isoformat,
        parse_value=_parse_moment,
    ),
    JSON: strawberry.scalar(
        name="JSON",
        description="Any JSON value.",
        serialize=lambda value: value,
        parse_value=lambda value: value,
    ),
}
