"""What is credited of an invoice."""

import asyncio
from decimal import Decimal
from typing import Any

from db.documents import credit_notes as links
from db.model.documents import ZERO, Document
from db.model.kinds import INVOICE
from domain.documents.credits.balance import Balance
from domain.documents.credits.loading import load_invoices
from domain.documents.money import rounded
from graph import lookups
from graph.context import Info


async def credited_amount(root: Document, info: Info) -> Any:
    context = info.context

    async def load_all(ids: list[int]) -> list[Decimal]:
        credited = {link.invoice_id for link in await context.all(links.standing(ids))}
        invoices = await load_invoices(context, context.caller.tenant_id, list(credited))
        return [Balance(invoices[each]).credited_total if each in invoices else ZERO for each in ids]

    amount = await context.load("credited amount", root.id, load_all) if root.kind == INVOICE else ZERO
    return rounded(amount, root.currency)


async def credit_notes(root: Document, info: Info) -> Any:
    own = await info.context.children("invoice_id", root.id, links.standing) if root.kind == INVOICE else []
    found = await asyncio.gather(*(lookups.document(info, link.credit_note_id) for link in own))
    return list(filter(None, found))
