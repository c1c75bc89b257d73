"""Asking for documents to be e-mailed. Asking again sends only what has not been sent."""

from collections.abc import Sequence
from dataclasses import replace

from db.core.database import Transaction, transactional
from db.documents import documents
from db.model.activity import Action
from db.model.codes import DocumentStatus, Reason, Role
from db.model.documents import Document
from db.model.kinds import SENDABLE
from db.outbox import mail_server, mails
from domain.basics import checks
from domain.basics.errors import Fault, Refusal, invalid
from domain.documents.loading import lock_named
from domain.exchange.mail.addresses import Unsendable, all_in_ascii
from domain.exchange.mail.availability import require_mail_server
from domain.foundation.access.caller import Caller
from domain.foundation.access.request_keys import not_yet_done
from domain.foundation.activity.bulk import logged

_REPLACED = "It may have arrived. A mail to other recipients has taken its place."


@transactional
async def send_documents(
    tx: Transaction,
    caller: Caller,
    ids: Sequence[int],
    *,
    recipients: Sequence[str] | None,
    resend: bool,
    request_key: str | None,
    can_send: bool,
) -> None:
    caller.require(Role.OPERATOR)
    chosen = None if recipients is None else _checked(recipients)
    faults = [
        replace(fault, path=("documentIds", ids.index(row.id)), document_id=row.id)
        for row in await lock_named(tx, caller.reach, ids)
        if (fault := obstacle(caller, row))
    ]
    if faults:
        raise Refusal(*faults)
    require_mail_server(can_send)
    await queue_mails(tx, caller, ids, chosen, resend=resend, request_key=request_key)


def _checked(recipients: Sequence[str]) -> str:
    try:
        return all_in_ascii(checks.email(", ".join(recipients), "recipients"))
    except Unsendable as unsendable:
        raise invalid(str(unsendable), "recipients") from None


def obstacle(caller: Caller, document: Document) -> Fault | None:
    if document.kind not in SENDABLE or document.batch_id is None:
        return Fault(
            Reason.INVALID_INPUT,
            f"{document.number} is no invoice, credit note or delivery note that a batch made.",
        )
    if barred := caller.barred_from(document):
        return barred
    if document.status is DocumentStatus.VOID:
        return Fault(Reason.INVALID_INPUT, f"{document.number} is void, so it cannot be sent.")
    return None


async def queue_mails(
    tx: Transaction,
    caller: Caller,
    ids: Sequence[int],
    recipients: str | None,
    *,
    resend: bool,
    request_key: str | None,
) -> None:
    if resend:
        new = await not_yet_done(tx, caller, request_key, f"resend to {recipients or ''}", ids)
        await tx.run(mails.supersede(new))
        await tx.run(mails.forget_recipients(new))
    again = await _choose_recipients(tx, ids, recipients) if recipients else []
    again += await tx.all(mails.retry(ids))
    queued = again + await tx.all(mails.add_where_missing(ids, recipients))
    await tx.run(mail_server.shorten_pause())
    detail = f"to {recipients}" if recipients else ""
    with logged(tx, caller) as log:
        for document in await tx.all(documents.by_ids(caller.reach, queued)):
            log.document(Action.MAIL_REQUESTED, "Asked for {} to be e-mailed", document, detail)


async def _choose_recipients(tx: Transaction, ids: Sequence[int], recipients: str) -> list[int]:
    """Returns the documents whose mail now goes elsewhere."""
    await tx.run(mails.lock_of_documents(ids))  # so that none is handed over between these steps
    await tx.run(mails.supersede_to_others(ids, recipients, _REPLACED))
    readdressed = await tx.all(mails.readdress(ids, recipients))
    await tx.run(mails.confirm_recipients(ids, recipients))
    return readdressed
