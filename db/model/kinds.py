"""Kinds of document, and the traits of each."""

import re
from dataclasses import dataclass
from functools import lru_cache

SALES_ORDER, INVOICE = "SalesOrder", "Invoice"
SALES_RETURN, CREDIT_NOTE = "SalesReturn", "CreditNote"
PURCHASE_ORDER, GOODS_RECEIPT = "PurchaseOrder", "GoodsReceipt"
DELIVERY_NOTE = "DeliveryNote"


@dataclass(frozen=True, slots=True)
class Traits:
    title: str
    prefix: str  # of its default series
    is_bought: bool = False  # the account is the seller, and the company the buyer
    is_booked: bool = False  # it is in the company's books, so its figures are final
    is_credit: bool = False  # its amount is owed to the buyer
    sign: int = 1  # -1 if sums subtract it, although its amounts are positive

    @property
    def is_to_be_billed(self) -> bool:
        return not (self.is_bought or self.is_booked or self.is_credit)


BUILT_IN = {
    SALES_ORDER: Traits("Sales Order", "SO"),
    DELIVERY_NOTE: Traits("Delivery Note", "DN"),
    INVOICE: Traits("Invoice", "INV", is_booked=True),
    SALES_RETURN: Traits("Sales Return", "SR", is_credit=True),
    CREDIT_NOTE: Traits("Credit Note", "CN", is_booked=True, is_credit=True, sign=-1),
    PURCHASE_ORDER: Traits("Purchase Order", "PO", is_bought=True),
    GOODS_RECEIPT: Traits("Goods Receipt", "GRN", is_bought=True),
}
BOOKED = [kind for kind, own in BUILT_IN.items() if own.is_booked]
SENDABLE = [*BOOKED, DELIVERY_NOTE]
BOUGHT = [kind for kind, own in BUILT_IN.items() if own.is_bought]


@lru_cache(maxsize=256)
def traits(kind: str) -> Traits:
    """Those of a tenant's own kind come from its name: PickList is "Pick List" and PL."""
    if built_in := BUILT_IN.get(kind):
        return built_in
    capitals = re.sub("[^A-Z]", "", kind)
    return Traits(
        re.sub("(?<=[a-z])(?=[A-Z])", " ", kind), capitals if len(capitals) > 1 else kind[:3].upper()
    )
