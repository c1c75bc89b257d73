"""A file's lines and totals as typed values, with the amounts that only files have."""

from dataclasses import dataclass
from decimal import Decimal

from db.model.documents import ZERO, DocumentTax
from domain.documents import money
from domain.documents.saving.inputs import LineInput


@dataclass(kw_only=True)
class Extras:
    """What a file may give for each line, or once for the document."""

    shipping_amount: Decimal = ZERO
    fee_amount: Decimal = ZERO
    discount_amount: Decimal = ZERO
    tax_amount: Decimal | None = None
    tax_name: str = ""
    marketplace_tax_amount: Decimal = ZERO


@dataclass(kw_only=True)
class FileLine(Extras, LineInput):
    says_stocked: bool
    shipment: str | None = None
    shipment_item: str | None = None
    needs_shipping: bool | None = None
    invoiced_quantity: Decimal | None = None
    exact_amount: Decimal | None = None  # of which its unit price is the rounded share
    own_discount: Decimal = ZERO  # its part of its document's discount

    @property
    def worth(self) -> Decimal:
        """Nothing where a cell that it needs is faulty."""
        is_known = self.amount is not None or None not in (self.quantity, self.unit_price)
        return money.worth(self, self.quantity) if is_known else ZERO


@dataclass(kw_only=True)
class FileTotals(Extras):
    marketplace_tax_percent: Decimal | None = None
    subtotal_amount: Decimal | None = None
    refunded_amount: Decimal | None = None
    stated_total: Decimal | None = None
    prices_include_tax: bool | None = None
    named_taxes: list[DocumentTax]
