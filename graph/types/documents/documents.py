"""Documents and their lines."""

import datetime as dt
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import strawberry
from strawberry.scalars import JSON

from db.documents import billed_differences, document_lines, pools, unsigned_rests
from db.model import documents as model
from db.model.codes import AdjustmentBilling, AdjustmentType, DocumentStatus, InvoiceFormat, TaxCategory
from db.model.drops import NO_POOL
from db.search import listings
from db.setup import conversions
from domain.conversions.usable import not_available
from domain.documents import money
from domain.documents.tax_categories import exemption_reasons, shown
from graph import lookups
from graph.context import Info
from graph.describe import argument, field, read
from graph.types.access import User
from graph.types.activity import Activity, activity_of_document, void_reason, voided_at, voided_by
from graph.types.documents.actions import DocumentAction, actions_of_document
from graph.types.documents.credits import Billing, billings, credit_notes, credited_amount, original, sources
from graph.types.documents.mails import Mail, latest_mail, mails_of_document, sent_at
from graph.types.documents.parties import Seller
from graph.types.documents.postings import Posting, postings_of_document
from graph.types.pages import After, Connection, First, Pages, paged_within

if TYPE_CHECKING:
    from graph.types.batches.batches import Batch


@strawberry.type(description="What has become of a line's quantity, for one pending-quantity field.")
class LineQuantities:
    pending: Decimal = field("The quantity less what is dropped, or converted here or elsewhere.")
    held: Decimal = field("What open batches have reserved.")
    available: Decimal = field("Pending less held, and never below zero.")
    converted: Decimal = field("What stands on documents that batches made.", name="convertedHere")
    elsewhere: Decimal = field("What another system has converted.", name="convertedElsewhere")
    dropped: Decimal = field("What is never to be converted.")


OptionalConversion = Annotated[
    str | None,
    argument("The conversion's key. Leave it out only for a made document that no conversion takes."),
]


def _quantities(root: model.Line | model.Document, info: Info, conversion: OptionalConversion = None) -> Any:
    context = info.context
    query = pools.summed_quantities if isinstance(root, model.Document) else pools.quantities

    async def load_all(ids: list[int]) -> list[pools.Quantities]:
        if conversion is None:
            reading = query(None, NO_POOL, ids)
        elif definition := await context.first(conversions.by_key(context.reach, conversion)):
            reading = query(definition.source_kind, definition.pending_quantity_field, ids)
        else:
            raise not_available(conversion, "conversion")
        found = {row.id: row for row in await context.all(reading)}
        return [found.get(each) or pools.Quantities(each, *[Decimal(0)] * 6) for each in ids]

    return context.load((query, conversion), root.id, load_all)


def _target_lines(root: model.Line, info: Info) -> Any:
    return info.context.children(
        "source_line_id", root.id, partial(document_lines.by_sources, info.context.reach)
    )


def _own_or_documents(name: str) -> Callable[..., Any]:
    """A line holds such a fact only where its document's lines differ in it."""

    async def resolve(root: model.Line, info: Info) -> Any:
        return getattr(root, name) or getattr(await lookups.document(info, root.document_id), name, None)

    return resolve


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
    unit_price: Decimal = field("Before discount. It includes tax if its document's prices do.")
    amount: Decimal | None = field(
        "Its total after discount, as it was given or billed, on the basis of its price."
    )
    discount_percent: Decimal = field("From 0 to 100.")
    tax_percent: Decimal = field(
        "From 0 to 100. Zero also where none is stated.", lambda root: root.tax_percent or Decimal(0)
    )
    stated_tax_percent: Decimal | None = field(
        "Null where it is left to the company's default or the document's taxes.",
        lambda root: None if root.rate == model.BY_OWN_TAXES else root.tax_percent,
    )
    tax_category: TaxCategory = field("How it is taxed.", lambda root: shown(root.rate)[1])
    taxable: bool = field("False for what bears no tax, such as a gift card.")
    stated_tax: Decimal | None = field("The tax that was charged on it, if that was given.")
    stocked: bool = field("False for services and charges, which need no stock.")
    net: Decimal = field("What it comes to without tax, rounded.", name="netAmount")
    order_number: str | None = field("On a consolidated document, the number of its order.")
    buyer_reference: str | None = field("On a consolidated document, its order's buyer's reference.")
    delivery_date: dt.date | None = field("When it was supplied.", _own_or_documents("delivery_date"))
    despatch_number: str | None = field(
        "The delivery note that it came by.", _own_or_documents("despatch_number")
    )
    customer_order_number: str | None = field(
        "The number of the buyer's own order.", _own_or_documents("customer_order_number")
    )
    source_line: "DocumentLine | None" = field(
        "The line that it was converted from.", lookups.follow(lookups.line, "source_line_id")
    )
    credited_line: "DocumentLine | None" = field(
        "On a return's credit note: the invoice's line that it uses up.",
        lookups.follow(lookups.line, "credited_line_id"),
    )
    target_lines: list["DocumentLine"] = field(
        "The lines made from it, on void documents too.", _target_lines
    )
    quantities: LineQuantities = field(
        "What is pending, held and available to a conversion. All zero if that takes another kind.",
        _quantities,
    )


@strawberry.type(description="An allowance or charge on a whole document.")
class Adjustment:
    type: AdjustmentType = field("Whether it lowers or raises the net.")
    reason: str = field("What it is for.")
    billed_amount: Decimal = field("What it comes to here, with tax if prices include it.", name="amount")
    net_amount: Decimal = field("The same without tax.")
    percent: Decimal | None = field("Of the lines' value, if it was given so.")
    tax_percent: Decimal | None = field("Null if it is shared among the lines' rates.")
    tax_category: TaxCategory | None = field("Null if it follows from the rate.")
    billing: AdjustmentBilling = field("How it is billed in parts.")
    order_number: str | None = field("On a consolidated document, the number of its order.")


@strawberry.type(description="A tax on a whole document.")
class DocumentTax:
    name: str = field("Such as GST.")
    percent: Decimal | None = field("If it was given.")
    amount: Decimal | None = field("If it was stated. taxByRate has what each tax comes to.")
    collected_by: str | None = field("The marketplace that collected it, and owes it.")


@strawberry.type(description="A document's tax in one category and at one rate.")
class TaxByRate:
    category: TaxCategory = field("The category.")
    name: str | None = field("Of one of the document's own taxes.")
    country: str | None = field("Whose tax it is, where that is known.")
    percent: Decimal = field("The rate, or else the tax over the net.")
    is_effective: bool = field("True if nobody gave the rate. Then show the amount alone.")
    collected_by: str | None = field("The marketplace that collected it, and owes it.")
    net_amount: Decimal = field("The sum of the nets at this rate.")
    tax_amount: Decimal = field("The tax on that sum, rounded once, unless an amount was agreed.")


def _lines(root: model.Document, info: Info, first: First = 50, after: After = None) -> Pages:
    pages = paged_within(info, "document lines", document_lines.by_number, root.id, first, after)
    pages.count = lambda: root.line_count
    return pages


async def _shown_account_name(root: model.Document, info: Info) -> Any:
    if root.buyer.name or not root.account:
        return root.buyer.name
    found = await info.context.row("account name", root.id, listings.account_names)
    return found and found.name


def _refund_allowance(root: model.Document) -> Decimal:
    refunds = root.corrections.refunds if root.corrections else ()
    return money.rounded(money.total([each.amount for each in refunds]), root.currency)


async def _billed_difference(root: model.Document, info: Info) -> Any:
    found = await info.context.row("billed difference", root.id, billed_differences.shown)
    return found.amount if found else money.rounded(model.ZERO, root.currency)


def _has_unsigned_rest(root: model.Document, info: Info) -> Any:
    async def load_all(ids: list[int]) -> list[bool]:
        found = set(await info.context.all(unsigned_rests.among(ids)))
        return [each in found for each in ids]

    return info.context.load("unsigned rest", root.id, load_all)


@strawberry.type(description="An order, invoice or other business document.")
class Document:
    id: strawberry.ID = field("Stays the same when the document is saved again.")
    kind: str = field("A built-in kind, such as SalesOrder or Invoice, or one that a definition names.")
    number: str = field("Unique within its kind and company.")
    status: DocumentStatus = field("Where it stands.")
    company: str = field("The code of the company that it belongs to.")
    branch: str = field("The code of the branch that it belongs to.")
    account: str | None = field("The customer's or supplier's code.")
    account_name: str | None = field("The customer's or supplier's name.", read("buyer.name"))
    shown_account_name: str | None = field(
        "accountName, or else the saved account's name. Searching and sorting go by it.", _shown_account_name
    )
    account_address: str | None = field("Their street address.", read("buyer.address"))
    account_city: str | None = field("Their city.", read("buyer.city"))
    account_postal_code: str | None = field("Their postal code.", read("buyer.postal_code"))
    account_region: str | None = field("Their state, province or county.", read("buyer.region"))
    account_country: str | None = field("An ISO 3166-1 code of two letters.", read("buyer.country"))
    account_email: str | None = field("Their e-mail address.", read("buyer.email"))
    account_endpoint: str | None = field("Their electronic address, as SCHEME:ID.", read("buyer.endpoint"))
    account_tax_id: str | None = field("Their tax registration number.", read("buyer.tax_id"))
    buyer_reference: str | None = field("The reference by which the buyer routes invoices.")
    customer_order_number: str | None = field("The number of the buyer's own order.")
    ship_to_name: str | None = field("Who receives the goods.")
    ship_to_address: str | None = field("Their street address.")
    ship_to_city: str | None = field("Their city.")
    ship_to_postal_code: str | None = field("Their postal code.")
    ship_to_region: str | None = field("Their state, province or county.")
    ship_to_country: str | None = field("An ISO 3166-1 code of two letters.")
    tax_country: str | None = field(
        "The country whose tax it bears: as given, or as worked out for a target."
    )
    marketplace: str | None = field("Such as eBay, if it was sold on one.")
    needs_shipping: bool | None = field("False if it is all services or downloads.")
    is_business_order: bool | None = field("Whether the marketplace knows the buyer as a business.")
    original_number: str | None = field("The invoice or order that a return or its credit note belongs to.")
    paid: Decimal = field("What the buyer has paid of it.", name="paidAmount")
    hold_reason: str | None = field("Why an import has put it on hold.")
    billed_difference: Decimal = field(
        "What is billed of this order would now come to this much more, with tax. Zero once it is dismissed.",
        _billed_difference,
    )
    has_unsigned_rest: bool = field(
        "A confirmation of this note left a rest or was rejected. No select-all or schedule takes it.",
        _has_unsigned_rest,
    )
    refund_allowance: Decimal = field(
        "Money that was given back before this order's invoice was corrected, with tax. "
        "Its later invoices allow for it, and its own total does not.",
        _refund_allowance,
    )
    seller: Seller = field("The company's details. A made document keeps them as they were.")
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
    due_date: dt.date | None = field("Its date plus paymentDays, or the end of that month.")
    due_at_month_end: bool = field(
        "Whether it is due at a month's end.", lambda root: bool(root.due_at_month_end)
    )
    prepaid: bool = field("Whether all of it is paid already.")
    delivery_date: dt.date | None = field("When it was supplied, or the last day of that period.")
    delivery_start: dt.date | None = field("The first day of the period, where its lines' days differ.")
    order_number: str | None = field("The order that all its lines come from, along any chain.")
    despatch_number: str | None = field("The delivery note that all its lines came by.")
    reference: str | None = field("That of the confirmation that made it.")
    note: str | None = field("A text for the customer.")
    currency: str = field("An ISO 4217 code.")
    exchange_rate: Decimal | None = field("Units of the company's currency for one of the document's.")
    prices_include_tax: bool = field("Whether its prices, amounts and adjustments include tax.")
    tax_category: TaxCategory | None = field("Of its lines that have none of their own.")
    tax_exemption_reason: str | None = field(
        "Why it bears no tax: as given, or else the categories' legal wording.",
        lambda root: exemption_reasons(root),
    )
    adjustments: list[Adjustment] = field("Its allowances and charges.")
    taxes: list[DocumentTax] = field("Its taxes as a whole. A target has none where its lines have rates.")
    stated_total: Decimal | None = field("The total that was agreed, or a target's share of it.")
    attributes: JSON = field("Further values to filter by, such as route and salesExecutive.")
    net: Decimal = field("Its lines less allowances plus charges, without tax.", name="netAmount")
    tax: Decimal = field("The sum of the tax at each rate.", name="taxAmount")
    total: Decimal = field("Net plus tax.", name="totalAmount")
    rounding: Decimal = field("What brings the total to the stated one.", name="roundingAmount")
    due_amount: Decimal = field("The total plus the rounding, less what is paid.")
    company_tax_amount: Decimal | None = field(
        "Its tax in seller.currency, given that and an exchangeRate.",
        lambda root: money.tax_in_company_currency(root),
    )
    tax_by_rate: list[TaxByRate] = field("Lowest rate first.")
    source_updated_at: dt.datetime | None = field("When the system that owns it last changed it, if it said.")
    created_at: dt.datetime = field("When it was first saved, or made.")
    created_by: User | None = field(
        "Who first saved it, or submitted the batch that made it. Null if that was not recorded.",
        lookups.follow(lookups.user, "created_by"),
    )
    voided_at: dt.datetime | None = field("When it was voided, if that was recorded.", voided_at)
    voided_by: User | None = field("Who voided it, if that was recorded.", voided_by)
    void_reason: str | None = field("Why it was voided, if they said.", void_reason)
    source_number: str | None = field("The document that it was made from, unless there were several.")
    source_date: dt.date | None = field("That document's date.")
    credit_reason: str | None = field("Why a credit note was made.")
    original_date: dt.date | None = field("Of the invoice that a credit note names.")
    credited_amount: Decimal = field(
        "Of an invoice: what its standing credit notes give back, with tax.", credited_amount
    )
    credit_notes: list["Document"] = field("Of an invoice: those that stand, oldest first.", credit_notes)
    original: "Document | None" = field("What a return names, or a credit note's invoice.", original)
    sources: list["Document"] = field("The documents that it was made from.", sources)
    billings: list[Billing] = field("Of an order, along any chain. Newest first.", billings)
    rebills: bool = field("Whether this credit note made its quantity pending on the order again.")
    language: str | None = field("Of a made document: its account's or company's at the time.")
    invoice_format: InvoiceFormat | None = field(
        "Of a made document: its account's or company's at the time."
    )
    batch_number: str | None = field("The number of the batch that made it, even if that is deleted.")
    batch: Annotated["Batch", strawberry.lazy("graph.types.batches.batches")] | None = field(
        "The batch that made it, unless that is deleted.", lookups.follow(lookups.batch, "batch_id")
    )
    sent_at: dt.datetime | None = field("When the mail server last accepted it.", sent_at)
    mail: Mail | None = field("Its latest mail. Null if nobody has asked to send it.", latest_mail)
    mails: Connection[Mail] = field("Every mail of it, oldest first.", mails_of_document)
    postings: list[Posting] = field("How it stands in other systems, by their names.", postings_of_document)
    actions: list[DocumentAction] = field("What you may do with it now, and why not.", actions_of_document)
    lines: Connection[DocumentLine] = field("By number.", _lines)
    activity: Connection[Activity] = field(
        "Its history, and the making and voiding of what was made from it. Newest first.",
        activity_of_document,
    )
    quantities: LineQuantities = field("The sums of its lines' quantities.", _quantities)
