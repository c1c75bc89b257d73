"""Documents and their lines."""

import datetime as dt
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import strawberry
from strawberry.scalars import JSON

from db.documents import document_lines, pools
from db.model import documents as model
from db.model.codes import DocumentStatus
from db.setup import conversions
from domain.conversions.usable import not_available
from graph import lookups
from graph.context import Info
from graph.describe import field, read
from graph.types.access import User
from graph.types.filters import ConversionKey
from graph.types.pages import After, Connection, First, Pages, paged_within

if TYPE_CHECKING:
    from graph.types.batches import Batch


@strawberry.type(description="What has become of a line's quantity, for one pending-quantity field.")
class LineQuantities:
    pending: Decimal = field("The quantity less what is converted here and elsewhere.")
    held: Decimal = field("What open batches have reserved.")
    available: Decimal = field("Pending less held, and never below zero.")
    converted: Decimal = field("What stands on documents that batches made.", name="convertedHere")
    elsewhere: Decimal = field("What another system has converted.", name="convertedElsewhere")


def _quantities(root: model.Line, info: Info, conversion: ConversionKey) -> Any:
    context = info.context

    async def load_all(ids: list[int]) -> list[pools.Quantities]:
        definition = await context.first(conversions.by_key(context.reach, conversion))
        if definition is None:
            raise not_available(conversion, "conversion")
        reading = pools.quantities(definition.source_kind, definition.pending_quantity_field, ids)
        found = {row.id: row for row in await context.all(reading)}
        return [found.get(each) or pools.Quantities(each, *[Decimal(0)] * 5) for each in ids]

    return context.load(("quantities", conversion), root.id, load_all)


def _target_lines(root: model.Line, info: Info) -> Any:
    return info.context.children(
        "source_line_id", root.id, partial(document_lines.by_sources, info.context.reach)
    )


@strawberry.type(description="One item on a document.")
class DocumentLine:
    id: strawberry.ID = field("Stays the same when the document is saved again.")
    document: "Document" = field(
        "The document that it is on.", lookups.follow(lookups.document, "document_id")
    )
    number: int = field("Identifies the line within its document.")
    item: str = field("The item's code.")
    description: str | None = field("The item in words.")
    quantity: Decimal = field("Above zero.")
    unit: str | None = field("What the quantity counts.")
    unit_price: Decimal = field("Before discount and tax.")
    discount_percent: Decimal = field("From 0 to 100.")
    tax_percent: Decimal = field("From 0 to 100.")
    stocked: bool = field("False for services and charges, which need no stock.")
    net: Decimal = field("Quantity × price × (1 − discount), rounded.", name="netAmount")
    source_line: "DocumentLine | None" = field(
        "The line that it was converted from.", lookups.follow(lookups.line, "source_line_id")
    )
    target_lines: list["DocumentLine"] = field(
        "The lines made from it, on void documents too.", _target_lines
    )
    quantities: LineQuantities = field(
        "What is pending, held and available to a conversion. All zero if that takes another kind.",
        _quantities,
    )


@strawberry.type(description="A document's tax at one rate.")
class TaxByRate:
    percent: Decimal = field("The rate.")
    net_amount: Decimal = field("The sum of the nets at this rate.")
    tax_amount: Decimal = field("The tax on that sum, rounded once.")


def _lines(root: model.Document, info: Info, first: First = 50, after: After = None) -> Pages:
    pages = paged_within(info, "document lines", document_lines.by_number, root.id, first, after)
    pages.count = lambda: root.line_count
    return pages


@strawberry.type(description="An order, invoice or other business document.")
class Document:
    id: strawberry.ID = field("Stays the same when the document is saved again.")
    kind: str = field("SalesOrder, Invoice, PurchaseOrder, GoodsReceipt, or a kind that a definition names.")
    number: str = field("Unique within its kind and company.")
    status: DocumentStatus = field("Where it stands.")
    company: str = field("The code of the company that it belongs to.")
    branch: str = field("The code of the branch that it belongs to.")
    account: str | None = field("The customer's or supplier's code.")
    account_name: str | None = field("The customer's or supplier's name.", read("buyer.name"))
    account_address: str | None = field("Their postal address.", read("buyer.address"))
    account_tax_id: str | None = field("Their tax registration number.", read("buyer.tax_id"))
    buyer_reference: str | None = field("The buyer's own reference, such as their order number.")
    seller_name: str | None = field(
        "The company's name. A made document keeps it as it was.", read("seller.name")
    )
    seller_address: str | None = field(
        "The company's address. A made document keeps it as it was.", read("seller.address")
    )
    seller_tax_id: str | None = field(
        "The company's tax number. A made document keeps it as it was.", read("seller.tax_id")
    )
    date: dt.date = field("The document's date.")
    payment_days: int | None = field("Days from its date until payment is due.")
    due_date: dt.date | None = field("Its date plus paymentDays.")
    currency: str = field("An ISO 4217 code.")
    attributes: JSON = field("Further values to filter by, such as route and salesExecutive.")
    net: Decimal = field("The sum of its lines' nets.", name="netAmount")
    tax: Decimal = field("The sum of the tax at each rate.", name="taxAmount")
    total: Decimal = field("Net plus tax.", name="totalAmount")
    tax_by_rate: list[TaxByRate] = field("Lowest rate first.")
    source_updated_at: dt.datetime | None = field("When the system that owns it last changed it, if it said.")
    created_at: dt.datetime = field("When it was first saved, or made.")
    created_by: User | None = field(
        "Who first saved it, or submitted the batch that made it. Null if that was not recorded.",
        lookups.follow(lookups.user, "created_by"),
    )
    batch_number: str | None = field("The number of the batch that made it, even if that is deleted.")
    batch: Annotated["Batch", strawberry.lazy("graph.types.batches")] | None = field(
        "The batch that made it, unless that is deleted.", lookups.follow(lookups.batch, "batch_id")
    )
    lines: Connection[DocumentLine] = field("By number.", _lines)


@strawberry.type(description="What a branch has of an item.")
class StockLevel:
    item: str = field("The item's code.")
    on_hand: Decimal = field("Never below zero.")
