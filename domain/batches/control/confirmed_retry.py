"""Which failed confirmations a retry must leave as they are."""

from collections.abc import Sequence

from db.batches import confirmations
from db.batches.batch_lines import FailedLine
from db.core.database import Transaction
from db.model.batches import BatchRow
from db.model.codes import Reason
from domain.basics.errors import Fault
from domain.batches.submit.confirmed_quantities import exceeds_available
from domain.batches.submit.selection import line_name


async def obstacles(tx: Transaction, batch: BatchRow, lines: Sequence[FailedLine]) -> dict[int, Fault]:
    """By source, since what stops one line stops its whole confirmation. The sources must be locked."""
    ids = list({line.document_id for line in lines})
    own = {row.source_id for row in await tx.all(confirmations.of_batch(batch.id, ids))}
    faults: dict[int, Fault] = {}
    for line in lines:
        if fault := _obstacle(line, is_still_own=line.document_id in own):
            faults.setdefault(line.document_id, fault)
    return faults


def _obstacle(line: FailedLine, *, is_still_own: bool) -> Fault | None:
    if not (line.source_exists and line.is_unchanged):
        why = f"line {line.line_number} has been deleted, moved or changed. Confirm it anew."
    elif not is_still_own:
        why = "its confirmation was sent again, and is no longer this batch's."
    elif line.available < line.first_quantity:
        name = line_name(line.document_number, line.line_number, line.item)
        return exceeds_available(name, line.first_quantity, line.available, line.pending - line.available)
    else:
        return None
    return Fault(Reason.RETRY_SKIPPED, f"{line.document_number} was not retried: {why}")
