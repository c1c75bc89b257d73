"""The `invoice` action: as much of each line as is in stock."""

from collections.abc import Hashable, Mapping
from decimal import Decimal

from domain.conversions.actions.api import Action, Line, Option, OptionType, Reason, Result, StockUse, Work
from domain.wording import plain

CONSOLIDATE = Option("consolidate", "One invoice per account", OptionType.BOOLEAN, default=False)


class Shelf:
    """Hands out a branch's stock to lines in turn."""

    def __init__(self, on_hand: Mapping[str, Decimal]) -> None:
        self._on_hand = on_hand
        self._taken: dict[str, Decimal] = {}

    def take(self, item: str, wanted: Decimal) -> Decimal:
        taken = self._taken.get(item, 0)
        given = min(wanted, self._on_hand.get(item, Decimal(0)) - taken)
        self._taken[item] = taken + given
        return given

    def explain_shortage(self, item: str, wanted: Decimal, given: Decimal, branch: str) -> str:
        if item not in self._on_hand:
            return (
                f"Item {item} has no stock record at {branch}, and {plain(wanted)} is needed. "
                "Load stock with setStock or an import, or have an admin switch checksStock off."
            )
        if given:
            return f"Item {item} has only {plain(given)} in stock at {branch}, and {plain(wanted)} is needed."
        return (
            f"Item {item} is out of stock at {branch}, and {plain(wanted)} is needed. Add stock, then retry."
        )


class Invoice(Action):
    bulk = True
    stock_use = StockUse.TAKES
    options = (CONSOLIDATE,)

    def convert(self, work: Work) -> Result:
        result = Result()
        shelf = None if work.stock is None else Shelf(work.stock)
        consolidate = work.options.get(CONSOLIDATE.key) is True
        invoices: dict[Hashable, list[tuple[Line, Decimal]]] = {}
        for record in work.records:
            is_merged = consolidate and record.account is not None
            invoice = invoices.setdefault(
                (record.account, record.currency) if is_merged else record.number, []
            )
            for line in record.lines:
                quantity = line.quantity
                if shelf and line.stocked:
                    quantity = shelf.take(line.item, line.quantity)
                    if quantity < line.quantity:
                        message = shelf.explain_shortage(line.item, line.quantity, quantity, record.branch)
                        result.refuse(line, message, Reason.NO_STOCK)
                if quantity:
                    invoice.append((line, quantity))
        for invoice in invoices.values():
            result.make(invoice)
        return result
