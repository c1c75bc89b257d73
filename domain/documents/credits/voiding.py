"""A credit note that is below zero at a rate makes room there. Once others have used that, it must stay."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from db.core.session import Session
from db.documents import credit_notes, lineage
from db.model.documents import ZERO, Document
from db.model.kinds import CREDIT_NOTE
from db.model.sources import Source
from domain.basics.errors import Fault
from domain.documents import void_obstacles
from domain.documents.credits.balance import Balance
from domain.documents.credits.draft import at_rate
from domain.documents.credits.figures import NOTHING, figures_of
from domain.documents.credits.loading import load_invoices


def makes_room(document: Document) -> bool:
    rows = document.tax_by_rate if document.kind == CREDIT_NOTE else ()
    return any(row.net_amount + row.tax_amount < 0 for row in rows)


@dataclass(frozen=True, slots=True)
class Rooms:
    invoices: Collection[Source]

    @classmethod
    async def load(cls, session: Session, tenant_id: int, rows: Sequence[Document]) -> "Rooms":
        if not (ids := [row.id for row in rows if makes_room(row)]):
            return cls(())
        named = await session.all(credit_notes.credited_invoice_ids(ids))
        sources = await session.all(lineage.source_document_ids(ids))
        return cls((await load_invoices(session, tenant_id, list({*named, *sources}))).values())

    def obstacle(self, credit: Document, voided: Sequence[Document] = ()) -> Fault | None:
        for invoice in self.invoices if makes_room(credit) else ():
            if not (own := [each for each in invoice.credits if each.id == credit.id]):
                continue
            gone = {each.id for each in (credit, *voided)}
            after = Balance(replace(invoice, credits=[x for x in invoice.credits if x.id not in gone]))
            for rate, figures in figures_of(own).items():
                most = max(after.invoiced.get(rate, NOTHING).gross, ZERO)
                if figures.gross < 0 and after.credited.get(rate, NOTHING).gross > most:
                    return void_obstacles.of_rate(credit, invoice.number, at_rate(rate, figures))
        return None
