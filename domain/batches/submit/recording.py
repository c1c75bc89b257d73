"""Recording a submission: one entry for each of its batches."""

from db.core.database import Transaction
from db.model.activity import Action
from db.model.batches import BatchRow
from domain.basics.checks import quoted
from domain.basics.wording import counted
from domain.batches.submit.submission import Submission
from domain.conversions import crediting
from domain.foundation.activity import wording
from domain.foundation.activity.recording import record_batch


def record_opened(tx: Transaction, submission: Submission, batch: BatchRow) -> None:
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
