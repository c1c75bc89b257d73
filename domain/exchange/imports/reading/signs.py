"""Returns and stock corrections, which a list of sales tells from orders only by their signs."""

from collections.abc import Sequence

from db.model.documents import HUNDRED, MONEY_FIELDS, ZERO
from domain.exchange.imports.entries import Nature
from domain.exchange.imports.reading.figures import Extras, FileLine, FileTotals

NO_RETURN = "Something comes back, but it is saved as an order and not as a return, since it also charges."


def settle(totals: FileTotals, lines: Sequence[FileLine]) -> Nature:
    """Afterwards no quantity is negative, and a return's amounts are what is owed to the buyer."""
    comes_back = any((line.quantity or 0) < 0 for line in lines)
    is_refunded = min(totals.shipping_amount, totals.fee_amount) < 0
    if not (comes_back or is_refunded or any(line.is_negative for line in lines)):
        return Nature.PLAIN
    parts: list[Extras] = [totals, *lines]
    charges = [amount for part in parts for amount in (part.shipping_amount, part.fee_amount)]
    is_priced = any(x.quantity and x.unit_price if x.amount is None else x.amount for x in lines)
    if not (is_priced or any(charges)):
        return Nature.STOCK_CORRECTION
    sold = [line for line in lines if line.worth > 0]
    discount = sum((abs(part.discount_amount) for part in parts), ZERO)
    are_free = bool(sold) and discount == sum(line.worth for line in sold)
    balance = sum([*(line.worth for line in lines), *charges], ZERO) - (discount if are_free else ZERO)
    if sold and not are_free:
        # Beside a sale, a negative price is a coupon, and a discount could belong to either side.
        is_return = balance < 0 and not discount and comes_back
    else:
        is_return = balance < 0 or not (sold or any(charges))
    if not is_return:
        for line in lines:
            _move_sign_to_price(line)
        return Nature.PLAIN
    if are_free:
        _give_away(sold, parts)
    _turn_totals(totals)
    for line in lines:
        _turn_line(line)
    return Nature.RETURN


def looks_like_return(lines: Sequence[FileLine]) -> bool:
    """Before they are settled: goods come back, or all that has a price is owed to the buyer."""
    if not any(line.is_negative or (line.quantity or 0) < 0 for line in lines):
        return False
    return any((line.quantity or 0) < 0 for line in lines) or all(line.worth <= 0 for line in lines)


def _give_away(sold: Sequence[FileLine], parts: Sequence[Extras]) -> None:
    """Moves the discount onto the lines that it makes free, or it would be taken off what is returned."""
    for line in sold:
        if line.amount is None:
            line.discount_percent = HUNDRED
        else:
            line.amount = ZERO
    for part in parts:
        part.discount_amount = ZERO


def _turn_totals(totals: FileTotals) -> None:
    _turn_extras(totals, 1)
    totals.stated_total = totals.stated_total and abs(totals.stated_total)
    for tax in totals.named_taxes:
        tax.amount = tax.amount and abs(tax.amount)


def _turn_line(line: FileLine) -> None:
    sign = -1 if line.worth > 0 else 1
    if sign < 0:
        _move_sign_to_price(line)
        line.stocked = False
    elif (line.quantity or 0) > 0:
        line.stocked = line.stocked and line.says_stocked  # money goes back, and no goods
    else:
        line.quantity = line.quantity and -line.quantity
    for name in MONEY_FIELDS:
        if amount := getattr(line, name):
            setattr(line, name, sign * abs(amount))
    _turn_extras(line, sign)


def _turn_extras(part: Extras, sign: int) -> None:
    """A charge's sign says who pays. Shops write discounts and taxes with either, so those get the `sign`."""
    part.shipping_amount, part.fee_amount = -part.shipping_amount, -part.fee_amount
    part.discount_amount = sign * abs(part.discount_amount)
    part.tax_amount = part.tax_amount and sign * abs(part.tax_amount)
    part.marketplace_tax_amount = sign * abs(part.marketplace_tax_amount)


def _move_sign_to_price(line: FileLine) -> None:
    """A negative quantity with a positive amount could mean either, so saving refuses it."""
    if (line.quantity or 0) < 0 and (line.amount or 0) <= 0:
        line.quantity, line.stocked = -line.quantity, False
        if price := line.unit_price:
            line.unit_price = -abs(price) if line.amount else -price
