"""What a submission would do, without doing it."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence, Set
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice

from db.core.session import Session
from db.core.slots import Slots
from db.documents import documents, stock
from db.model.access import Reach
from db.model.codes import Reason
from db.model.sources import Source, SourceLine
from db.search import last_made
from db.setup import tenants
from domain.basics import limits, slicing
from domain.basics.errors import Fault
from domain.batches.sources import load_sources
from domain.batches.submit import picking, preview_token
from domain.batches.submit.covering import Covering
from domain.batches.submit.moved_lines import MovedLine, find_moved
from domain.batches.submit.preview_shortcut import Shortcut, take_shortcut
from domain.batches.submit.preview_token import Previewed
from domain.batches.submit.preview_totals import Adding, Totals
from domain.batches.submit.selection import (
    ChangedLine,
    Choice,
    Picked,
    Selection,
    check_selection,
    choose,
    line_name,
)
from domain.batches.submit.submission import Submission
from domain.conversions import options
from domain.conversions.actions import registry
from domain.conversions.actions.api import StockUse
from domain.conversions.actions.invoice import Shelf
from domain.conversions.usable import converting
from domain.documents.composing.compose import Quantities
from domain.documents.composing.discounts import with_discounts
from domain.exchange.mail.availability import check_send_option
from domain.foundation.access.caller import Caller

_PATH = "selection"
_PAGE_RECORDS = 2_000

# Pricing runs on the API's event loop, so a tenant's previews price one short slice at a time.
_SLICE_LINES = 500
_slots = Slots(each=1)


@dataclass(slots=True)
class Preview(Totals):
    token: str = ""
    changed_lines: list[ChangedLine] = field(default_factory=list)
    moved_lines: list[MovedLine] = field(default_factory=list)
    unavailable_lines: list[Fault] = field(default_factory=list)
    short_of_stock: list[Fault] = field(default_factory=list)
    beyond_stock: list[Fault] = field(default_factory=list)

    def cut_lists(self) -> None:
        for listed in (
            self.changed_lines,
            self.moved_lines,
            self.unavailable_lines,
            self.short_of_stock,
            self.beyond_stock,
            self.rejected_records,
            self.notes,
        ):
            del listed[limits.LISTED_FAULTS :]


async def preview(
    session: Session, caller: Caller, selection: Selection, *, with_notes: bool, can_send: bool
) -> Preview:
    conversion = await converting(session, caller.reach, selection.conversion, _PATH, "conversion")
    definition = conversion.definition
    check_selection(selection, _PATH)
    chosen_options = options.checked(definition, selection.options, _PATH, "options")
    check_send_option(definition, chosen_options, can_send, _PATH, "options")
    clock = await session.one(tenants.clock(caller.tenant_id))
    submission = Submission(caller, conversion, clock, "", chosen_options)
    match = await picking.match_of(session, caller.reach, definition, selection, _PATH)
    snapshot, basis = await preview_token.basis(session, caller.reach, definition, selection, match)
    newest_id = await session.one(documents.newest_id())

    result, checks_stock = Preview(), registry.stock_use(definition) is StockUse.TAKES
    shortcut = await take_shortcut(
        session, submission, selection, match, result, checks_stock=checks_stock, checks_names=with_notes
    )
    matched = len(shortcut.counted)
    adding = Adding(result, conversion.target_kind, consolidate=options.consolidates(chosen_options))
    shelves = _Shelves(session, caller.reach) if checks_stock else None
    covering = Covering(whole_records=match is not None or definition.whole_document)
    async for records in _record_slices(session, submission, selection, shortcut, result):
        ids = [record.head.id for record in records]
        matched += len(set(ids) - shortcut.counted)
        async with _slots.one_for(caller.tenant_id):
            found = await load_sources(session, caller.reach, conversion, ids)
            taken = _take(records, found, shortcut.counted, submission, selection, adding, result)
        if shelves:
            result.short_of_stock += await shelves.shortages(taken)
            result.beyond_stock += covering.misfits(taken, shelves.on_hand)
        result.cut_lists()
    adding.finish()
    if with_notes:
        result.notes[:0] = await _dated_before_last(session, caller.reach, conversion.target_kind, result)
    result.cut_lists()
    latest = max(map(submission.document_date, ["", *clock.company_zones]))
    result.token = preview_token.issue(Previewed(snapshot, newest_id, matched, latest), basis)
    return result


async def _dated_before_last(session: Session, reach: Reach, kind: str, totals: Totals) -> list[Fault]:
    """A note for each company whose numbers would no longer follow the order of their dates."""
    notes = []
    for company, date in sorted(totals.document_dates.items()):
        if last := await session.first(last_made.dated_after(reach, company, kind, date)):
            message = (
                f"{last.number} of {company} is dated {last.date}, "
                f"so a later number would get the earlier date {date}."
            )
            notes.append(Fault(Reason.DATED_BEFORE_LAST, message))
    return notes


async def _record_slices(
    session: Session, submission: Submission, selection: Selection, shortcut: Shortcut, result: Preview
) -> AsyncIterator[Sequence[Picked]]:
    """Oldest first. A record that is already counted is only loaded for a list that it may get into."""
    reach, definition = submission.caller.reach, submission.conversion.definition

    def is_needed(record_id: int) -> bool:
        stock_faults = min(len(result.short_of_stock), len(result.beyond_stock))
        return (
            record_id not in shortcut.counted
            or (record_id in shortcut.unnamed and len(result.notes) < limits.LISTED_FAULTS)
            or (record_id in shortcut.short_of_stock and stock_faults < limits.LISTED_FAULTS)
        )

    def sliced(page: Sequence[Picked]) -> Iterator[Sequence[Picked]]:
        for part in slicing.slices(
            page, [record.head.line_count for record in page], most_lines=_SLICE_LINES
        ):
            if needed := [record for record in part if is_needed(record.head.id)]:
                yield needed

    listed = shortcut.counted & (shortcut.unnamed | shortcut.short_of_stock)
    if selection.all_matching is None:
        latest, done = submission.latest_source, shortcut.counted - listed
        records, result.rejected_records = await picking.screen(
            session, reach, definition, selection, latest, _PATH, lock=False, without=done
        )
        result.moved_lines = await find_moved(session, submission.conversion.field, selection, records)
        for part in sliced(records):
            yield part
        return
    waiting = filter(is_needed, await session.all(documents.oldest_first([*shortcut.others, *listed])))
    while ids := list(islice(waiting, _PAGE_RECORDS)):
        heads = await picking.load_heads(session, reach, definition, ids, lock=False)
        for part in sliced([Picked(heads[i]) for i in ids if i in heads and heads[i].meets_criteria]):
            yield part


def _take(
    records: Sequence[Picked],
    found: dict[int, Source],
    counted: Set[int],
    submission: Submission,
    selection: Selection,
    adding: Adding,
    result: Preview,
) -> list[Choice[SourceLine]]:
    """Adds the records to the totals, and returns the lines that would be converted."""
    action, seen = registry.find(submission.conversion.definition.action_name), dict(selection.seen)
    dates = {company: submission.document_date(company) for company in {r.head.company for r in records}}
    result.document_dates.update(dates)
    every, taken = [], []
    for record in records:
        if (source := found.get(record.head.id)) is None:  # it was deleted just now
            continue
        lines = [line for line in source.lines if record.whole or line.id in record.lines]
        every += (choices := choose(record, lines, seen, result.changed_lines))
        own = [choice for choice in choices if not choice.fault and choice.line.room != 0]
        if source.id in counted:
            adding.note_missing_names(source)
            taken += own
            continue
        quantities: Quantities = {c.line.id: min(c.quantity, c.line.convertible) for c in own}
        if action and action.moves_discounts:
            quantities = with_discounts(source, quantities, quantities)
        if quantities and adding.add(source, quantities, dates[source.company]):
            taken += own
    if selection.all_matching is None:  # a match that has nothing left is simply no match
        result.unavailable_lines += picking.unavailable(every, selection, _PATH)
    return taken


class _Shelves:
    """Each branch's stock, read as the preview comes to need it."""

    def __init__(self, session: Session, reach: Reach) -> None:
        self._session, self._reach = session, reach
        self.on_hand: defaultdict[tuple[str, str], dict[str, Decimal]] = defaultdict(dict)
        self._shelves: dict[tuple[str, str], Shelf] = {}

    async def shortages(self, taken: Sequence[Choice[SourceLine]]) -> list[Fault]:
        by_place: defaultdict[tuple[str, str], list[Choice[SourceLine]]] = defaultdict(list)
        for choice in taken:
            if choice.line.stocked:
                by_place[choice.record.head.company, choice.record.head.branch].append(choice)
        faults = []
        for place, choices in by_place.items():
            on_hand = self.on_hand[place]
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
