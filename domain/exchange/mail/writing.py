"""Writing mails and storing them, so that every attempt sends the same bytes."""

import asyncio
from collections.abc import Sequence

import structlog

from db.core.database import Database
from db.core.errors import DatabaseUnavailable
from db.documents import documents
from db.model.access import Reach
from db.model.codes import InvoiceFormat
from db.model.documents import Document
from db.model.mails import Addressing
from db.model.outbox import Outcome
from db.model.reports import usual_report
from db.outbox import mail_attempts
from db.outbox.mail_attempts import Claimed
from domain.basics import limits
from domain.basics.errors import Refusal
from domain.basics.slicing import slices
from domain.documents.loading import with_lines
from domain.exchange.mail import message
from domain.exchange.mail.addresses import Unsendable, all_in_ascii
from domain.exchange.mail.message import Envelope
from domain.exchange.mail.recipients import recipients_of
from domain.exchange.mail.server import MailServer
from domain.rendering.e_invoices.files import File, document_files
from domain.rendering.printing.printer import Printer, state_languages

_LINES_AT_ONCE = 1_000

log = structlog.get_logger()


async def write_mails(
    db: Database, printer: Printer, server: MailServer, tenant_id: int, claimed: Sequence[Claimed]
) -> dict[int, Outcome]:
    """Returns why not for those that could not be written, by document."""
    mails = {mail.document_id: mail for mail in claimed}
    known = {row.mail_id: row for row in await db.all(mail_attempts.addressing([m.id for m in claimed]))}
    not_withdrawn = [mail.document_id for mail in claimed if mail.id in known]
    found = await db.all(documents.by_ids(Reach(tenant_id), not_withdrawn))
    await state_languages(db, tenant_id, found)
    failures, envelopes, addressed = {}, {}, []
    for row in found:
        try:
            envelopes[row.id] = _envelope(server, mails[row.id], known[mails[row.id].id])
            addressed.append(row)
        except Unsendable as unsendable:
            failures[row.id] = Outcome(error=str(unsendable), is_final=True)
    for rows in slices(addressed, [row.line_count for row in addressed], most_lines=_LINES_AT_ONCE):
        made = await _files(printer, tenant_id, await with_lines(db, rows))
        for row, files in zip(rows, made, strict=True):
            if isinstance(files, Outcome):
                failures[row.id] = files
                continue
            envelope = envelopes[row.id]
            row.lines.clear()  # The message needs none, and may need the room.
            content = await asyncio.to_thread(message.write, envelope, row, files)
            await db.run(
                mail_attempts.keep(mails[row.id].id, envelope.recipients, envelope.message_id, content)
            )
    return failures


def _envelope(server: MailServer, mail: Claimed, known: Addressing) -> Envelope:
    message_id = f"<{mail.token}@{server.domain}>"
    return Envelope(message_id, server.sender, recipients_of(known), all_in_ascii(known.company_email))


async def _files(printer: Printer, tenant_id: int, rows: Sequence[Document]) -> list[list[File] | Outcome]:
    """If making them together breaks down, each is made alone, so that one cannot hold up the others."""
    try:
        return await _attachments(printer, tenant_id, rows)
    except DatabaseUnavailable:
        raise
    except Exception:
        if len(rows) > 1:
            return [file for row in rows for file in await _files(printer, tenant_id, [row])]
        log.exception("mail_file_failed", document_id=rows[0].id)
        return [Outcome(error="Its file could not be made. The worker's log has the cause.")]


async def _attachments(
    printer: Printer, tenant_id: int, rows: Sequence[Document]
) -> list[list[File] | Outcome]:
    """An XML file comes with a PDF for people to read, unless the document cannot be printed."""
    by_id: dict[int, File | Refusal] = {}
    for report in {usual_report(row.kind) for row in rows}:
        alike = [row for row in rows if usual_report(row.kind) == report]
        files = await document_files(printer, tenant_id, alike, report=report)
        by_id |= {row.id: file for row, file in zip(alike, files, strict=True)}
    own = [by_id[row.id] for row in rows]
    in_xml = [
        row
        for row, file in zip(rows, own, strict=True)
        if isinstance(file, File) and file.media_type == "application/xml"
    ]
    pdfs = await document_files(printer, tenant_id, in_xml, InvoiceFormat.PDF)
    copies = {row.id: [pdf] for row, pdf in zip(in_xml, pdfs, strict=True) if isinstance(pdf, File)}
    return [_fitting(file, copies.get(row.id, [])) for row, file in zip(rows, own, strict=True)]


def _fitting(own: File | Refusal, copies: list[File]) -> list[File] | Outcome:
    if isinstance(own, Refusal):
        return Outcome(error=str(own), is_final=True)
    for files in ([own, *copies], [own]):
        if sum(len(file.content) for file in files) <= limits.MAIL_ATTACHMENT_BYTES:
            return files
    size = f"{len(own.content):,} bytes, and a mail takes {limits.MAIL_ATTACHMENT_BYTES:,} at most"
    return Outcome(error=f"Its file has {size}. Download it, and deliver it in another way.", is_final=True)
