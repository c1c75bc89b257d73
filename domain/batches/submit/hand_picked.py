"""Submitting picked records and lines, or one part of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from db.batches import batches, picks
from db.core.database import Transaction
from db.model.batches import BatchRow
from db.model.codes import BatchStatus, ProcessingMode, Reason
from db.model.sources import OpenLine
from domain.basics import limits
from domain.basics.errors import Fault, Refusal, refusal
from domain.basics.wording import counted
from domain.batches.submit import drafts, picking, preview_token, rejections
from domain.batches.submit.moved_lines import find_moved, refuse_moved
from domain.batches.submit.picking import Chosen
from domain.batches.submit.receipt import Receipt
from domain.batches.submit.selection import Choice, Picked, Selection
from domain.batches.submit.submission import Submission
from domain.foundation.activity.recording import record_no_change

CompanyBranch = tuple[str | None, str | None]


@dataclass(frozen=True, slots=True)
class CallInSubmission:
    number: int
    is_last: bool
    draft_ids: Sequence[int]  # the batches that earlier parts opened


async def submit_picked(
    tx: Transaction, submission: Submission, selection: Selection, part: CallInSubmission, *path: str
) -> Receipt:
    definition = submission.conversion.definition
    records, rejected = await picking.screen(
        tx, submission.caller.reach, definition, selection, submission.latest_source, *path, lock=True
    )
    refuse_moved(await find_moved(tx, submission.conversion.field, selection, records), *path)
    in_background = _is_staged_in_background(submission, records, *path)
    if not in_background:
        field = submission.conversion.field
        changed = await preview_token.changed_since(
            tx, submission.previewed and submission.previewed.snapshot, field, records, part.draft_ids
        )
        records = [record for record in records if record.head.id not in changed]
        rejected += changed.values()
    if not records and part.is_last and not part.draft_ids:  # the whole submission has nothing
        raise Refusal(*rejected[: limits.LISTED_FAULTS])
    await rejections.lift(tx, submission.conversion, [record.head.id for record in records if record.whole])
    receipt = Receipt(
        staging_in_background=in_background, records_submitted=len(records), rejected_records=rejected
    )
    draft_of = await _lock_drafts(tx, part.draft_ids)

    by_place: defaultdict[CompanyBranch, list[Picked]] = defaultdict(list)
    for record in records:
        by_place[record.head.company, record.head.branch].append(record)
    choices: defaultdict[CompanyBranch, list[Choice[OpenLine]]] = defaultdict(list)
    chosen: Chosen = Chosen()
    are_whole = not (in_background or part.draft_ids or selection.seen) and await picking.are_taken_whole(
        tx, submission.conversion.field, records
    )
    if not in_background and not are_whole:
        chosen = await _choose(tx, submission, selection, records, part, receipt, *path)
    for choice in chosen.choices:
        choices[choice.record.head.company, choice.record.head.branch].append(choice)

    opened = []
    for place, own in sorted(by_place.items()):
        if place not in draft_of:
            picked = {"records": len(own), "pickedLines": sum(len(record.lines) for record in own)}
            draft_of[place] = await drafts.open_draft(tx, submission, *place, picked)
            opened.append(draft_of[place])
        draft = draft_of[place]
        draft.needs_sorting = submission.total_parts > 1
        drafts.keep_to_preview(draft, submission)
        if receipt.staging_in_background:
            await _leave_for_staging(tx, draft, own, part.number)
        elif are_whole:
            reserved = await drafts.fill_whole(tx, draft, own)
            receipt.lines_queued += reserved.lines
            receipt.total_quantity += reserved.quantity
        else:
            await drafts.fill(tx, draft, Chosen(choices[place], lowered=chosen.lowered))

    for draft in draft_of.values():
        if part.is_last:
            waiting = await tx.all(picks.oldest(draft.id, 1)) if draft.id in part.draft_ids else []
            await drafts.hand_over(tx, draft, needs_staging=receipt.staging_in_background or bool(waiting))
        else:
            await batches.save(tx, draft)
    await drafts.give_numbers(tx, submission, opened)
    for place, draft in draft_of.items():
        if draft.id in part.draft_ids and (place in by_place or part.is_last):
            drafts.record_part(tx, submission, draft, part.number, len(by_place.get(place, ())))
    if not by_place:
        record_no_change(tx)
    receipt.batch_ids = sorted(draft.id for draft in draft_of.values())
    return receipt


def _is_staged_in_background(submission: Submission, records: Sequence[Picked], *path: str) -> bool:
    lines = sum(record.most_lines for record in records)
    if submission.run_at:  # it promises to reserve now
        limits.at_most(
            limits.LINES_STAGED_AT_ONCE, lines, "picked lines in a submission with a run time", *path
        )
        return False
    most_records = submission.conversion.definition.sync_staging_limit
    return lines > limits.LINES_STAGED_AT_ONCE or (most_records is not None and len(records) > most_records)


async def _lock_drafts(tx: Transaction, draft_ids: Sequence[int]) -> dict[CompanyBranch, BatchRow]:
    locked = await tx.all(batches.lock(*draft_ids)) if draft_ids else []
    if len(locked) < len(draft_ids) or any(d.status is not BatchStatus.DRAFT or d.task for d in locked):
        message = (
            "A batch of this submission was cancelled, deleted or timed out. Start again with a new key."
        )
        raise refusal(Reason.BATCH_FINISHED, message, "input", "submissionKey")
    return {(draft.company, draft.branch): draft for draft in locked}


async def _choose(
    tx: Transaction,
    submission: Submission,
    selection: Selection,
    records: Sequence[Picked],
    part: CallInSubmission,
    receipt: Receipt,
    *path: str,
) -> Chosen:
    conversion = submission.conversion
    chosen = await picking.choose_lines(
        tx, conversion.field, records, seen=dict(selection.seen), joining=part.draft_ids
    )
    faults = picking.unavailable(chosen.choices, selection, *path)
    if faults and not conversion.definition.exclude_errors:
        message = (
            f"{counted(len(faults), 'line')} cannot be converted, so nothing was submitted. Leave them out."
        )
        raise Refusal(Fault(Reason.LINES_UNAVAILABLE, message, path), *faults[: limits.LISTED_FAULTS - 1])
    receipt.changed_lines = chosen.changed
    receipt.lines_excluded = len(faults)
    receipt.lines_queued = len(chosen.choices) - len(faults)
    receipt.total_quantity = sum((choice.quantity for choice in chosen.choices), Decimal(0))
    return chosen


async def _leave_for_staging(tx: Transaction, draft: BatchRow, records: Sequence[Picked], part: int) -> None:
    if any(record.lines for record in records):
        draft.processing_mode = ProcessingMode.LINE_LEVEL
    rows = [
        picks.PickRow(
            r.head.date,
            r.head.id,
            part,
            r.most_lines,
            r.whole,
            {str(i): q for i, q in r.lines.items()},
            r.head.number,
            {str(i): item for i, item in r.items.items()},
        )
        for r in records
    ]
    await tx.run(picks.add(draft.id, rows))
