"""When a shop's rows were shipped. A report of shipments lists only those of its own days."""

import datetime as dt
from collections.abc import Mapping, Sequence

from domain.exchange.imports.reading.assembler import Assembler, Values

Lines = dict[int, Values]  # by row


def date_rows(lines: Lines, days: Mapping[int, dt.date]) -> None:
    for row in lines.keys() & days.keys():
        lines[row]["delivery_date"] = days[row]


def joined(reader: Assembler, earlier: Sequence[Values], lines: Lines) -> Lines:
    """Each shipped row once. Earlier reports' keep their places, under row numbers below zero."""
    unmatched, found = _without_repeats(lines), {}
    unread = reader.chosen - {*reader.line.constants, *(each.argument for each in reader.line.sources)}
    for position, known in enumerate(earlier, 1):
        row = next((row for row, line in unmatched.items() if _is_same(known, line)), -position)
        found[row] = unmatched.pop(row) if row > 0 else {k: v for k, v in known.items() if k not in unread}
    return found | unmatched


def _without_repeats(lines: Lines) -> Lines:
    """Overlapping reports may have been pasted into one file, which only the rows' own ids can show."""
    first: dict[object, int] = {}
    for row, line in lines.items():
        first.setdefault((_key(line), line.get("shipment_item") or row), row)
    return {row: lines[row] for row in first.values()}


def _key(line: Values) -> tuple[object, object]:
    return line.get("shipment") or line.get("delivery_date"), line.get("item") or line.get("description")


def _is_same(one: Values, other: Values) -> bool:
    ids = {line["shipment_item"] for line in (one, other) if line.get("shipment_item")}
    return _key(one) == _key(other) and len(ids) < 2


def settle_days(head: Values, lines: Lines, *, ships_by_row: bool) -> None:
    """The head has the last day, once all is shipped. Lines keep theirs only where they differ."""
    days = {line.get("delivery_date") for line in lines.values()}
    if ships_by_row and any(days) and None in days:
        head.pop("delivery_date", None)
        return
    if known := [*filter(None, (head.get("delivery_date"), *days))]:
        head["delivery_date"] = max(known)
    if None in days or len(days) == 1:
        for line in lines.values():
            line.pop("delivery_date", None)
