"""Picked lines that no longer have available what the user saw when they chose a quantity.

Enough may be left, so that a preview's totals stay the same. But whoever took the rest may have done this
very job.
"""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from db.core.session import Session
from db.documents import sources
from db.model.codes import Reason
from db.model.sources import OpenLine
from domain.basics import limits
from domain.basics.errors import Fault, Refusal
from domain.basics.wording import plain
from domain.batches.submit.selection import Picked, Selection, line_name


class MovedLine(NamedTuple):
    document_id: int
    line_id: int
    available: Decimal
    message: str


async def find_moved(
    session: Session, pool_field: str, selection: Selection, records: Sequence[Picked]
) -> list[MovedLine]:
    """Leaves out lines with nothing left, which are unavailable."""
    expected = {line_id: seen for line_id, seen in selection.expected_available or () if seen is not None}
    numbers = {i: record.head.number for record in records for i in record.lines if i in expected}
    if not numbers:
        return []
    return [
        MovedLine(
            line.document_id,
            line.id,
            line.available,
            f"{line_name(numbers[line.id], line.number, line.item)} had {plain(expected[line.id])} "
            f"available, and now has {plain(line.available)}.",
        )
        for line in await session.all(sources.lines(OpenLine, pool_field, [], list(numbers)))
        if line.available not in (0, expected[line.id])
    ]


def refuse_moved(moved: Sequence[MovedLine], *path: str) -> None:
    if faults := [
        Fault(
            Reason.SELECTION_CHANGED,
            line.message,
            (*path, "expectedAvailable"),
            line.document_id,
            line.line_id,
        )
        for line in moved[: limits.LISTED_FAULTS]
    ]:
        raise Refusal(*faults)
