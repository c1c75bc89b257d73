"""The rules for what a selection takes. Submitting, staging and previewing all follow them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Generic, NamedTuple, TypeVar

from db.model.codes import Reason
from db.model.conditions import DocumentFilter
from db.model.conversions import ConversionRow
from db.model.documents import ZERO
from db.model.fields import Json
from db.model.sources import OpenLine, SourceHead, SourceLine
from domain.basics import checks, limits
from domain.basics.errors import Fault, Path, invalid
from domain.basics.wording import plain
from domain.batches.confirming.inputs import CONFIRMATIONS, Confirmation
from domain.conversions import options
from domain.conversions.actions.invoice import CONSOLIDATE

Line = TypeVar("Line", bound=OpenLine | SourceLine)


class LinePick(NamedTuple):
    line_id: int
    quantity: Decimal | None = None  # None: all that is available


@dataclass(frozen=True, slots=True)
class Selection:
    conversion: str
    document_ids: Sequence[int] = ()
    lines: Sequence[LinePick] = ()
    all_matching: DocumentFilter | None = None
    excluded_ids: Sequence[int] = ()
    options: Any = None
    seen: Sequence[LinePick] = ()
    preview_token: str | None = None
    expected_available: Sequence[LinePick] | None = None
    confirmations: Sequence[Confirmation] | None = None


@dataclass(slots=True)
class Picked:
    """What is picked of one record."""

    head: SourceHead
    whole: bool = True
    lines: Mapping[int, Decimal | None] = field(default_factory=dict)
    items: dict[int, str] = field(default_factory=dict)  # of the picked lines, as they were then

    @property
    def most_lines(self) -> int:
        return self.head.line_count if self.whole else len(self.lines)


class ChangedLine(NamedTuple):
    line_id: int
    asked: Decimal
    taken: Decimal


@dataclass(slots=True)
class Choice(Generic[Line]):
    """A line that is taken, or with a `fault` one that is unavailable."""

    record: Picked
    line: Line
    quantity: Decimal
    fault: Fault | None = None


def check_selection(selection: Selection, *path: str) -> None:
    if selection.confirmations:
        _check_confirmed(selection, selection.confirmations, *path)
        return
    is_hand_picked = bool(selection.document_ids or selection.lines)
    if is_hand_picked == (selection.all_matching is not None):
        raise invalid("Pick at least one record or line, or give allMatching, but not both.", *path)
    if is_hand_picked and selection.excluded_ids:
        raise invalid("excludeDocumentIds only goes with allMatching.", *path, "excludeDocumentIds")
    picks = len(selection.document_ids) + len(selection.lines)
    limits.at_most(limits.PICKS, picks, "picked records and lines in one call", *path)
    limits.at_most(limits.PICKS, selection.excluded_ids, "excluded records", *path, "excludeDocumentIds")
    limits.at_most(limits.PICKS, selection.seen, "seen lines", *path, "seen")
    expected = selection.expected_available or ()
    limits.at_most(limits.PICKS, expected, "expected quantities", *path, "expectedAvailable")
    for name, picked in (
        ("lines", selection.lines),
        ("seen", selection.seen),
        ("expectedAvailable", expected),
    ):
        _check_line_picks(picked, (*path, name))
    picked_ids = {pick.line_id for pick in selection.lines}
    for position, (line_id, quantity) in enumerate(expected):
        if quantity is None or line_id not in picked_ids:
            message = "An expected quantity needs a number, and a line that is picked by itself."
            raise invalid(message, *path, "expectedAvailable", position)


def _check_confirmed(selection: Selection, confirmations: Sequence[Confirmation], *path: str) -> None:
    picks = selection.document_ids, selection.lines, selection.excluded_ids, selection.seen
    if any(picks) or selection.expected_available or selection.all_matching is not None:
        raise invalid("Confirmations name their own sources, so they go with no picks or filter.", *path)
    limits.at_most(limits.PICKS, confirmations, "confirmations in one call", *path, CONFIRMATIONS)
    lines = sum(len(each.lines or ()) for each in confirmations)
    limits.at_most(limits.PICKS, lines, "confirmed lines in one call", *path, CONFIRMATIONS)


def checked_options(definition: ConversionRow, selection: Selection, *path: str) -> Json:
    chosen = options.checked(definition, selection.options, *path, "options")
    if selection.confirmations and options.consolidates(chosen):
        key = CONSOLIDATE.key
        if options.consolidates(selection.options or {}):
            message = "Each confirmation makes a document of its own, so they cannot be consolidated."
            raise invalid(message, *path, "options", key)
        chosen[key] = False  # it was only the definition's default
    return chosen


def _check_line_picks(picks: Sequence[LinePick], path: Path) -> None:
    so_far = set()
    for position, (line_id, quantity) in enumerate(picks):
        if line_id in so_far:
            raise invalid(
                f"Line {line_id} is given twice. Give it once, with its total.", *path, position, "lineId"
            )
        so_far.add(line_id)
        if quantity is not None:
            checks.amount(quantity, *path, position, "quantity")


def choose(
    record: Picked, lines: Sequence[Line], seen: Mapping[int, Decimal | None], changed: list[ChangedLine]
) -> list[Choice[Line]]:
    """What to take of the record's `lines`. Adds to `changed` those taken for an unexpected quantity."""
    choices = []
    has_nothing = record.whole and not any(line.available for line in lines)
    for line in lines:
        is_picked = line.id in record.lines
        asked = record.lines[line.id] if is_picked else None
        if (is_picked or has_nothing) and (fault := _unavailable(record.head, line, asked)):
            choices.append(Choice(record, line, ZERO, fault))
            continue
        taken = line.available if asked is None else min(asked, line.available)
        expected = seen.get(line.id) if asked is None else asked
        if expected is not None and expected != taken:
            changed.append(ChangedLine(line.id, expected, taken))
        if taken:
            choices.append(Choice(record, line, taken))
    return choices


def _unavailable(head: SourceHead, line: OpenLine | SourceLine, asked: Decimal | None) -> Fault | None:
    if asked is not None and asked <= 0:
        code, why = Reason.INVALID_QUANTITY, f"was asked for at {plain(asked)}. Ask for more than zero."
    elif line.pending <= 0:
        code, why = (
            Reason.NOTHING_PENDING,
            f"has nothing pending: all {plain(line.quantity)} is converted or dropped.",
        )
    elif not line.available:
        code = Reason.HELD_BY_ANOTHER_BATCH
        why = f"has {plain(line.pending)} pending, all held by another batch. Wait for it, or cancel it."
    else:
        return None
    return Fault(code, f"{line_name(head.number, line.number, line.item)} {why}", (), head.id, line.id)


def line_name(document_number: str, line_number: int, item: str) -> str:
    """A line that was gone before it could be staged has no number."""
    return f"{document_number} line {line_number} ({item})" if line_number else document_number


def changed_message(number: str) -> str:
    return (
        f"{number} is left out, since it has arrived, changed or been taken by another batch "
        "after the preview. Preview it again."
    )
