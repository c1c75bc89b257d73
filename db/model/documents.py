"""A document, whoever saves, makes, previews, prints or exports it.

A field of `GivenLine` or `GivenHeader` is stored, checked, imported, copied to targets and exported with no
further code.
"""

import datetime as dt
from calendar import monthrange
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Context, Decimal

from db.model.codes import AdjustmentBilling, AdjustmentType, DocumentStatus, InvoiceFormat, TaxCategory
from db.model.corrections import Corrections
from db.model.fields import (
    Code,
    Country,
    Currency,
    Days,
    Email,
    Endpoint,
    Form,
    Json,
    Language,
    Ordinal,
    Percent,
    Quantity,
    declared,
)

ZERO, HUNDRED = Decimal(0), Decimal(100)
MILLIONTH = Decimal("0.000001")  # the finest step of a quantity or a price
# So wide that no product or sum of accepted inputs is rounded. Only `quantize` rounds, half away from zero.
EXACT = Context(prec=100, rounding=ROUND_HALF_UP)


@dataclass(frozen=True, slots=True)
class Party:
    name: str | None = None
    address: str | None = None
    tax_id: Code | None = None
    city: str | None = None
    postal_code: Code | None = None
    region: str | None = None
    country: Country | None = None
    email: Email | None = None
    endpoint: Endpoint | None = None


@dataclass(frozen=True, slots=True)
class Seller(Party):
    registration_id: Code | None = None
    contact_name: str | None = None
    phone: Code | None = None
    iban: Code | None = None
    bic: Code | None = None
    currency: Currency | None = None
    footer: str | None = None
    logo_id: Code | None = None
    # What a French seller's invoices must say. Left out, the law's own terms are stated.
    late_penalty_terms: str | None = None
    recovery_fee_terms: str | None = None
    early_payment_terms: str | None = None


NOBODY = Party()

Rate = tuple[Decimal | None, TaxCategory | None]  # a tax percent and category, as far as they are stated
BY_OWN_TAXES = ZERO, TaxCategory.STANDARD  # in place of a rate, on what its document's `taxes` apply to
UNTAXED: Rate = ZERO, None
ANY_TAX = "Tax"  # the name of a tax that has none


class Taxed:
    __slots__ = ()
    tax_percent: Decimal | None
    tax_category: TaxCategory | None

    @property
    def rate(self) -> Rate:
        return self.tax_percent, self.tax_category


@dataclass(slots=True)
class GivenLine(Taxed):
    """What a caller says of a line."""

    number: Ordinal
    item: Code
    quantity: Quantity
    unit_price: Decimal
    description: str | None = None
    unit: Code | None = None
    discount_percent: Percent = ZERO
    tax_percent: Percent | None = None
    stocked: bool = True
    amount: Decimal | None = None  # wins over the price; on a made line, what it was billed for
    tax_category: TaxCategory | None = None
    taxable: bool = True
    stated_tax: Decimal | None = None  # its own part of its document's tax, which is evidence for its rate

    @property
    def is_negative(self) -> bool:
        return (self.amount or self.unit_price or 0) < 0


RATE_FIELDS = frozenset(Taxed.__annotations__)
MONEY_FIELDS = tuple(each.name for each in declared(GivenLine) if each.form is Decimal)  # they carry its sign
EVIDENCE = ("stated_tax",)  # it only helps to find a rate
# With its quantity, these decide what a line is billed for.
PRICE_FIELDS = tuple(
    each.name
    for each in declared(GivenLine)
    if each.form in (Decimal, Form.PERCENT, TaxCategory) and each.name not in EVIDENCE
)


@dataclass(slots=True)
class Line(GivenLine):
    id: int = 0
    document_id: int = 0
    net: Decimal = ZERO
    # The rest is set on made lines.
    source_line_id: int | None = None
    exact_amount: Decimal | None = None  # before rounding
    order_number: str | None = None  # these two only where orders were merged
    buyer_reference: str | None = None
    delivery_date: dt.date | None = None  # these three only where its document's lines differ in them
    despatch_number: str | None = None
    customer_order_number: str | None = None
    # These three only on a credit note for a return that names its invoice.
    source_quantity: Decimal | None = None  # what it uses up of the return's line, which may take several
    credited_line_id: int | None = None  # the invoice's line that it uses up
    credited_position: int | None = None  # the invoice's charge that it gives back
    source_document_number: str | None = field(default=None, kw_only=True)
    source_document_kind: str | None = field(default=None, kw_only=True)
    source_line_number: int | None = field(default=None, kw_only=True)

    @property
    def converted_quantity(self) -> Decimal:
        """Of its source line."""
        return self.quantity if self.source_quantity is None else self.source_quantity


@dataclass(slots=True)
class Share(Taxed):
    """The part of an adjustment that is taxed at one rate. An allowance's is negative."""

    tax_percent: Decimal | None
    tax_category: TaxCategory | None
    amount: Decimal
    net: Decimal = ZERO


@dataclass(slots=True)
class GivenAdjustment(Taxed):
    """An allowance or charge on a whole document. Without a rate it follows the lines' rates."""

    type: AdjustmentType
    reason: str
    amount: Decimal | None = None
    percent: Percent | None = None
    tax_percent: Percent | None = None
    tax_category: TaxCategory | None = None
    billing: AdjustmentBilling | None = None

    @property
    def has_own_rate(self) -> bool:
        return self.rate != (None, None)

    @property
    def sign(self) -> int:
        return -1 if self.type is AdjustmentType.ALLOWANCE else 1


@dataclass(slots=True)
class Adjustment(GivenAdjustment):
    shares: tuple[Share, ...] = ()
    # The rest is set on made documents.
    source_id: int | None = None
    source_position: int | None = None
    order_number: str | None = None  # only where orders were merged
    # In the document that merged its source with others, the numbers of that source's lines.
    first_line: int | None = None
    last_line: int | None = None
    deducts_credits: bool = False  # on a credit note: money that earlier ones gave back on its invoice

    @property
    def signed_amount(self) -> Decimal:
        return sum((share.amount for share in self.shares), ZERO)

    @property
    def billed_amount(self) -> Decimal:
        return self.signed_amount * self.sign + ZERO

    @property
    def net_amount(self) -> Decimal:
        return sum(share.net for share in self.shares) * self.sign + ZERO


@dataclass(slots=True)
class DocumentTax:
    """A tax on a whole document. An amount wins over a percent, and is evidence for its lines' rates."""

    name: str | None
    percent: Percent | None = None
    amount: Decimal | None = None
    collected_by: Code | None = None  # a marketplace, which owes it in the seller's place
    spares_charges: bool = False  # worked out: it leaves out the charges that the other taxes are on


@dataclass(slots=True)
class Tax:
    """A document's tax in one category and at one rate."""

    percent: Decimal
    net_amount: Decimal
    tax_amount: Decimal
    category: TaxCategory = TaxCategory.STANDARD
    name: str | None = None
    country: str | None = None
    is_effective: bool = False  # nobody gave its percent, which is only tax over net and is never shown
    collected_by: str | None = None


@dataclass(slots=True)
class CompanyAmounts:
    """A document's amounts in the currency of the books. The first three add up to what is payable."""

    taxes: tuple[Decimal, ...]  # these two for each row of its breakdown
    nets: tuple[Decimal, ...]  # a net that several rows tax is in one of them
    rounding: Decimal
    due: Decimal


@dataclass(slots=True)
class GivenHeader:
    """What a caller says of a document, above its lines."""

    kind: Code
    number: Code
    company: Code
    branch: Code
    date: dt.date
    currency: Currency
    account: Code | None = None
    buyer: Party = NOBODY  # the account's details, also where the account is a supplier
    buyer_reference: str | None = None
    payment_days: Days | None = None
    attributes: Json = field(default_factory=dict)
    source_updated_at: dt.datetime | None = None
    note: str | None = None
    delivery_date: dt.date | None = None
    due_at_month_end: bool | None = None
    prepaid: bool = False
    prices_include_tax: bool = False
    tax_category: TaxCategory | None = None
    tax_exemption_reason: str | None = None
    exchange_rate: Quantity | None = None
    adjustments: tuple[Adjustment, ...] = ()
    taxes: tuple[DocumentTax, ...] = ()
    stated_total: Decimal | None = None
    ship_to_name: str | None = None
    ship_to_address: str | None = None
    ship_to_city: str | None = None
    ship_to_postal_code: Code | None = None
    ship_to_region: str | None = None
    ship_to_country: Country | None = None
    customer_order_number: str | None = None
    tax_country: Country | None = None
    paid_amount: Decimal | None = None  # above zero, and never beside `prepaid`
    marketplace: Code | None = None  # such as eBay
    needs_shipping: bool | None = None
    is_business_order: bool | None = None
    original_number: Code | None = None  # the invoice or order that a return belongs to

    @property
    def states_its_tax(self) -> bool:
        return bool(self.taxes) or self.stated_total is not None


@dataclass(slots=True)
class Document(GivenHeader):
    """Lists read only its row. `with_lines` in domain/documents/loading.py makes it whole."""

    id: int = 0
    status: DocumentStatus = DocumentStatus.CONFIRMED
    is_on_manual_hold: bool = False  # only a release lifts this hold, and no save
    # While it is cancelled by hand, which only reopening lifts: the status that saves have given it.
    saved_status: DocumentStatus | None = None
    hold_reason: str | None = None  # why an import has held it
    # On a return that an import saved, and its credit notes: with it, its order's credits come to this much.
    refund_total: Decimal | None = None
    corrections: Corrections | None = None
    seller: Seller | None = None  # a made document's own copy; a saved one is read with its company's
    line_count: int = 0
    net: Decimal = ZERO
    tax: Decimal = ZERO
    tax_by_rate: tuple[Tax, ...] = ()  # lowest rate first
    rounding: Decimal = ZERO
    created_at: dt.datetime | None = None
    created_by: int | None = None
    # The rest is set on the documents that the engine makes.
    batch_id: int | None = None
    batch_number: str | None = None
    conversion_key: str | None = None
    source_field: str | None = None
    stock_sign: int | None = None  # what each stocked unit did to stock: -1, 0 or 1
    series_run: str | None = None  # the series' edition and year, within which serials have no gap
    serial: int | None = None
    source_number: str | None = None  # these two unless it has several sources
    source_date: dt.date | None = None
    order_number: str | None = None  # these two along any chain, where all its lines share them
    despatch_number: str | None = None
    delivery_start: dt.date | None = None  # where its lines' dates differ; the last is its delivery date
    reference: str | None = None  # of the confirmation that made it
    source_paid_amount: Decimal | None = None  # as it was when this was made
    company_amounts: CompanyAmounts | None = None  # where it is in another currency than its company
    has_own_name: bool = False  # these two where its order gave the buyer's, and not its account
    has_own_email: bool = False
    language: Language | None = None
    invoice_format: InvoiceFormat | None = None
    original_id: int | None = None  # these two of the one invoice that a credit note names
    original_date: dt.date | None = None
    credit_reason: str | None = None
    rebills: bool = False  # a credit note that made its quantity pending on the order again
    lines: list[Line] = field(default_factory=list, kw_only=True)

    @property
    def status_as_saved(self) -> DocumentStatus:
        return self.saved_status or self.status

    @property
    def is_from_named_return(self) -> bool:
        return any(line.source_quantity is not None for line in self.lines[:1])

    @property
    def total(self) -> Decimal:
        return EXACT.add(self.net, self.tax)

    @property
    def payable(self) -> Decimal:
        """Whether or not it is paid already."""
        return EXACT.add(self.total, self.rounding)

    @property
    def paid(self) -> Decimal:
        return self.payable if self.prepaid else self.paid_amount or ZERO.quantize(self.payable)

    @property
    def due_amount(self) -> Decimal:
        """More may be paid than an order comes to while its rates are open."""
        payable = self.payable
        if not (self.prepaid or self.paid_amount):
            return payable
        return max(ZERO.quantize(payable), EXACT.subtract(payable, self.paid))

    @property
    def due_date(self) -> dt.date | None:
        if self.payment_days is None and not self.due_at_month_end:
            return None
        due = self.date + dt.timedelta(self.payment_days or 0)
        return due.replace(day=monthrange(due.year, due.month)[1]) if self.due_at_month_end else due


@dataclass(slots=True)
class Deletion:
    """What is remembered of a deleted document."""

    kind: str
    company: str
    number: str
    source_updated_at: dt.datetime
    content: bytes | None
    branch: str | None
    date: dt.date | None
    buyer_marks: str | None
    was_cancelled: bool | None


@dataclass(frozen=True, slots=True)
class UnsavedVersion:
    """What is remembered of a version that is not stored, so that no import brings in an older one."""

    kind: str
    company: str
    number: str
    date: dt.date  # tells it from another store's document of that number
    source_updated_at: dt.datetime | None  # None is stored as the present time
    is_cancelled: bool
    branch: str
    buyer_marks: str


@dataclass(slots=True)
class Credited:
    """A saved invoice of which a credit note stands."""

    invoice_id: int
    credit_note: str  # the number of one of them
    exceeds_invoice: bool
