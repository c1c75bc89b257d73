"""The model's documents, and the conversions between their kinds."""

from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction

from tests.invoicing.steps import CREDITING, CREDITING_RETURNS
from tests.support.builders import INVOICING

ORDER, NOTE, INVOICE, CREDIT, RETURN = "SalesOrder", "DeliveryNote", "Invoice", "CreditNote", "SalesReturn"
PREFIXES = {NOTE: "DN", INVOICE: "INV", CREDIT: "CN"}
BRANCHES, ITEMS, ACCOUNTS = ("NORTH", "SOUTH"), ("TEA", "RICE", "SALT"), ("ANN", "BOB", None)
FIELD = "pendingInvoiceQuantity"  # every conversion but crediting consumes it, so a line has one pool


@dataclass(frozen=True)
class Conversion:
    key: str
    source_kind: str
    target_kind: str
    takes_stock: bool
    restocks: bool = False  # these two are options of a credit
    rebills: bool = False


INVOICE_ORDER = Conversion(INVOICING, ORDER, INVOICE, takes_stock=True)
DELIVER_ORDER = Conversion("deliver", ORDER, NOTE, takes_stock=True)
INVOICE_NOTE = Conversion("bill", NOTE, INVOICE, takes_stock=False)
CONVERSIONS = INVOICE_ORDER, DELIVER_ORDER, INVOICE_NOTE
CREDIT_INVOICE = Conversion(CREDITING, INVOICE, CREDIT, takes_stock=False)
RESTOCK, REBILL = replace(CREDIT_INVOICE, restocks=True), replace(CREDIT_INVOICE, rebills=True)
CREDIT_RETURN = Conversion(CREDITING_RETURNS, RETURN, CREDIT, takes_stock=False)
RESTOCK_RETURN = replace(CREDIT_RETURN, restocks=True)


@dataclass(eq=False)
class Document:
    kind: str
    number: str
    branch: str
    date: str
    currency: str
    account: str | None
    status: str = "CONFIRMED"
    buyer: str | None = None  # the name
    email: str | None = None
    lines: list = field(default_factory=list, repr=False)
    made_by: Conversion | None = None
    source_number: str | None = None  # unless it has several sources
    taxes: dict | None = None  # a credit note's, by rate
    nets: dict | None = None  # by rate, where money is shared among the rates
    original: "Document | None" = None  # what a return names, or a credit note's invoice
    prices_include_tax: bool = False  # only a return's may
    allowed: Counter = field(default_factory=Counter)  # its share of an allowance for refunds, by rate
    deducted: Fraction = Fraction(0)  # earlier money, with tax
    reference: str | None = None
    is_edited: bool = False
    id: str = ""

    @property
    def is_from_return(self):
        return self.made_by in (CREDIT_RETURN, RESTOCK_RETURN)

    @property
    def stock_moves(self):
        """What making it did to stock. Every chain takes stock, and rebilling undoes only the invoice."""
        by, moves = self.made_by, Counter()
        returns = by.restocks or (by.rebills and self.lines[0].source.document.made_by.takes_stock)
        for line in self.lines:
            if line.stocked and (returns or by.takes_stock):
                moves[self.branch, line.item] += line.quantity if returns else -line.quantity
        return moves


@dataclass(eq=False)
class Line:
    document: Document
    number: int
    item: str
    quantity: Fraction
    price: Fraction
    discount: Fraction
    tax: Fraction | None
    stocked: bool
    elsewhere: Fraction = Fraction(0)
    source: "Line | None" = None
    sent_back: "Line | None" = None  # the part of it that its drops have given back to its source
    credited: "Line | None" = None  # the invoice's line, where the source is a return's
    amount: Fraction | None = None  # what a made line was billed for
    exact: Fraction | None = None  # and that before rounding
    order: str | None = None  # where orders were merged
    id: str = ""


@dataclass(frozen=True)
class Way:
    undoes_stock: bool = False
    goes_back: bool = False


LOST, REFUSED, REDELIVER = Way(), Way(undoes_stock=True), Way(undoes_stock=True, goes_back=True)


@dataclass(eq=False)
class Drop:
    line: Line
    quantity: Fraction
    way: Way
    older: list  # the documents that were there before it
    target: Document | None = None  # whose rest it is

    @property
    def stock_moves(self):
        is_undone = self.way.undoes_stock and self.line.stocked
        return Counter({(self.line.document.branch, self.line.item): self.quantity * is_undone})
