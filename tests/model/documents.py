"""The model's documents, and the conversions between their kinds."""

from dataclasses import dataclass, field
from fractions import Fraction

from tests.support.builders import INVOICING

ORDER, NOTE, INVOICE = "SalesOrder", "DeliveryNote", "Invoice"
PREFIXES = {NOTE: "DN", INVOICE: "INV"}
BRANCHES, ITEMS, ACCOUNTS = ("NORTH", "SOUTH"), ("TEA", "RICE", "SALT"), ("ANN", "BOB", None)
FIELD = "pendingInvoiceQuantity"  # every conversion consumes it, so a line has one pool


@dataclass(frozen=True)
class Conversion:
    key: str
    source_kind: str
    target_kind: str
    takes_stock: bool


INVOICE_ORDER = Conversion(INVOICING, ORDER, INVOICE, takes_stock=True)
DELIVER_ORDER = Conversion("deliver", ORDER, NOTE, takes_stock=True)
INVOICE_NOTE = Conversion("bill", NOTE, INVOICE, takes_stock=False)
CONVERSIONS = INVOICE_ORDER, DELIVER_ORDER, INVOICE_NOTE


@dataclass(eq=False)
class Document:
    kind: str
    number: str
    branch: str
    date: str
    currency: str
    account: str | None
    status: str = "CONFIRMED"
    lines: list = field(default_factory=list, repr=False)
    made_by: Conversion | None = None
    id: str = ""


@dataclass(eq=False)
class Line:
    document: Document
    number: int
    item: str
    quantity: Fraction
    price: Fraction
    discount: Fraction
    tax: Fraction
    stocked: bool
    elsewhere: Fraction = Fraction(0)
    source: "Line | None" = None
    carried: Fraction = Fraction(0)  # what the roundings of its source's earlier parts add to its net
    id: str = ""
