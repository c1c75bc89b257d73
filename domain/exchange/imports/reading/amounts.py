"""A file's flat columns for shipping, discount and tax, as a document's adjustments and taxes."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from db.model.codes import AdjustmentType
from db.model.documents import ZERO, Adjustment, DocumentTax
from domain.basics.currencies import MINOR_UNITS
from domain.exchange.imports.fields import NAMED_TAXES
from domain.exchange.imports.reading.assembler import Values
from domain.exchange.imports.values.codes import name_and_rate

REASONS = {"shipping": "Shipping", "fee": "Fees", "discount": "Discount"}  # of the adjustments, by column

_PARTS = (*REASONS, "tax", "marketplace_tax")
_ANY_TAX = "Tax"
_OWN_COLUMNS = {
    *(f"{part}_amount" for part in _PARTS),
    *(f"tax_{n}_{part}" for n in ("", *NAMED_TAXES) for part in ("name", "amount")),
    *("tax_name", "stated_total"),
}
_OWN_LINE_COLUMNS = {*(f"line_{part}_amount" for part in _PARTS), "line_tax_name", "line_cancelled"}


class _Way(NamedTuple):
    """One way in which shops add up an order. No column says which, so the stated total decides."""

    prices_include_tax: bool = False
    prices_include_discount: bool = False
    lacks_marketplace_tax: bool = False


def settle(head: Values, lines: Sequence[Values]) -> None:
    """Replaces the values that only files have with those of the model."""
    if _OWN_COLUMNS.isdisjoint(head) and all(map(_OWN_LINE_COLUMNS.isdisjoint, lines)):
        return
    sums = {part: _take_sum(part, head, lines) for part in _PARTS}
    shipping, fee, discount, tax, marketplace_tax = (sums[part] or ZERO for part in _PARTS)
    discount = abs(discount)  # shops write it with either sign
    for line in lines:
        line.pop("line_cancelled", None)
        rate = name_and_rate(line.pop("line_tax_name", ""))[1]
        if rate is not None and sums["tax"] is None:
            line.setdefault("tax_percent", rate)

    way = _way(head, lines, shipping + fee, discount, tax, marketplace_tax)
    if way.prices_include_tax:
        head["prices_include_tax"] = True
    tax += ZERO if way.lacks_marketplace_tax else marketplace_tax
    signed = {
        "shipping": shipping,
        "fee": fee,
        "discount": ZERO if way.prices_include_discount else -discount,
    }
    head["adjustments"] = tuple(
        Adjustment(
            AdjustmentType.CHARGE if amount > 0 else AdjustmentType.ALLOWANCE, REASONS[part], abs(amount)
        )
        for part, amount in signed.items()
        if amount
    )
    head["taxes"] = _taxes(head, lines, tax if tax or sums["tax"] is not None else None)


def _take_sum(part: str, head: Values, lines: Sequence[Values]) -> Decimal | None:
    given = [head.pop(f"{part}_amount", None), *(line.pop(f"line_{part}_amount", None) for line in lines)]
    amounts = [amount for amount in given if amount is not None]
    return sum(amounts, ZERO) if amounts else None


def _worth(line: Values) -> Decimal:
    worth: Decimal = line.get("amount")  # type: ignore[assignment]
    if worth is None:
        worth = line["quantity"] * line["unit_price"] * (100 - line.get("discount_percent", 0)) / 100
    return worth


def _way(
    head: Values,
    lines: Sequence[Values],
    charges: Decimal,
    discount: Decimal,
    tax: Decimal,
    marketplace_tax: Decimal,
) -> _Way:
    """The way that comes nearest to the stated total, if any comes within rounding."""
    usual = _Way(head.get("prices_include_tax", False))
    if (stated := head.get("stated_total")) is None:
        return usual
    goods = sum(map(_worth, lines), ZERO)
    rated = sum((_worth(line) * line.get("tax_percent", 0) / 100 for line in lines), ZERO)

    def gap(way: _Way) -> Decimal:
        net = goods + charges - (ZERO if way.prices_include_discount else discount)
        added = tax or (rated * net / goods if goods else ZERO)
        added += ZERO if way.lacks_marketplace_tax else marketplace_tax
        return abs(net + (ZERO if way.prices_include_tax else added) - Decimal(stated))

    bases = [head["prices_include_tax"]] if "prices_include_tax" in head else [False, True]
    nearest = min((_Way(*each) for each in product(bases, (False, True), (False, True))), key=gap)
    rounding = MINOR_UNITS.get(head["currency"].upper(), ZERO) * len(lines)
    return nearest if gap(nearest) <= rounding else usual


def _taxes(head: Values, lines: Sequence[Values], amount: Decimal | None) -> tuple[DocumentTax, ...]:
    """The named taxes if they explain the whole amount, and otherwise that amount as one tax."""
    name = head.pop("tax_name", None)
    pairs = [(head.pop(f"tax_{n}_name", None), head.pop(f"tax_{n}_amount", None)) for n in NAMED_TAXES]
    named = [(each or _ANY_TAX, part) for each, part in pairs if part]
    if named and amount in (None, sum(part for _, part in named)):
        return tuple(_tax(*each) for each in named)
    if amount is None or (not amount and "stated_total" in head):
        return ()
    tax = _tax(name or (named[0][0] if len(named) == 1 and amount else _ANY_TAX), amount)
    # One rate on every line is the rate of the stated tax. Saving refuses several.
    if len(rates := {line.get("tax_percent") for line in lines}) == 1 and None not in rates:
        tax.percent = rates.pop()
        for line in lines:
            del line["tax_percent"]
    return (tax,)


def _tax(label: str, amount: Decimal) -> DocumentTax:
    name, percent = name_and_rate(label)
    return DocumentTax(name or _ANY_TAX, percent, amount)
