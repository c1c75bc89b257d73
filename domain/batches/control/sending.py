"""Asking for all that a batch made to be e-mailed."""

from db.core.database import Database, Transaction, transactional
from db.documents import documents
from db.model.codes import Reason, Task
from db.model.kinds import SENDABLE
from db.outbox import mails
from domain.basics import slicing
from domain.basics.errors import invalid, refusal
from domain.batches.control.control import find_batch, require_finished
from domain.exchange.mail.asking import queue_mails
from domain.exchange.mail.availability import require_mail_server
from domain.foundation.access.caller import Caller
from domain.foundation.activity.recording import record_no_change


async def send_batch_documents(
    db: Database, caller: Caller, batch_id: int, *, resend: bool, request_key: str | None, can_send: bool
) -> None:
    """In slices, so that a batch of any size holds no lock for long."""
    await _check_batch(db, caller, batch_id)
    require_mail_server(can_send)
    after_id = 0
    while ids := await _queue_slice(db, caller, batch_id, after_id, resend=resend, request_key=request_key):
        after_id = ids[-1]


@transactional
async def _check_batch(tx: Transaction, caller: Caller, batch_id: int) -> None:
    batch = await find_batch(tx, caller, batch_id)
    if batch.target_kind not in SENDABLE:
        raise invalid(f"{batch.number} makes no invoices, credit notes or delivery notes.", "batchId")
    require_finished(batch, "sending")
    if batch.task is Task.VOID:
        raise refusal(Reason.BATCH_BUSY, f"The documents of {batch.number} are being voided.", "batchId")
    record_no_change(tx)


@transactional
async def _queue_slice(
    tx: Transaction, caller: Caller, batch_id: int, after_id: int, *, resend: bool, request_key: str | None
) -> list[int]:
    standing = await tx.all(documents.standing_in_batch(batch_id, after_id, slicing.RECORDS_IN_SLICE))
    ids = await tx.all(documents.lock(caller.tenant_id, [document.id for document in standing]))
    await tx.run(mails.forget_recipients(ids))
    await queue_mails(tx, caller, ids, None, resend=resend, request_key=request_key)
    return ids
