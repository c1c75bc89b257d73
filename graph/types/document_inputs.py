"""Documents and stock, going in."""

import datetime as dt
from decimal import Decimal

import strawberry
from strawberry.scalars import JSON

from db.model.codes import DocumentStatus
from domain.documents.saving import inputs
from graph.describe import field, filled, optional


@strawberry.input(description="How much of a line another system has converted.")
class ConvertedElsewhereInput:
    pending_quantity_field: str = field("A field that a definition consumes, such as pendingInvoiceQuantity.")
    quantity: Decimal = field("The total so far, not an increment.")


@strawberry.input(description="One item on a document.")
class DocumentLineInput:
    number: int = field("Identifies the line within its document. From 1.")
    item: str = field("The item's code. It may stand on several lines.")
    description: str | None = optional("The item in words.")
    quantity: Decimal = field("Above zero, with at most 6 decimals.")
    unit: str | None = optional("What the quantity counts.")
    unit_price: Decimal = field("With at most 6 decimals. It may be zero or negative.")
    discount_percent: Decimal | None = optional("From 0 to 100.")
    tax_percent: Decimal | None = optional("From 0 to 100.")
    stocked: bool = field("False for services and charges, which need no stock.", default=True)
    converted_elsewhere: list[ConvertedElsewhereInput] | None = optional(
        "A field that is left out stays as it was. Give 0 to clear one."
    )


@strawberry.input(description="A whole document. Its kind, company and number identify it.")
class DocumentInput:
    kind: str = field("SalesOrder, Invoice, PurchaseOrder, GoodsReceipt, or a kind that a definition names.")
    number: str = field("Unique within its kind and company.")
    status: DocumentStatus | None = optional("Left out: unchanged, or CONFIRMED when new.")
    source_updated_at: dt.datetime | None = optional("A save that is older than the stored one is ignored.")
    company: str = field("The company's code. It comes to exist when first named.")
    branch: str = field("The branch's code. It comes to exist when first named.")
    account: str | None = optional("The customer's or supplier's code.")
    account_name: str | None = optional("The customer's or supplier's name.")
    account_address: str | None = optional("Their postal address, on one or more lines.")
    account_tax_id: str | None = optional("Their tax registration number.")
    buyer_reference: str | None = optional("The buyer's own reference, such as their order number.")
    payment_days: int | None = optional("Days to pay. Left out: documents made from it take the company's.")
    date: dt.date = field("The document's date.")
    currency: str = field("An ISO 4217 code.")
    attributes: JSON | None = optional("An object of further values, such as route and salesExecutive.")
    lines: list[DocumentLineInput] = field("All of its lines. A stored line that is missing here is removed.")


def to_document(given: DocumentInput) -> inputs.DocumentInput:
    return inputs.DocumentInput.from_flat(**filled(given, lines=[_to_line(line) for line in given.lines]))


def _to_line(given: DocumentLineInput) -> inputs.LineInput:
    line = inputs.LineInput(**filled(given))
    if given.converted_elsewhere:
        line.converted_elsewhere = [
            (each.pending_quantity_field, each.quantity) for each in given.converted_elsewhere
        ]
    return line


@strawberry.input(description="What a branch has of an item.")
class StockLevelInput:
    company: str = field("The company's code.")
    branch: str = field("The branch's code.")
    item: str = field("The item's code.")
    on_hand: Decimal = field("The new level. Zero or more.")
    expected_on_hand: Decimal | None = optional("Refuse with STOCK_CHANGED unless this is what is stored.")
