"""How a series turns a count into a number, and which numbers it could still issue."""

import re

from db.model.kinds import traits
from db.model.setup import ALL_YEARS, SeriesRow
from domain import checks
from domain.errors import invalid

BATCHES = ""  # the company and kind of the series that numbers a tenant's batches

_PLACEHOLDER = re.compile(r"(\{number\}|\{year\}|\{branch\})")
_NO_DIVIDER = re.compile(r"\{branch\}(\d|\{year\})*\{number\}|\{number\}(\d|\{year\})*\{branch\}")


def default_series(company: str, kind: str) -> SeriesRow:
    prefix = "CVB" if kind == BATCHES else traits(kind).prefix
    return SeriesRow(company, kind, prefix + "-{number}", 6, 1, False, 0, {})


def period(series: SeriesRow, year: int | str) -> str:
    return str(year) if series.yearly_restart else ALL_YEARS


def next_serial(series: SeriesRow, year: int | str) -> int:
    return series.first_number + int(series.issued.get(period(series, year), 0))


def numbers(series: SeriesRow, serials: range, year: int, branch: str | None) -> list[str]:
    return [
        series.pattern.format(number=str(n).zfill(series.width), year=year, branch=branch or "")
        for n in serials
    ]


def as_regex(series: SeriesRow, *, year: str = "[0-9]{4}") -> str:
    """Matches every number of the series' form, in Python and in PostgreSQL. Its one group is the serial."""
    parts = {
        "{number}": f"([0-9]{{{series.width}}}|[1-9][0-9]{{{series.width},}})",
        "{year}": year,
        "{branch}": ".*",
    }
    pieces = (parts.get(piece) or re.escape(piece) for piece in _PLACEHOLDER.split(series.pattern))
    return f"^{''.join(pieces)}$"


def could_issue(series: SeriesRow, number: str) -> bool:
    found = re.match(as_regex(series), number)
    if found is None:
        return False
    years = (
        year
        for year in series.issued
        if series.yearly_restart and re.match(as_regex(series, year=year), number)
    )
    return int(found[1]) >= next_serial(series, next(years, "unused"))


def check_series(series: SeriesRow) -> None:
    pattern, path = series.pattern, ("input", "pattern")
    checks.code(pattern, *path, longest=60)
    checks.between(series.width, 1, 18, "input", "width")
    checks.between(series.first_number, 1, 2**31 - 1, "input", "firstNumber")
    placeholders = _PLACEHOLDER.findall(pattern)
    repeats = len(placeholders) != len(set(placeholders))
    if "{number}" not in placeholders or repeats or re.search("[{}]", _PLACEHOLDER.sub("", pattern)):
        raise invalid(
            "pattern needs {number}, may have {year} and {branch}, each once, and no other braces.", *path
        )
    if _NO_DIVIDER.search(pattern):
        raise invalid(
            "pattern needs a letter or sign between {branch} and {number}, to keep them apart.", *path
        )
    if series.yearly_restart and "{year}" not in placeholders:
        raise invalid("A series that restarts yearly needs {year} in its pattern.", *path)
