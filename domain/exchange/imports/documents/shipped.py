"""An order may be shipped across several reports, so the rows of each are kept with its last export."""

import datetime as dt
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from db.model.codes import TaxCategory
from db.model.fields import Json
from db.model.imports import ExportedVersion
from domain.basics.wording import listed, plain
from domain.documents.saving.inputs import DocumentInput
from domain.exchange.imports.entries import Entry

Row = dict[str, Any]

_PARSERS: dict[str, Any] = {"Decimal": Decimal, "date": dt.date.fromisoformat, "TaxCategory": TaxCategory}


def add_earlier(entry: Entry[DocumentInput], last: ExportedVersion | None) -> None:
    """Makes it the order of all the shipments that are known."""
    if not (entry.value and entry.read_with and last and last.shipments):
        return
    whole = entry.read_with([{name: _parsed(x) for name, x in row.items()} for row in last.shipments["rows"]])
    if whole.value:
        whole.value.number = entry.value.number  # which may be from before the file's prefix
    entry.value, entry.problems, entry.export = whole.value, whole.problems, whole.export
    entry.head, entry.lines, entry.rows = whole.head, whole.lines, whole.rows


def as_stored(rows: Sequence[Row], figures: str | None) -> Json:
    """`figures` are the order's, if its lines come from its shipments."""
    return {"rows": [{name: _spelt(x) for name, x in row.items()} for row in rows], "figures": figures}


def gave_the_lines(last: ExportedVersion | None) -> bool:
    """Otherwise they are those of a report of whole orders, or of something that kept no note."""
    return bool(last and last.figures and last.shipments and last.shipments["figures"] == last.figures)


def doubt(shipped: Mapping[str, Decimal], ordered: Mapping[str, Decimal], *, is_whole: bool) -> str | None:
    """For an order whose lines did not come from its shipments. Both have the units by item."""
    if is_whole and all(units <= ordered.get(item, 0) for item, units in shipped.items()):
        return None
    goods = listed([f"{plain(units)} of {item}" for item, units in shipped.items()])
    why = "which is more than it has" if is_whole else "and nothing tells whether its lines include them"
    return f"Its reports list shipments of {goods}, {why}. Its lines stay, so add any that it lacks."


def _spelt(value: object) -> object:
    return [name, str(value)] if (name := type(value).__name__) in _PARSERS else value


def _parsed(value: object) -> object:
    return _PARSERS[value[0]](value[1]) if isinstance(value, list) else value
