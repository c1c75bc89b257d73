"""The `invoice` action: as much of each line as is in stock."""

from collections.abc import Hashable, Mapping
from decimal import Decimal

from domain.basics.wording import plain
from domain.conversions.actions.api import (
    Action,
    Line,
    Option,
    OptionType,
    Reason,
    Record,
    Result,
    StockUse,
    Work,
)

CONSOLIDATE = Option("consolidate", "One invoice per account and branch", OptionType.BOOLEAN, default=False)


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
                "Add stock, or have an admin switch the stock check off."
            )
        if given:
            return f"Item {item} has only {plain(given)} in stock at {branch}, and {plain(wanted)} is needed."
        return (
            f"Item {item} is out of stock at {branch}, and {plain(wanted)} is needed. Add stock, then retry."
        )


class Invoice(Action):
    bulk = True
    stock_use = StockUse.TAKES
    moves_discounts = True
    options = (CONSOLIDATE,)

    def convert(self, work: Work) -> Result:
        result = Result()
        shelf = None if work.stock is None else Shelf(work.stock)
        invoices: dict[Hashable, list[tuple[Line, Decimal]]] = {}
        for record in work.records:
            invoices.setdefault(record.consolidates_with or record.number, []).extend(
                _in_stock(record, shelf, result)
            )
        for invoice in invoices.values():
            result.make(invoice)
        return result


def _in_stock(record: Record, shelf: Shelf | None, result: Result) -> list[tuple[Line, Decimal]]:
    taken, has_goods, lacks_goods = [], False, False
    for line in record.lines:
        quantity = line.quantity
        if shelf and line.stocked:
            quantity = shelf.take(line.item, line.quantity)
            has_goods = has_goods or quantity > 0
            if quantity < line.quantity:
                lacks_goods = True
                result.refuse(
                    line,
                    shelf.explain_shortage(line.item, line.quantity, quantity, record.branch),
                    Reason.NO_STOCK,
                )
        if quantity:
            taken.append((line, quantity))
    if has_goods or not lacks_goods:
        return taken
    for line, _ in taken:
        result.refuse(
            line,
            "It waits for the goods, none of which are in stock. Add stock, then retry.",
            Reason.WAITS_FOR_GOODS,
        )
    return []
