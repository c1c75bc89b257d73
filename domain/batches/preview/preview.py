"""Taking a selection as a submission would, and handing it to a dry run of each batch."""

import asyncio
from collections.abc import AsyncGenerator, Iterator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from functools import partial

from db.core.session import Session
from db.core.slots import Slots
from db.documents import documents
from db.documents.sources import BranchRecords, in_running_order
from db.model.access import Reach
from db.model.codes import Reason
from db.model.conditions import Match
from db.model.confirmations import ConfirmationRow
from db.model.fields import copier
from db.model.sources import Source, SourceHead
from db.search import finding, tallies
from db.setup import tenants
from domain.basics import limits, slicing
from domain.basics.errors import Fault
from domain.batches.preview.confirmed import run_confirmed
from domain.batches.preview.dry_run import DryRun
from domain.batches.preview.findings import Preview
from domain.batches.sources import load_sources
from domain.batches.submit import later_deliveries, picking, preview_token
from domain.batches.submit.assessing import assess
from domain.batches.submit.moved_lines import find_moved
from domain.batches.submit.preview_token import Previewed
from domain.batches.submit.selection import Picked, Selection, check_selection, checked_options, choose
from domain.batches.submit.submission import Submission
from domain.conversions import options
from domain.conversions.usable import converting
from domain.exchange.mail.availability import check_send_option
from domain.foundation.access.caller import Caller

_PATH = "selection"

# Rows are read on the API's event loop, so a tenant's previews load one short slice at a time.
_SLICE_LINES = 500
_loading = Slots(each=1)

_head_of = copier(SourceHead, SourceHead)


async def preview(
    session: Session, caller: Caller, selection: Selection, *, can_send: bool, result: Preview | None = None
) -> Preview:
    """A caller may give the `result` to fill, to keep more than sums."""
    submission, match = await _accept(session, caller, selection)
    reach, conversion, result = caller.reach, submission.conversion, result or Preview()
    definition = conversion.definition
    check_send_option(definition, submission.options, can_send, _PATH, "options")
    snapshot, basis = await preview_token.basis(session, reach, definition, selection, match)
    newest_id = await session.one(documents.newest_id())

    records: list[Picked] = []
    ids: list[int] = []
    if selection.confirmations:
        assessed = await assess(session, submission, selection.confirmations, _PATH, lock=False)
        await run_confirmed(session, submission, assessed, partial(_slices, session, submission), result)
    elif match is None:
        records, result.rejected_records = await picking.screen(
            session, reach, definition, selection, submission.latest_source, _PATH, lock=False
        )
        result.moved_lines = await find_moved(session, conversion.field, selection, records)
        ids = [record.head.id for record in records]
    else:
        dated = submission.leaving_later_sources(match)
        ids = await session.one(finding.ids(finding.sources_of(reach, definition, dated)))
        result.left_for_later = await later_deliveries.count_left(session, reach, definition, dated)
    reserving = _Reserving(selection, records, result)
    by_account = options.consolidates(submission.options)
    whole_records = match is not None or definition.whole_document
    invoices: dict[int, Source] = {}
    for batch in await session.all(in_running_order(ids, by_account=by_account)):
        run = DryRun(
            session, submission, batch.company, batch.branch, result, invoices, whole_records=whole_records
        )
        async with aclosing(_slices(session, submission, batch)) as slices:
            async for sources in slices:
                await run.add(list(reserving.take(sources)))
        await run.finish()

    result.notes[:0] = await _dated_before_last(session, reach, conversion.target_kind, result)
    result.cut_lists()
    latest = max(map(submission.document_date, ["", *submission.clock.company_zones]))
    result.token = preview_token.issue(Previewed(snapshot, newest_id, len(ids), latest), basis)
    return result


async def saved_totals(session: Session, caller: Caller, selection: Selection) -> list[tallies.SavedTotal]:
    """Quick at any size, since nothing is converted."""
    submission, match = await _accept(session, caller, selection)
    if selection.confirmations:
        assessed = await assess(session, submission, selection.confirmations, _PATH, lock=False)
        selection = replace(selection, document_ids=list({each.head.id for each in assessed.accepted}))
    definition, dated = submission.conversion.definition, submission.leaving_later_sources(match or Match())
    if match is None:
        found = finding.picked_sources(
            caller.reach, definition, Match(latest=dated.latest), selection.document_ids
        )
    else:
        found = finding.sources_of(caller.reach, definition, dated)
    return await session.all(tallies.total_by_currency(found))


async def _accept(session: Session, caller: Caller, selection: Selection) -> tuple[Submission, Match | None]:
    conversion = await converting(session, caller.reach, selection.conversion, _PATH, "conversion")
    check_selection(selection, _PATH)
    chosen_options = checked_options(conversion.definition, selection, _PATH)
    clock = await session.one(tenants.clock(caller.tenant_id))
    match = await picking.match_of(session, caller.reach, conversion.definition, selection, _PATH)
    return Submission(caller, conversion, clock, "", chosen_options), match


async def _slices(
    session: Session,
    submission: Submission,
    batch: BranchRecords,
    confirmed: Mapping[int, ConfirmationRow] = {},
) -> AsyncGenerator[Mapping[int, Source], None]:
    """The database reads the next slice while the caller works on this one."""
    date = submission.document_date(batch.company)

    async def load(ids: Sequence[int]) -> Mapping[int, Source]:
        own = [confirmed[i] for i in ids if i in confirmed]
        async with _loading.one_for(submission.caller.tenant_id):
            return await load_sources(
                session, submission.caller.reach, submission.conversion, ids, date, None, own
            )

    slices = slicing.slices(batch.ids, batch.line_counts, most_lines=_SLICE_LINES)
    ahead = asyncio.create_task(load(next(slices)))
    try:
        for ids in slices:
            sources, ahead = await ahead, asyncio.create_task(load(ids))
            yield sources
        yield await ahead
    finally:
        ahead.cancel()


class _Reserving:
    """Marks on loaded lines what a submission would reserve of them."""

    def __init__(self, selection: Selection, hand_picked: Sequence[Picked], result: Preview) -> None:
        self._selection, self._seen, self._result = selection, dict(selection.seen), result
        self._hand_picked = {record.head.id: record for record in hand_picked}

    def take(self, sources: Mapping[int, Source]) -> Iterator[Source]:
        choices = []
        for source in sources.values():
            record = self._hand_picked.get(source.id) or Picked(_head_of(source))
            if record.head.meets_criteria:
                lines = [line for line in source.lines if record.whole or line.id in record.lines]
                choices += (own := choose(record, lines, self._seen, self._result.changed_lines))
                for choice in own:
                    choice.line.reserved = choice.quantity
                if any(choice.quantity for choice in own):
                    yield source
        if self._hand_picked and len(self._result.unavailable_lines) < limits.LISTED_FAULTS:
            self._result.unavailable_lines += picking.unavailable(choices, self._selection, _PATH)


async def _dated_before_last(session: Session, reach: Reach, kind: str, result: Preview) -> list[Fault]:
    """A note for each company that has already made a document with a later date, in whatever year."""
    notes = []
    for company, date in sorted(result.document_dates.items()):
        if last := await session.first(finding.dated_after(reach, company, kind, date)):
            message = (
                f"{last.number} of {company} is dated {last.date}, "
                f"so a document made after it would get the earlier date {date}."
            )
            notes.append(Fault(Reason.DATED_BEFORE_LAST, message))
    return notes
