"""Submitting confirmations."""

from collections.abc import Sequence

from db.batches import confirmations
from db.batches.confirmations import Named
from db.core.database import Transaction
from db.documents import documents, open_documents
from db.model.activity import Action
from db.model.batches import CONFIRMED, DROPS_FROM_MADE, BatchRow
from db.model.documents import ZERO
from db.model.kinds import DELIVERY_NOTE
from db.model.sources import OpenLine
from db.search import spellings
from domain.basics.checks import quoted
from domain.batches.confirming.inputs import Confirmation, position_of
from domain.batches.submit import drafts, rejections
from domain.batches.submit.assessing import Accepted, Round, assess
from domain.batches.submit.picking import Chosen
from domain.batches.submit.receipt import Receipt
from domain.batches.submit.selection import Choice, Picked
from domain.batches.submit.submission import Submission
from domain.documents.dropping.rests import drop_rests
from domain.foundation.activity.bulk import logged


async def submit_confirmed(
    tx: Transaction, submission: Submission, given: Sequence[Confirmation], *path: str
) -> Receipt:
    assessed = await assess(tx, submission, given, *path, lock=True)
    accepted, conversion = assessed.accepted, submission.conversion
    rejected = [given[position[0]] for fault in assessed.rejected if (position := position_of(fault))]
    await rejections.protect(
        tx, submission.caller, conversion, (Named(x.number, x.company) for x in rejected)
    )
    if not accepted and not assessed.ignored:
        raise rejections.AllRejected(*assessed.rejected)
    await rejections.lift(tx, conversion, [each.head.id for each in accepted])
    opened = [await _open(tx, submission, place, own) for place, own in assessed.rounds.items()]
    attribute_names = {name for each in accepted for name in each.row.attributes}
    await tx.run(
        confirmations.put(conversion.definition.key, conversion.field, [each.row for each in accepted]),
        spellings.note_attributes(submission.caller.tenant_id, attribute_names),
    )
    await _record_nothing(tx, submission, assessed.of_nothing)
    kind = conversion.definition.source_kind
    await drop_rests(tx, submission.caller, kind, conversion.field, assessed.rests_of_nothing)
    if kind == DELIVERY_NOTE:  # what they leave is unsigned
        await tx.run(open_documents.refresh(list({each.head.id for each in accepted})))
    await drafts.give_numbers(tx, submission, opened)
    quantities = [quantity for each in accepted for _, quantity in each.lines]
    return Receipt(
        [batch.id for batch in opened],
        records_submitted=len(accepted),
        lines_queued=len(quantities),
        total_quantity=sum(quantities, ZERO),
        rejected_records=assessed.rejected,
        ignored_confirmations=assessed.ignored,
    )


async def _open(tx: Transaction, submission: Submission, place: Round, own: Sequence[Accepted]) -> BatchRow:
    described = {"records": len(own), CONFIRMED: True}
    if any(each.head.batch_id and each.row.to_drop for each in own):
        described[DROPS_FROM_MADE] = True
    draft = await drafts.open_draft(tx, submission, place.company, place.branch, described)
    drafts.keep_to_preview(draft, submission)
    choices: list[Choice[OpenLine]] = []
    for each in own:
        each.row.batch_id = draft.id
        record = Picked(each.head, whole=False, lines={line.id: quantity for line, quantity in each.lines})
        choices += [Choice(record, line, quantity) for line, quantity in each.lines]
    await drafts.fill(tx, draft, Chosen(choices))
    return await drafts.hand_over(tx, draft, needs_staging=False)


async def _record_nothing(tx: Transaction, submission: Submission, of_nothing: Sequence[Accepted]) -> None:
    """No batch tells of them."""
    ids = list({each.head.id for each in of_nothing})
    found = (
        {row.id: row for row in await tx.all(documents.by_ids(submission.caller.reach, ids))} if ids else {}
    )
    with logged(tx, submission.caller) as log:
        for each in of_nothing:
            detail = f"reference {quoted(each.row.reference)}"
            log.document(Action.NOTHING_CONFIRMED, "Confirmed nothing of {}", found[each.head.id], detail)
