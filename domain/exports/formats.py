"""Rows as CSV and records as JSON Lines."""

import csv
import datetime as dt
import io
import re
from collections.abc import Iterable
from decimal import Decimal

import orjson

# Spreadsheets skip leading blanks, and some take the full-width signs for the plain ones.
_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@\uff0d\uff1d\uff0b\uff20]")


def cells(values: Iterable[object]) -> list[object]:
    """The values for a CSV row. An apostrophe keeps text from being run as a formula."""
    return [_cell(value) for value in values]


def _cell(value: object) -> object:
    if isinstance(value, str):
        return "'" + value if _FORMULA.match(value) else value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Decimal):
        return _digits(value)
    return value.isoformat() if isinstance(value, dt.date) else value


def _digits(number: Decimal) -> str:
    return f"{number:f}"


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def json_lines(records: Iterable[object]) -> bytes:
    return b"".join(orjson.dumps(record, _digits, orjson.OPT_APPEND_NEWLINE) for record in records)
