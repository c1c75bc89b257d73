"""What a chunk or a preview reads and writes for returns that name their invoice or order."""

from collections.abc import Sequence

from db.core.database import Transaction
from db.core.session import Session
from db.documents import credit_notes, documents, lineage, open_documents, originals
from db.model.access import Reach
from db.model.codes import EventType
from db.model.sources import Source
from db.outbox import events
from domain.documents.credits.loading import balances


async def lock_with_invoices(tx: Transaction, tenant_id: int, return_ids: Sequence[int]) -> None:
    """In one statement, to keep the order of locks. Only what appears meanwhile is locked after the rest."""
    locked: set[int] = set()
    while True:
        named = [each.id for each in await tx.all(originals.named_by(return_ids))]
        billed = await tx.all(originals.invoices_of(tenant_id, named)) if named else []
        invoice_ids = [each.invoice_id for each in billed]
        # A credit note may correct their billed difference.
        orders = await tx.all(lineage.source_document_ids(invoice_ids)) if billed else []
        needed = {*return_ids, *named, *invoice_ids, *orders}
        if needed <= locked:
            return
        await tx.run(documents.lock(tenant_id, list(needed - locked)))
        locked |= needed


async def load_invoices(session: Session, returns: Sequence[Source], submitter: Reach) -> None:
    """What is in a branch that the submitter does not see looks like what does not exist."""
    found = await session.all(originals.named_by([each.id for each in returns]))
    seen = {each.id: submitter.branches_of(each.company) for each in returns}
    named = {x.return_id: x for x in found if (own := seen[x.return_id]) is None or x.branch in own}
    billed = await balances(session, submitter.tenant_id, list({each.id for each in named.values()}))
    for source in returns:
        source.original = named.get(source.id)
        if source.original:
            source.invoices = [(each.invoice, each.orders) for each in billed[source.original.id]]
        if source.invoices:
            source.seller, source.buyer = source.invoices[0][0].seller, source.invoices[0][0].buyer


async def close(tx: Transaction, tenant_id: int, returns: Sequence[Source]) -> None:
    """Refunds that other credit notes cover. Should one of those be voided, the next import saves another."""
    ids = [each.id for each in returns]
    touched = [events.Touched(each.id, each.company, each.branch) for each in returns]
    await tx.run(
        credit_notes.close_returns(ids), events.add_by_place(tenant_id, EventType.DOCUMENTS_SAVED, touched)
    )
    await tx.run(open_documents.refresh(ids))
