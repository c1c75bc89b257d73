"""What is credited of an invoice, and the links between orders, invoices, returns and credit notes."""

import asyncio
from collections.abc import Iterable
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any

import strawberry

from db.documents import credit_notes as links
from db.documents import originals
from db.model import documents as model
from db.model.documents import ZERO
from db.model.kinds import BOOKED, CREDIT_NOTE, INVOICE
from domain.documents.credits.balance import Balance
from domain.documents.credits.loading import balances, load_invoices
from domain.documents.money import rounded
from graph import lookups
from graph.context import Info
from graph.describe import field, read

if TYPE_CHECKING:
    from graph.types.documents.documents import Document

_Document = Annotated["Document", strawberry.lazy("graph.types.documents.documents")]


async def credited_amount(root: model.Document, info: Info) -> Any:
    context = info.context

    async def load_all(ids: list[int]) -> list[Decimal]:
        credited = {link.invoice_id for link in await context.all(links.standing(ids))}
        invoices = await load_invoices(context, context.caller.tenant_id, list(credited))
        return [Balance(invoices[each]).credited_total if each in invoices else ZERO for each in ids]

    amount = await context.load("credited amount", root.id, load_all) if root.kind == INVOICE else ZERO
    return rounded(amount, root.currency)


async def credit_notes(root: model.Document, info: Info) -> Any:
    own = await info.context.children("invoice_id", root.id, links.standing) if root.kind == INVOICE else []
    return await _visible(info, [link.credit_note_id for link in own])


async def _visible(info: Info, ids: Iterable[int]) -> list[model.Document]:
    return list(filter(None, await asyncio.gather(*(lookups.document(info, each) for each in ids))))


async def original(root: model.Document, info: Info) -> Any:
    if root.kind == CREDIT_NOTE or not root.original_number:
        return await lookups.document(info, root.original_id) if root.original_id else None
    named = await info.context.children("return_id", root.id, originals.named_by)
    return next(iter(await _visible(info, [each.id for each in named])), None)


async def sources(root: model.Document, info: Info) -> Any:
    links = await info.context.children("target_id", root.id, originals.sources_of)
    return await _visible(info, [link.source_id for link in links])


async def billings(root: model.Document, info: Info) -> Any:
    context = info.context

    async def load_all(ids: list[int]) -> list[list[Balance]]:
        found = await balances(context, context.caller.tenant_id, list(set(ids)))
        return [found[each] for each in ids]

    own = [] if root.kind in BOOKED else await context.load("billings", root.id, load_all)
    seen = {each.id for each in await _visible(info, [each.invoice.id for each in own])}
    return [each for each in own if each.invoice.id in seen]


def _invoice_of(root: Balance, info: Info) -> Any:
    return lookups.document(info, root.invoice.id)


def _credit_notes_of(root: Balance, info: Info) -> Any:
    return _visible(info, [each.id for each in root.credit_notes])


@strawberry.type(description="A standing invoice, and an order's part in it.")
class Billing:
    invoice: _Document = field("The invoice.", _invoice_of)
    invoiced_amount: Decimal = field("The order's part, with tax.", read("invoiced_total"))
    credited_amount: Decimal = field("What standing credit notes give back of that.", read("credited_total"))
    left_amount: Decimal = field("What can still be credited.", read("left_total"))
    credit_notes: list[_Document] = field("Those credit notes, oldest first.", _credit_notes_of)
