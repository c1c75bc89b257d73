"""Opening a submission's batches, filling them and handing them to the workers."""

import secrets
from collections.abc import Sequence
from decimal import Decimal

from db.batches import batch_lines, batches, reserving
from db.batches.batch_lines import NewLine
from db.batches.problems import ProblemCount
from db.batches.reserving import Reserved
from db.core.database import Transaction
from db.documents import open_documents, pools, previews
from db.model.activity import Action
from db.model.batches import BatchRow, Terms
from db.model.codes import LineStatus, ProcessingMode, Reason, Task
from db.model.conditions import Match
from db.model.fields import Json
from db.model.sources import OpenLine
from domain.basics import checks
from domain.basics.checks import quoted
from domain.basics.days import local_day
from domain.basics.errors import Refusal
from domain.basics.wording import counted
from domain.batches import lifecycle
from domain.batches.submit.picking import Chosen, Lowered
from domain.batches.submit.selection import Choice, Picked
from domain.batches.submit.submission import DATE_PATH, Submission
from domain.conversions import crediting, options
from domain.documents import closing
from domain.foundation.activity import wording
from domain.foundation.activity.recording import record_batch
from domain.foundation.setup import numbering, series


async def open_draft(
    tx: Transaction,
    submission: Submission,
    company: str | None,
    branch: str | None,
    picked: Json,
    matching: Match | None = None,
) -> BatchRow:
    """An empty batch, still to be given its number. `picked` describes the selection, for troubleshooting."""
    conversion, definition = submission.conversion, submission.conversion.definition
    date, closed = submission.document_date(company), submission.clock.closed_days.get(company or "")
    if fault := closing.closed_period(company or "", checks.as_date(closed), date, *DATE_PATH):
        raise Refusal(fault)
    terms = Terms(
        tenant_id=submission.caller.tenant_id,
        number=secrets.token_hex(),  # unique, until give_numbers replaces it
        label=submission.label or definition.display_name,
        conversion_key=definition.key,
        action_name=definition.action_name,
        source_kind=definition.source_kind,
        target_kind=conversion.target_kind,
        pending_quantity_field=conversion.field,
        company=company,
        branch=branch,
        submission_key=submission.key,
        options=submission.options,
        payload={"conversion": definition.key, "totalParts": submission.total_parts, **picked},
        document_date=date,
        priority=submission.priority,
        chunk_size=definition.chunk_size,
        max_attempts=definition.max_attempts,
        max_line_attempts=definition.max_line_attempts,
        run_at=submission.run_at,
        created_by=submission.caller.user_id,
        reached_branches=submission.caller.reach.branches_of(company or ""),
    )
    return await tx.one(batches.create(terms, matching))


def keep_to_preview(draft: BatchRow, submission: Submission) -> None:
    """Where each part has its own preview, the oldest covers them all."""
    if submission.previewed:
        draft.previewed = previews.older(submission.previewed.snapshot, draft.previewed)


async def give_numbers(tx: Transaction, submission: Submission, drafts: Sequence[BatchRow]) -> None:
    """Do this last: the tenant's other submissions wait from here until the commit."""
    if not drafts:
        return
    today = local_day(submission.clock.now, submission.clock.tenant_zone)
    key = numbering.BATCHES, numbering.BATCHES
    drawn = await series.draw(
        tx, submission.caller.tenant_id, *key, day=today, branch="{branch}", count=len(drafts)
    )
    for batch, number in zip(drafts, drawn.numbers, strict=True):
        batch.number = number.format(branch=batch.branch or "")
        _record_opened(tx, submission, batch)
    await tx.run(batches.set_numbers([batches.Numbered(batch.id, batch.number) for batch in drafts]))


async def fill_whole(tx: Transaction, batch: BatchRow, records: Sequence[Picked]) -> Reserved:
    """As `fill`, for all that the records have available. No line is loaded, so it takes half the time."""
    heads = [record.head for record in records]
    reserved = await tx.one(reserving.whole_records(batch, heads))
    batch.last_sequence += reserved.lines
    await tx.run(
        batches.count(batch.id, batches.Tally(reserved.lines, requested_quantity=reserved.quantity)),
        open_documents.close(batch.pending_quantity_field, [head.id for head in heads]),
    )
    return reserved


async def fill(tx: Transaction, batch: BatchRow, chosen: Chosen) -> None:
    """Add what one part chose to a locked draft, which the caller then saves."""
    await _reserve(tx, batch, chosen.choices)
    await _lower(tx, batch, chosen.lowered)


async def _reserve(tx: Transaction, batch: BatchRow, choices: Sequence[Choice[OpenLine]]) -> None:
    """A line that is gone fails, as it would have in its chunk. Other unavailable ones are skipped."""
    lines, holds, problems = [], [], ProblemCount()
    tally = batches.Tally()
    for sequence, choice in enumerate(choices, batch.last_sequence + 1):
        line, fault = choice.line, choice.fault
        source = (
            sequence,
            line.id,
            line.document_id,
            choice.record.head.number,
            line.number,
            line.item,
            line.unit,
        )
        if fault:
            is_gone = fault.code is Reason.NOT_FOUND
            status = LineStatus.FAILED if is_gone else LineStatus.SKIPPED
            lines.append(NewLine(*source, choice.quantity, status, fault.code, fault.message))
            tally.failed_lines += is_gone
            problems.add(fault.code, fault.message)
        else:
            lines.append(NewLine(*source, choice.quantity, LineStatus.PENDING, None, None))
            holds.append(pools.Hold(line.id, line.quantity, choice.quantity))
            tally.requested_quantity += choice.quantity
    tally.pending_lines, tally.skipped_lines = len(holds), len(lines) - len(holds) - tally.failed_lines
    batch.last_sequence += len(lines)
    if any(choice.record.lines for choice in choices):
        batch.processing_mode = ProcessingMode.LINE_LEVEL
    writes = batch_lines.insert(batch.id, lines), pools.hold(batch, holds)
    await tx.run(batches.count(batch.id, tally), *writes, *problems.writes(batch.id))
    await tx.run(open_documents.close_exhausted(list({choice.line.document_id for choice in choices})))


async def _lower(tx: Transaction, batch: BatchRow, lowered: Sequence[Lowered]) -> None:
    own = [each for each in lowered if each.line.batch_id == batch.id]
    if not own:
        return
    batch.processing_mode = ProcessingMode.LINE_LEVEL
    releases = [pools.Shift(each.line.line_id, each.line.requested_quantity - each.quantity) for each in own]
    await tx.run(
        batches.count(
            batch.id, batches.Tally(requested_quantity=-sum((r.released for r in releases), Decimal(0)))
        ),
        batch_lines.lower(batch.id, releases),
        pools.shift(batch.pending_quantity_field, releases),
    )
    await tx.run(open_documents.open_available(list({each.document_id for each in own})))


async def put_in_order(tx: Transaction, batch: BatchRow) -> None:
    """Renumber the lines of a locked batch, which the caller then saves."""
    await tx.run(batch_lines.sort(batch.id, by_account=options.consolidates(batch.options)))
    batch.needs_sorting, batch.cursor, batch.suspect_until = False, 0, 0


async def hand_over(tx: Transaction, batch: BatchRow, *, needs_staging: bool) -> BatchRow:
    """Nothing more will be picked for this draft: a worker stages it, or else runs it."""
    if needs_staging:
        lifecycle.assign(batch, Task.STAGE)
    else:
        if batch.needs_sorting or options.consolidates(batch.options):
            await put_in_order(tx, batch)
        lifecycle.mark_staged(batch)
    tx.wakes_workers = True
    return await batches.save(tx, batch)


def _record_opened(tx: Transaction, submission: Submission, batch: BatchRow) -> None:
    who = f"Schedule {submission.schedule_key} submitted" if submission.schedule_key else "Submitted"
    picked = batch.payload.get("records")
    what = "all that matches" if picked is None else counted(picked, "record")
    when = f", to run at {wording.moment(batch.run_at)}" if batch.run_at else ""
    summary = (
        f"{who} batch {batch.number}, {quoted(batch.label)}: {what}, "
        f"for {wording.kind_name(batch.target_kind)}s dated {batch.document_date}{when}."
    )
    reason = str(batch.options.get(crediting.REASON.key) or "") or None
    record_batch(tx, submission.caller, Action.BATCH_SUBMITTED, batch, summary, reason)


def record_part(tx: Transaction, submission: Submission, batch: BatchRow, part: int, records: int) -> None:
    """For a batch that an earlier part opened."""
    summary = (
        f"Submitted part {part} of {submission.total_parts} of batch {batch.number}: "
        f"{counted(records, 'record')}."
    )
    record_batch(tx, submission.caller, Action.BATCH_SUBMITTED, batch, summary)
