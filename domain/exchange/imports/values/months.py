"""A month, written alone or as any of its days."""

import datetime as dt
import re

from domain.exchange.imports.errors import UnreadableCell
from domain.exchange.imports.values.cells import Cell, shown
from domain.exchange.imports.values.dates import read_date

_AS_DATES = {
    re.compile(r"(\d{4})[-/](\d\d?)"): r"\1-\2-01",
    re.compile(r"(\d\d?)[-/.](\d{4})"): r"\2-\1-01",
    re.compile(r"([A-Za-z]{3,9})\.?[-/ ](\d{4})"): r"1 \1 \2",
}


def read_month(cell: Cell, order: str) -> dt.date:
    """Its first day."""
    text = shown(cell)
    dates = (
        found.expand(date) for spelling, date in _AS_DATES.items() if (found := spelling.fullmatch(text))
    )
    try:
        return read_date(next(dates, cell), order).replace(day=1)
    except UnreadableCell:
        raise UnreadableCell(text, "is not a month like 2026-03") from None
