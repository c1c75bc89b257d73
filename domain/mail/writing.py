"""Writing mails and storing them, so that every attempt sends the same bytes."""

import asyncio
from collections.abc import Sequence

import structlog

from db.core.database import Database
from db.core.errors import DatabaseUnavailable
from db.documents import documents
from db.model.access import Reach
from db.model.documents import Document
from db.model.outbox import Outcome
from db.outbox import mail_attempts
from db.outbox.mail_attempts import Addresses, Claimed
from domain.documents.loading import with_lines
from domain.e_invoices.files import File, document_files
from domain.errors import Refusal
from domain.mail import message
from domain.mail.addresses import Unsendable, in_ascii, recipient_of
from domain.mail.message import Envelope
from domain.mail.server import MailServer
from domain.printing.printer import Printer, state_languages
from domain.slicing import slices

_LINES_AT_ONCE = 1_000

log = structlog.get_logger()


async def write_mails(
    db: Database, printer: Printer, server: MailServer, tenant_id: int, claimed: Sequence[Claimed]
) -> dict[int, Outcome]:
    """Returns why not for those that could not be written, by document."""
    mails = {mail.document_id: mail for mail in claimed}
    known = {row.document_id: row for row in await db.all(mail_attempts.addresses(list(mails)))}
    found = await db.all(documents.by_ids(Reach(tenant_id), list(mails)))
    await state_languages(db, tenant_id, found)
    failures, envelopes, addressed = {}, {}, []
    for row in found:
        try:
            envelopes[row.id] = _envelope(server, mails[row.id], row, known[row.id])
            addressed.append(row)
        except Unsendable as unsendable:
            failures[row.id] = Outcome(error=str(unsendable), is_final=True)
    for rows in slices(addressed, [row.line_count for row in addressed], most_lines=_LINES_AT_ONCE):
        files = await _files(printer, tenant_id, await with_lines(db, rows))
        for row, file in zip(rows, files, strict=True):
            if isinstance(file, Outcome):
                failures[row.id] = file
                continue
            envelope = envelopes[row.id]
            content = await asyncio.to_thread(message.write, envelope, row, file)
            await db.run(
                mail_attempts.keep(mails[row.id].id, envelope.recipient, envelope.message_id, content)
            )
    return failures


def _envelope(server: MailServer, mail: Claimed, document: Document, known: Addresses) -> Envelope:
    recipient = recipient_of(document, known, mail.refused_address)
    reply_to = known.of_company and in_ascii(known.of_company)
    return Envelope(f"<{mail.token}@{server.domain}>", server.sender, recipient, reply_to)


async def _files(printer: Printer, tenant_id: int, rows: Sequence[Document]) -> list[File | Outcome]:
    """If making them together breaks down, each is made alone, so that one cannot hold up the others."""
    try:
        made = await document_files(printer, tenant_id, rows)
    except DatabaseUnavailable:
        raise
    except Exception:
        if len(rows) > 1:
            return [file for row in rows for file in await _files(printer, tenant_id, [row])]
        log.exception("mail_file_failed", document_id=rows[0].id)
        return [Outcome(error="Its file could not be made. The worker's log has the cause.")]
    return [Outcome(error=str(file), is_final=True) if isinstance(file, Refusal) else file for file in made]
