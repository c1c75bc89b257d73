"""What is left to credit of one invoice, for a person who is about to credit it."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from db.core.session import Session
from db.documents import documents, originals, pools
from db.model.access import Reach
from db.model.documents import Document
from db.model.kinds import INVOICE, SALES_RETURN
from db.model.sources import CREDITED_QUANTITY, Source
from domain.basics.digests import digest
from domain.documents.credits.balance import Balance
from domain.documents.credits.loading import load_invoices


class NamedCharge(NamedTuple):
    reason: str
    left: Decimal


@dataclass(frozen=True, slots=True)
class Creditable:
    balance: Balance
    returns: list[Document]  # those that name it or its orders, and are not credited yet
    is_in_a_batch: bool

    @property
    def invoice(self) -> Source:
        return self.balance.invoice

    @property
    def version(self) -> str:
        invoice = self.invoice
        lines = {str(line.id): line.available for line in invoice.lines}
        related = [each.id for each in (*invoice.credits, *self.returns)]
        return digest(invoice.id, invoice.payable, lines, related).hex()[:16]

    def charges(self, *, with_tax: bool = True) -> dict[str, NamedCharge]:
        """By their reason in small letters, which is how a return names them."""
        found: dict[str, NamedCharge] = {}
        for charge in self.balance.charges:
            reason, left = found.get(name := charge.reason.casefold(), (charge.reason, Decimal(0)))
            found[name] = NamedCharge(reason, left + charge.left.amount(with_tax))
        return found


async def load_creditable(session: Session, reach: Reach, invoice_id: int) -> Creditable | None:
    head = await session.first(documents.by_ids(reach, [invoice_id]))
    if head is None or head.kind != INVOICE:
        return None
    invoice = (await load_invoices(session, reach.tenant_id, [invoice_id]))[invoice_id]
    waiting = await _open_returns(session, reach.tenant_id, invoice)
    is_held = any(each.held for each in waiting) or any(x.available < x.pending for x in invoice.lines)
    returns = await session.all(documents.by_ids(reach, [each.id for each in waiting]))
    return Creditable(Balance(invoice), sorted(returns, key=lambda each: each.id), is_held)


async def _open_returns(session: Session, tenant_id: int, invoice: Source) -> list[pools.Quantities]:
    numbers = {invoice.number, invoice.order_number, invoice.source_number}
    numbers |= {line.order_number for line in invoice.lines}
    ids = await session.all(originals.returns_naming(tenant_id, invoice.company, [*filter(None, numbers)]))
    if not ids:
        return []
    named = await session.all(originals.named_by(ids))
    billed = await session.all(originals.invoices_of(tenant_id, list({each.id for each in named})))
    leading_here = {each.document_id for each in billed if each.invoice_id == invoice.id}
    own = [each.return_id for each in named if each.id in leading_here]
    sums = await session.all(pools.summed_quantities(SALES_RETURN, CREDITED_QUANTITY, own))
    return [each for each in sums if each.pending > 0]
