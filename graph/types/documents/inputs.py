"""Documents, going in."""

import datetime as dt
from decimal import Decimal

import strawberry
from strawberry.scalars import JSON

from db.model.codes import AdjustmentBilling, AdjustmentType, DocumentStatus, TaxCategory
from db.model.documents import Adjustment, DocumentTax
from domain.documents.saving import inputs
from graph.describe import field, filled, optional


@strawberry.input(description="How much of a line another system has converted.")
class ConvertedElsewhereInput:
    pending_quantity_field: str = field("A field that a definition consumes, such as pendingInvoiceQuantity.")
    quantity: Decimal = field("The total so far, not an increment.")
    includes_posted_to: str | None = optional(
        "The quantity is that system's own count, so it includes our documents that are posted there."
    )


@strawberry.input(description="One item on a document.")
class DocumentLineInput:
    number: int = field("Identifies the line within its document. From 1.")
    item: str = field("The item's code. It may stand on several lines.")
    description: str | None = optional("The item in words.")
    quantity: Decimal = field("Above zero, with at most 6 decimals.")
    unit: str | None = optional("What the quantity counts.")
    unit_price: Decimal | None = optional("With at most 6 decimals. It may be zero or negative.")
    amount: Decimal | None = optional("The line's total after discount. It wins over unitPrice; give either.")
    discount_percent: Decimal | None = optional("From 0 to 100.")
    tax_percent: Decimal | None = optional("From 0 to 100. Left out: targets take the company's default.")
    tax_category: TaxCategory | None = optional("Left out: the document's, the account's, or by the rate.")
    taxable: bool | None = optional("False for what bears no tax, such as a gift card.")
    stated_tax: Decimal | None = optional("The tax that was charged on it. It is evidence for its rate.")
    stocked: bool = field("False for services and charges, which need no stock.", default=True)
    converted_elsewhere: list[ConvertedElsewhereInput] | None = optional(
        "A field that is left out stays as it was. Give 0 to clear one."
    )


@strawberry.input(description="An allowance or charge on a whole document.")
class AdjustmentInput:
    type: AdjustmentType = field("Whether it lowers or raises the net.")
    reason: str = field("What it is for, as the invoice shows it.")
    amount: Decimal | None = optional("Zero or more. Give this or percent.")
    percent: Decimal | None = optional("Of the lines' value.")
    tax_percent: Decimal | None = optional("Left out: it is shared among the lines' rates by their value.")
    tax_category: TaxCategory | None = optional("As on a line.")
    billing: AdjustmentBilling | None = optional("Left out: PRO_RATA for an allowance, FIRST for a charge.")


@strawberry.input(description="A tax on a whole document. Its amount is evidence for the rates of its lines.")
class DocumentTaxInput:
    name: str = field("Such as GST.")
    percent: Decimal | None = optional("Of the document's net.")
    amount: Decimal | None = optional("What was charged. It wins over percent; give either.")
    collected_by: str | None = optional("The marketplace that collected it, and owes it.")


@strawberry.input(description="A whole document. Its kind, company and number identify it.")
class DocumentInput:
    kind: str = field("A built-in kind, such as SalesOrder or SalesReturn, or one that a definition names.")
    number: str = field("Unique within its kind and company.")
    status: DocumentStatus | None = optional("Left out: unchanged, or CONFIRMED when new.")
    source_updated_at: dt.datetime | None = optional("A save that is older than the stored one is ignored.")
    company: str = field("The company's code. It comes to exist when first named.")
    branch: str = field("The branch's code. It comes to exist when first named.")
    account: str | None = optional("The customer's or supplier's code.")
    account_name: str | None = optional("The customer's or supplier's name.")
    account_address: str | None = optional("Their street address, on one or more lines.")
    account_city: str | None = optional("Their city.")
    account_postal_code: str | None = optional("Their postal code.")
    account_region: str | None = optional("Their state, province or county.")
    account_country: str | None = optional("An ISO 3166-1 code of two letters.")
    account_email: str | None = optional("Their e-mail address, or several with commas between them.")
    account_endpoint: str | None = optional("Their electronic address for e-invoices, as SCHEME:ID.")
    account_tax_id: str | None = optional("Their tax registration number.")
    buyer_reference: str | None = optional("The reference by which the buyer routes invoices.")
    customer_order_number: str | None = optional("The number of the buyer's own order.")
    ship_to_name: str | None = optional("Who receives the goods.")
    ship_to_address: str | None = optional("Their street address, on one or more lines.")
    ship_to_city: str | None = optional("Their city.")
    ship_to_postal_code: str | None = optional("Their postal code.")
    ship_to_region: str | None = optional("Their state, province or county.")
    ship_to_country: str | None = optional("An ISO 3166-1 code of two letters.")
    tax_country: str | None = optional("The country whose tax it bears. Left out: targets work it out.")
    marketplace: str | None = optional(
        "Such as eBay, if it was sold on one. There, a zero tax is not stated."
    )
    needs_shipping: bool | None = optional("False if it is all services or downloads.")
    is_business_order: bool | None = optional("Whether the marketplace knows the buyer as a business.")
    original_number: str | None = optional("On a return: the invoice or order that it belongs to.")
    paid_amount: Decimal | None = optional("What the buyer has paid, in money or by gift card.")
    payment_days: int | None = optional("Days to pay. Left out: targets take the account's or company's.")
    due_at_month_end: bool | None = optional("Make payment due at the end of the month that those reach.")
    prepaid: bool | None = optional("All of it is paid already, whatever paidAmount says.")
    delivery_date: dt.date | None = optional("When the goods or services were supplied.")
    note: str | None = optional("A text for the customer.")
    date: dt.date = field("The document's date.")
    currency: str = field("An ISO 4217 code.")
    exchange_rate: Decimal | None = optional(
        "Units of the company's currency for one of the document's. Left out: an invoice takes its month's."
    )
    prices_include_tax: bool | None = optional("Its prices, amounts and adjustments all include tax.")
    tax_category: TaxCategory | None = optional("For lines without their own. It overrides their rates.")
    tax_exemption_reason: str | None = optional("In place of the category's usual wording.")
    adjustments: list[AdjustmentInput] | None = optional("Its allowances and charges.")
    taxes: list[DocumentTaxInput] | None = optional("Its taxes as a whole, for lines without a rate.")
    stated_total: Decimal | None = optional("The total that it must come to, within a minor unit a line.")
    attributes: JSON | None = optional("An object of further values, such as route and salesExecutive.")
    lines: list[DocumentLineInput] = field("All of its lines. A stored line that is missing here is removed.")


def to_document(given: DocumentInput) -> inputs.DocumentInput:
    lines = [_to_line(line) for line in given.lines]
    adjustments = tuple(Adjustment(**filled(each)) for each in given.adjustments or ())
    taxes = tuple(DocumentTax(**filled(each)) for each in given.taxes or ())
    return inputs.DocumentInput.from_flat(**filled(given, lines=lines, adjustments=adjustments, taxes=taxes))


def _to_line(given: DocumentLineInput) -> inputs.LineInput:
    line = inputs.LineInput(**filled(given))
    if given.converted_elsewhere:
        line.converted_elsewhere = [inputs.Elsewhere(**filled(each)) for each in given.converted_elsewhere]
    return line
