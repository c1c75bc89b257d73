"""Dates as people and spreadsheets write them."""

import datetime as dt
import re
from functools import lru_cache

from domain.basics.days import local_day
from domain.exchange.imports.errors import UnreadableCell
from domain.exchange.imports.values.cells import Cell, shown

# The standard library's month names follow the locale.
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_TIME = (
    r"(?:(?:T|,? {1,3})(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?"
    r" ?(?P<half>[ap]m)? ?(?P<utc>Z|UTC|GMT)?(?P<offset>[-+]\d\d(?::?\d\d)?)?)?"
)
_SPELLINGS = [
    re.compile(spelling + _TIME, re.IGNORECASE)
    for spelling in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        # 26-03-14 is left out: its year could be at either end.
        rf"(?!\d\d-\d\d?-\d\d(?!\d))(?P<former>\d\d?)[-/.] ?(?P<latter>\d\d?)[-/.] ?{_YEAR}",
        rf"{_WEEKDAY}{_DAY}[-/ ]?{_MONTH},?[-/ ]?{_YEAR}",
        rf"{_WEEKDAY}{_MONTH}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}",
        r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
    )
]
_SERIAL = re.compile(r"[3-6]\d{4}(?:[.,]\d{1,15})?")  # a spreadsheet's count of days, 1982 to 2091
_SERIAL_ZERO = dt.datetime.fromisoformat("1899-12-30")


def read_date(cell: Cell, order: str) -> dt.date:
    """The day as written, whatever time and zone follow it."""
    return _as_written(cell, order).date()


def read_local_date(cell: Cell, order: str, zone: str) -> dt.date:
    """The day in that zone, if the cell says which zone its own time is in."""
    moment = _as_written(cell, order)
    can_move = moment.tzinfo and dt.MINYEAR < moment.year < dt.MAXYEAR
    return local_day(moment, zone) if can_move else moment.date()


def read_moment(cell: Cell, order: str) -> dt.datetime:
    """A date and time, in UTC unless the cell gives an offset."""
    moment = _as_written(cell, order)
    return moment if moment.tzinfo else moment.replace(tzinfo=dt.UTC)


@lru_cache(maxsize=4096)
def _as_written(cell: Cell, order: str) -> dt.datetime:
    text = shown(cell)
    for spelling in _SPELLINGS:
        if match := spelling.fullmatch(text):
            parts = match.groupdict("")
            try:
                return _moment(parts, order)
            except ValueError:
                read_as = f" in {order} order" if "former" in parts else ""
                raise UnreadableCell(text, f"is not a date that exists{read_as}") from None
    if _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + dt.timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    raise UnreadableCell(text, "is not a date like 2026-03-31")


def _moment(parts: dict[str, str], order: str) -> dt.datetime:
    if "former" not in parts:
        day, month = parts["day"], parts["month"]
    elif order == "dmy":
        day, month = parts["former"], parts["latter"]
    else:
        day, month = parts["latter"], parts["former"]
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900  # as POSIX has it
    hour = int(parts["hour"] or 0)
    if parts["half"] and hour <= 12:
        hour = hour % 12 + (12 if parts["half"].lower() == "pm" else 0)
    offset = parts["offset"] or (parts["utc"] and "Z")
    return dt.datetime(
        year,
        _MONTHS.get(month.lower()) or int(month),
        int(day),
        hour,
        int(parts["minute"] or 0),
        int(parts["second"] or 0),
        int(parts["fraction"][:6].ljust(6, "0")),
        dt.time.fromisoformat("00:00" + offset).tzinfo if offset else None,
    )
