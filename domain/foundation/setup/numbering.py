"""How a series turns a count into a number, and which numbers it could still issue."""

import datetime as dt
import re

from db.model.codes import Reason
from db.model.kinds import traits
from db.model.setup import ALL_YEARS, SeriesRow
from domain.basics import checks
from domain.basics.errors import Fault, invalid

BATCHES = ""  # the company and kind of the series that numbers a tenant's batches
LAST_START = 2**31 - 1  # the largest of GraphQL's integers

_PLACEHOLDER = re.compile(r"(\{(?:number|year|yy|month|branch)\})")
_DIGITS = r"(?:\d|\{year\}|\{yy\}|\{month\})*"
_NO_DIVIDER = re.compile(rf"\{{branch\}}{_DIGITS}\{{number\}}|\{{number\}}{_DIGITS}\{{branch\}}")
_FORMS = {"{year}": "[0-9]{4}", "{yy}": "[0-9]{2}", "{month}": "(?:0[1-9]|1[0-2])", "{branch}": ".*"}


def default_series(company: str, kind: str) -> SeriesRow:
    prefix = "CVB" if kind == BATCHES else traits(kind).prefix
    return SeriesRow(company, kind, prefix + "-{number}")


def period(series: SeriesRow, day: dt.date) -> str:
    """Names the count that a day draws from, by the year as its numbers show it."""
    placeholder = _period_placeholder(series)
    return placeholder.format(**_date_parts(series, day)) if placeholder else ALL_YEARS


def year_of(series: SeriesRow, day: dt.date) -> int:
    return day.year - (day.month < series.year_start_month)


def year_named(period: str, *, near: int) -> int:
    """Two digits stand for the nearest year that ends in them."""
    return near + (int(period) - near + 50) % 100 - 50 if len(period) == 2 else int(period)


def first_day(series: SeriesRow, year: int) -> dt.date:
    return dt.date(year, series.year_start_month, 1)


def unknown_next_number(series: SeriesRow | None, day: dt.date) -> Fault | None:
    """Before the move, a year's first numbers may all be taken. Only the admin knows how many."""
    if series is None or not series.yearly_restart or not series.moved_in_year:
        return None
    year = year_of(series, day)
    if year >= series.moved_in_year or period(series, day) in series.starts | series.issued:
        return None
    message = (
        f"The series {series.pattern} of {series.company} was taken over in {series.moved_in_year}, "
        f"so another system may have issued its numbers of {year}. "
        f"Have an admin set the next number of {year}, or use a later date."
    )
    return Fault(Reason.NEXT_NUMBER_UNKNOWN, message)


def next_serial(series: SeriesRow, period: str) -> int:
    return int(series.starts.get(period, series.first_number) + series.issued.get(period, 0))


def numbers(series: SeriesRow, serials: range, day: dt.date, branch: str | None) -> list[str]:
    parts = _date_parts(series, day) | {"branch": branch or ""}
    return [series.pattern.format(number=str(n).zfill(series.width), **parts) for n in serials]


def _date_parts(series: SeriesRow, day: dt.date) -> dict[str, str]:
    year = str(year_of(series, day))
    return {"year": year, "yy": year[-2:], "month": f"{day.month:02}"}


def _period_placeholder(series: SeriesRow) -> str | None:
    if not series.yearly_restart:
        return None
    return "{year}" if "{year}" in series.pattern else "{yy}"


def as_regex(series: SeriesRow) -> str:
    """Matches every number of the series' form, in Python and in PostgreSQL. See `groups`."""
    forms = _FORMS | {"{number}": f"[0-9]{{{series.width}}}|[1-9][0-9]{{{series.width},}}"}
    forms |= {placeholder: f"({forms[placeholder]})" for placeholder in _captured(series)}
    pieces = (forms.get(piece) or re.escape(piece) for piece in _PLACEHOLDER.split(series.pattern))
    return f"^{''.join(pieces)}$"


def groups(series: SeriesRow) -> tuple[int, int | None]:
    """The group of `as_regex` that holds the serial, and the one that holds the period, if any does."""
    captured, yearly = _captured(series), _period_placeholder(series)
    return captured.index("{number}") + 1, captured.index(yearly) + 1 if yearly else None


def _captured(series: SeriesRow) -> list[str]:
    wanted = "{number}", _period_placeholder(series)
    return [placeholder for placeholder in _PLACEHOLDER.findall(series.pattern) if placeholder in wanted]


def could_issue(series: SeriesRow, number: str) -> bool:
    found = re.match(as_regex(series), number)
    if found is None:
        return False
    serial, year = groups(series)
    return int(found[serial]) >= next_serial(series, found[year] if year else ALL_YEARS)


def check_series(series: SeriesRow) -> None:
    pattern, path = series.pattern, ("input", "pattern")
    checks.code(pattern, *path, longest=60)
    checks.between(series.width, 1, 18, "input", "width")
    checks.between(series.first_number, 1, LAST_START, "input", "firstNumber")
    checks.between(series.year_start_month, 1, 12, "input", "yearStartMonth")
    placeholders = _PLACEHOLDER.findall(pattern)
    repeats = len(placeholders) != len(set(placeholders))
    if "{number}" not in placeholders or repeats or re.search("[{}]", _PLACEHOLDER.sub("", pattern)):
        raise invalid(
            "pattern needs {number}, may have {year}, {yy}, {month} and {branch}, each once, "
            "and no other braces.",
            *path,
        )
    if _NO_DIVIDER.search(pattern):
        raise invalid(
            "pattern needs a letter or sign between {branch} and {number}, to keep them apart.", *path
        )
    if series.yearly_restart and _period_placeholder(series) not in placeholders:
        raise invalid("A series that restarts yearly needs {year} or {yy} in its pattern.", *path)
