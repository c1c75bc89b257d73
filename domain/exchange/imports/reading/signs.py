"""Returns and stock corrections, which a list of sales tells from orders only by their signs."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from db.model.documents import ZERO
from domain.exchange.imports.entries import Nature
from domain.exchange.imports.reading.assembler import Values

_LINE_FIGURES = ("quantity", "unit_price", "amount")
# Their sign says who pays. Shops write discounts, taxes and totals with either sign.
_CHARGES = ("shipping_amount", "fee_amount", "line_shipping_amount", "line_fee_amount")
_DISCOUNTS = ("discount_amount", "line_discount_amount")
_HUNDRED = Decimal(100)


def settle(head: Values, lines: Sequence[Values]) -> Nature:
    """Afterwards no quantity is negative, and a return's amounts are what is owed to the buyer."""
    for line in lines:
        if (line.get("quantity") or 0) < 0 or (line.get("amount") or line.get("unit_price") or 0) < 0:
            break
    else:
        if min(_amounts(_CHARGES, [head]), default=0) >= 0:
            return Nature.PLAIN
    charges = list(_amounts(_CHARGES, [head, *lines]))
    if not any(map(_listed_worth, lines)) and not any(charges):
        return Nature.STOCK_CORRECTION
    sold = [line for line in lines if _worth(line) > 0]
    discount = sum(map(abs, _amounts(_DISCOUNTS, [head, *lines])), ZERO)
    are_free = bool(sold) and discount == sum(map(_worth, sold))
    balance = sum([*map(_worth, lines), *charges], ZERO) - (discount if are_free else ZERO)
    if sold and not are_free:
        # Beside a sale, a negative price is a coupon, and a discount could belong to either side.
        is_return = balance < 0 and not discount and any((x.get("quantity") or 0) < 0 for x in lines)
    else:
        is_return = balance < 0 or not (sold or any(charges))
    if not is_return:
        for line in lines:
            _move_sign_to_price(line)
        return Nature.PLAIN
    if are_free:
        _give_away(sold, [head, *lines])
    _turn_amounts(head, 1)
    for line in lines:
        _turn_line(line)
    return Nature.RETURN


def _amounts(names: Sequence[str], parts: Sequence[Values]) -> Iterator[Decimal]:
    return (amount for part in parts for name in names if (amount := part.get(name)))


def _listed_worth(line: Values) -> Decimal:
    amount: Decimal | None = line.get("amount")
    return (line.get("quantity") or ZERO) * (line.get("unit_price") or ZERO) if amount is None else amount


def _worth(line: Values) -> Decimal:
    off = (line.get("discount_percent") or ZERO) if line.get("amount") is None else ZERO
    return _listed_worth(line) * (_HUNDRED - off) / _HUNDRED


def _give_away(sold: Sequence[Values], parts: Sequence[Values]) -> None:
    """Moves the discount onto the lines that it makes free, or it would be taken off what is returned."""
    for line in sold:
        line.update({"discount_percent": _HUNDRED} if line.get("amount") is None else {"amount": ZERO})
    for part in parts:
        part.update({name: ZERO for name in _DISCOUNTS if name in part})


def _turn_line(line: Values) -> None:
    is_sold = _worth(line) > 0
    if is_sold:
        _move_sign_to_price(line)
        line.update({name: -abs(line[name]) for name in ("unit_price", "amount") if line.get(name)})
        line["stocked"] = False
    else:
        if (line.get("quantity") or 0) > 0:
            line.setdefault("stocked", False)  # money goes back, and no goods
        line.update({name: abs(line[name]) for name in _LINE_FIGURES if line.get(name)})
    _turn_amounts(line, -1 if is_sold else 1)


def _turn_amounts(values: Values, sign: int) -> None:
    """Those that are no charges get the `sign`."""
    for name, value in values.items():
        if name.endswith(("_amount", "_total")) and value:
            values[name] = -value if name in _CHARGES else sign * abs(value)


def _move_sign_to_price(line: Values) -> None:
    """A negative quantity with a positive amount could mean either, so saving refuses it."""
    if (line.get("quantity") or 0) < 0 and (line.get("amount") or 0) <= 0:
        line["quantity"], line["stocked"] = -line["quantity"], False
        if price := line.get("unit_price"):
            line["unit_price"] = -abs(price) if line.get("amount") else -price
