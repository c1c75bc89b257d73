"""Kinds of document: the traits of each, and what a tenant's definitions do with them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from db.model.access import Reach
from db.model.codes import Reason
from db.model.conversions import ConversionRow
from domain.checks import quoted
from domain.errors import invalid, refusal

SALES_ORDER, INVOICE = "SalesOrder", "Invoice"
PURCHASE_ORDER, GOODS_RECEIPT = "PurchaseOrder", "GoodsReceipt"


@dataclass(frozen=True, slots=True)
class Traits:
    title: str
    prefix: str  # of its default series
    is_bought: bool = False  # the account is the seller, and the company the buyer


_BUILT_IN = {
    SALES_ORDER: Traits("Sales Order", "SO"),
    INVOICE: Traits("Invoice", "INV"),
    PURCHASE_ORDER: Traits("Purchase Order", "PO", is_bought=True),
    GOODS_RECEIPT: Traits("Goods Receipt", "GRN", is_bought=True),
}


def traits(kind: str) -> Traits:
    """Those of a tenant's own kind come from its name: DeliveryNote is "Delivery Note" and DN."""
    if built_in := _BUILT_IN.get(kind):
        return built_in
    capitals = re.sub("[^A-Z]", "", kind)
    return Traits(
        re.sub("(?<=[a-z])(?=[A-Z])", " ", kind), capitals if len(capitals) > 1 else kind[:3].upper()
    )


class Kinds:
    def __init__(self, definitions: Iterable[ConversionRow]) -> None:
        self.known = set(_BUILT_IN)
        self.made: set[str] = set()
        self.fields: defaultdict[str, set[str]] = defaultdict(set)  # the pending-quantity fields of each kind
        self._converting: defaultdict[str, set[str]] = defaultdict(set)  # the definitions that convert each
        for definition in definitions:
            self.known.add(definition.source_kind)
            if definition.target_kind:
                self.known.add(definition.target_kind)
                self.made.add(definition.target_kind)
                self._converting[definition.source_kind].add(definition.key)
            if definition.pending_quantity_field:
                self.fields[definition.source_kind].add(definition.pending_quantity_field)

    def check_known(self, kind: str, *path: str) -> None:
        if kind not in self.known:
            raise invalid(
                f"kind must be one of {', '.join(sorted(self.known))}, and is {quoted(kind)}.", *path
            )

    def check_writable(self, reach: Reach, kind: str, *path: str | int) -> None:
        """A caller who is limited to some conversions changes only what they convert."""
        if reach.conversions is not None and self._converting[kind].isdisjoint(reach.conversions):
            message = f"You may not change the kind {kind}, since none of your conversions converts it."
            raise refusal(Reason.FORBIDDEN, message, *path)
