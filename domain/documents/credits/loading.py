"""Loading invoices with their standing credit notes."""

from collections.abc import Collection, Sequence
from operator import attrgetter

from db.core.session import Session
from db.documents import credit_notes, document_lines, documents, originals, sources
from db.model.access import Reach
from db.model.kinds import CREDIT_NOTE, INVOICE
from db.model.sources import CREDITED_QUANTITY, Source, SourceLine
from domain.documents.composing import history, terms
from domain.documents.credits.balance import Balance


async def balances(session: Session, tenant_id: int, ids: Sequence[int]) -> dict[int, list[Balance]]:
    """For each order or invoice, one for each of its standing invoices, newest first. It locks nothing."""
    billed = await session.all(originals.invoices_of(tenant_id, ids)) if ids else []
    invoices = await load_invoices(session, tenant_id, list({each.invoice_id for each in billed}))
    found: dict[int, list[Balance]] = {each: [] for each in ids}
    for document_id, invoice_id, orders in billed:
        if invoice_id in invoices:
            found[document_id].append(Balance(invoices[invoice_id], orders))
    return found


async def load_invoices(session: Session, tenant_id: int, ids: Sequence[int]) -> dict[int, Source]:
    if not ids:
        return {}
    reading = sources.heads(Source, Reach(tenant_id), INVOICE, (), ids, lock=False, target_kind=CREDIT_NOTE)
    invoices = {each.id: each for each in await session.all(reading)}
    lines = await session.all(sources.lines(SourceLine, CREDITED_QUANTITY, list(invoices)))
    for line in sorted(lines, key=attrgetter("number")):
        invoices[line.document_id].lines.append(line)
    for invoice in invoices.values():
        terms.fill_in(invoice, CREDIT_NOTE)
    await load_credits(session, tenant_id, invoices.values())
    return invoices


async def load_credits(session: Session, tenant_id: int, invoices: Collection[Source]) -> None:
    by_id = {each.id: each for each in invoices}
    if not (links := await session.all(credit_notes.standing(list(by_id)))):
        return
    ids = list({link.credit_note_id for link in links})
    notes = {row.id: row for row in await session.all(documents.by_ids(Reach(tenant_id), ids))}
    for line in await session.all(document_lines.of_documents(ids)):
        notes[line.document_id].lines.append(line)
    for invoice_id, note_id in links:
        invoice = by_id[invoice_id]
        invoice.credits = [*invoice.credits, history.part_from(notes[note_id], invoice)]
