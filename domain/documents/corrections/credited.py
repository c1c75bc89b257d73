"""A credit note for money alone, and for just what an order's invoices ask too much, corrects them."""

from collections.abc import Sequence
from dataclasses import replace

from db.core.database import Transaction
from db.documents import billed_differences, documents
from db.model.access import Reach
from db.model.corrections import NO_CORRECTIONS
from db.model.documents import Document
from domain.documents.corrections.review import review


async def count_as_corrections(tx: Transaction, tenant_id: int, credits: Sequence[Document]) -> None:
    """They are just made, and their invoices' orders are locked."""
    for_money = [x for x in credits if x.original_id and not any(line.credited_line_id for line in x.lines)]
    if not for_money:
        return
    correcting: dict[int, int] = {}  # by order
    for found in await tx.all(billed_differences.of_invoices([each.original_id or 0 for each in for_money])):
        for credit in for_money:
            is_free = found.order_id not in correcting and credit.id not in correcting.values()
            if is_free and (credit.original_id, -credit.payable) == (found.invoice_id, found.amount):
                correcting[found.order_id] = credit.id
    if not correcting:
        return
    corrected = []
    for order in await tx.all(documents.by_ids(Reach(tenant_id), list(correcting))):
        known = order.corrections or NO_CORRECTIONS
        credit_ids = (*known.credit_ids, correcting[order.id])
        corrected.append(documents.Corrected(order.id, replace(known, credit_ids=credit_ids)))
    await tx.run(documents.correct(corrected))
    await review(tx, tenant_id, dict.fromkeys(correcting))
