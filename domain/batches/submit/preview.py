"""What a submission would do, without doing it."""

import datetime as dt
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby

from db.core.session import Session
from db.core.slots import Slots
from db.documents import finding, previews, sources, stock
from db.model.access import Reach
from db.model.codes import Reason
from db.model.conditions import Match
from db.model.conversions import ConversionRow
from db.model.documents import EXACT
from db.model.sources import Source, SourceLine
from db.setup import tenants
from domain import limits, slicing
from domain.access.caller import Caller
from domain.batches.submit import picking, preview_token
from domain.batches.submit.drafts import Submission
from domain.batches.submit.selection import ChangedLine, Choice, Picked, Selection, check_selection, line_name
from domain.conversions import options
from domain.conversions.actions import registry
from domain.conversions.actions.api import StockUse
from domain.conversions.actions.invoice import Shelf
from domain.conversions.usable import converting
from domain.documents.compose import compose
from domain.errors import Fault

_PATH = "selection"

# Pricing runs on the API's event loop, so a tenant's previews price one short slice at a time.
_SLICE_LINES = 500
_slots = Slots(each=1)


@dataclass(slots=True)
class Preview:
    token: str
    records: int = 0
    lines: int = 0
    quantity: Decimal = Decimal(0)
    value: dict[str, Decimal] = field(default_factory=dict)  # net, by currency
    document_dates: set[dt.date] = field(default_factory=set)
    changed_lines: list[ChangedLine] = field(default_factory=list)
    unavailable_lines: list[Fault] = field(default_factory=list)
    short_of_stock: list[Fault] = field(default_factory=list)
    rejected_records: list[Fault] = field(default_factory=list)


async def preview(session: Session, caller: Caller, selection: Selection) -> Preview:
    conversion = await converting(session, caller.reach, selection.conversion, _PATH, "conversion")
    definition = conversion.definition
    check_selection(selection, _PATH)
    chosen_options = options.checked(definition, selection.options, _PATH, "options")
    submission = Submission(
        caller, conversion, await session.one(tenants.clock(caller.tenant_id)), "", chosen_options
    )
    shelves = _Shelves(session, caller.reach) if registry.stock_use(definition) is StockUse.TAKES else None

    match = await picking.match_of(session, caller.reach, definition, selection, _PATH)
    snapshot = await session.one(previews.snapshot())
    result = Preview(preview_token.issue(snapshot, caller.reach, definition, selection, match))
    seen = dict(selection.seen)
    async for records in _record_slices(session, caller.reach, definition, selection, match, result):
        async with _slots.one_for(caller.tenant_id):
            chosen = await picking.choose_lines(session, SourceLine, conversion.field, records, seen=seen)
        taken = [choice for choice in chosen.choices if not choice.fault]
        ids = [record.head.id for record in records]
        reading = sources.heads(Source, caller.reach, definition.source_kind, (), ids, lock=False)
        _add_totals(result, submission, taken, {source.id: source for source in await session.all(reading)})
        result.document_dates |= set(map(submission.document_date, {r.head.company for r in records}))
        result.changed_lines += chosen.changed
        if selection.all_matching is None:  # a match that has nothing left is simply no match
            result.unavailable_lines += picking.unavailable(chosen.choices, selection, _PATH)
        result.short_of_stock += await shelves.shortages(taken) if shelves else []
        for listed in (
            result.changed_lines,
            result.unavailable_lines,
            result.short_of_stock,
            result.rejected_records,
        ):
            del listed[limits.LISTED_FAULTS :]
    return result


async def _record_slices(
    session: Session,
    reach: Reach,
    definition: ConversionRow,
    selection: Selection,
    match: Match | None,
    result: Preview,
) -> AsyncIterator[Sequence[Picked]]:
    if match is None:
        records, rejected = await picking.screen(session, reach, definition, selection, _PATH, lock=False)
        result.rejected_records = rejected[: limits.LISTED_FAULTS]
        for part in slicing.slices(
            records, [record.most_lines for record in records], most_lines=_SLICE_LINES
        ):
            yield part
        return
    found = finding.sources_of(reach, definition, match)
    async for heads in finding.source_heads(found).in_pages(session, 2_000):
        for part in slicing.slices(
            [Picked(head) for head in heads], [head.line_count for head in heads], most_lines=_SLICE_LINES
        ):
            yield part


def _add_totals(
    result: Preview, submission: Submission, taken: Sequence[Choice[SourceLine]], found: dict[int, Source]
) -> None:
    for document_id, choices in groupby(taken, lambda choice: choice.line.document_id):
        if source := found.get(document_id):  # unless it was deleted just now
            lines = [(choice.line, choice.quantity) for choice in choices]
            date = submission.document_date(source.company)
            document = compose(submission.conversion.target_kind, date, lines, found)
            result.records += 1
            result.lines += len(lines)
            result.quantity += sum(quantity for _, quantity in lines)
            result.value[source.currency] = EXACT.add(result.value.get(source.currency, 0), document.net)


class _Shelves:
    """Each branch's stock, read as the preview comes to need it."""

    def __init__(self, session: Session, reach: Reach) -> None:
        self._session, self._reach = session, reach
        self._on_hand: defaultdict[tuple[str, str], dict[str, Decimal]] = defaultdict(dict)
        self._shelves: dict[tuple[str, str], Shelf] = {}

    async def shortages(self, taken: Sequence[Choice[SourceLine]]) -> list[Fault]:
        by_place: defaultdict[tuple[str, str], list[Choice[SourceLine]]] = defaultdict(list)
        for choice in taken:
            if choice.line.stocked:
                by_place[choice.record.head.company, choice.record.head.branch].append(choice)
        faults = []
        for place, choices in by_place.items():
            on_hand = self._on_hand[place]
            if unread := {choice.line.item for choice in choices} - on_hand.keys():
                levels = await self._session.all(stock.levels(self._reach, *place, list(unread)))
                on_hand.update((level.item, level.on_hand) for level in levels)
            shelf = self._shelves.setdefault(place, Shelf(on_hand))
            for choice in choices:
                line, head = choice.line, choice.record.head
                if (given := shelf.take(line.item, choice.quantity)) < choice.quantity:
                    why = shelf.explain_shortage(line.item, choice.quantity, given, head.branch)
                    message = f"{line_name(head.number, line.number, line.item)}: {why}"
                    faults.append(Fault(Reason.NO_STOCK, message, (), head.id, line.id))
        return faults
