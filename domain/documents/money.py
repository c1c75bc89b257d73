"""Arithmetic on money: exact decimals, rounded half away from zero to the currency's minor unit."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import reduce
from itertools import accumulate

from db.model.documents import EXACT, HUNDRED, MILLIONTH, ZERO, Document, GivenLine
from domain.basics.currencies import MINOR_UNITS

# A third has no exact decimal. It is kept to 30 places, and a sum is read to 20, so that thirds add up.
_KEPT, _READ = Decimal("1e-30"), Decimal("1e-20")
_ONE = Decimal(1)


def rounded(amount: Decimal, currency: str) -> Decimal:
    return EXACT.quantize(amount, MINOR_UNITS[currency]) or 0 * MINOR_UNITS[currency]  # never -0


def total(amounts: Sequence[Decimal]) -> Decimal:
    return reduce(EXACT.add, amounts, ZERO)


def percent_of(amount: Decimal, percent: Decimal) -> Decimal:
    return EXACT.multiply(amount, percent).scaleb(-2, EXACT)


def fraction_of(amount: Decimal, part: Decimal, whole: Decimal) -> Decimal:
    if part == whole:
        return amount
    exact = EXACT.divide(EXACT.multiply(amount, part), whole)
    return exact if exact == (kept := EXACT.quantize(exact, _KEPT)) else kept


def at_price(line: GivenLine, quantity: Decimal, unit_price: Decimal) -> Decimal:
    """What so much of the line costs at a unit price, unrounded. This is the only formula for a price."""
    gross = EXACT.multiply(quantity, unit_price)
    return percent_of(gross, HUNDRED - line.discount_percent) if line.discount_percent else gross


def price_for(line: GivenLine, amount: Decimal) -> Decimal:
    """The unit price at which the line comes to the amount. If it is free at any, the amount a unit."""
    fixed = at_price(line, line.quantity, ZERO)
    paid_for = EXACT.subtract(at_price(line, line.quantity, _ONE), fixed) or line.quantity
    return EXACT.quantize(fraction_of(EXACT.subtract(amount, fixed), _ONE, paid_for), MILLIONTH)


def worth(line: GivenLine, quantity: Decimal) -> Decimal:
    """Of so much of the line, unrounded."""
    if line.amount is None:
        return at_price(line, quantity, line.unit_price)
    return fraction_of(line.amount, quantity, line.quantity)


def amount_of(line: GivenLine, currency: str) -> Decimal:
    """What the line comes to, with tax where prices include it."""
    return rounded(worth(line, line.quantity), currency) if line.amount is None else line.amount


def instalment(exact: Decimal, exact_before: Decimal, billed_before: Decimal, currency: str) -> Decimal:
    """The amount of one more part of a line, such that all its parts add up to their rounded sum."""
    if not exact_before and not billed_before:
        return rounded(exact, currency)
    so_far = rounded(EXACT.quantize(EXACT.add(exact_before, exact), _READ), currency)
    # `billed_before` may carry the decimals of a currency that the source had before a void.
    return rounded(EXACT.subtract(so_far, billed_before), currency)


def share_out(amount: Decimal, weights: Sequence[Decimal], currency: str) -> list[Decimal]:
    """Rounded shares that add up to the amount. Where the weights add up to nothing, the first takes all."""
    whole, so_far, given, shares = total(weights), ZERO, ZERO, []
    for weight in weights:
        so_far = EXACT.add(so_far, weight)
        due = rounded(fraction_of(amount, so_far, whole) if whole else amount, currency)
        shares.append(EXACT.subtract(due, given))
        given = due
    return shares


def rounded_in_turn(amounts: Iterable[Decimal], currency: str) -> list[Decimal]:
    """Each rounded up or down, so that the first so many always add up to their own rounded sum."""
    sums = [rounded(so_far, currency) for so_far in accumulate(amounts, EXACT.add)]
    return [*map(EXACT.subtract, sums, [ZERO, *sums])]


def tax_in_company_currency(document: Document) -> Decimal | None:
    currency = document.seller and document.seller.currency
    if document.exchange_rate is None or not currency:
        return None
    if document.company_amounts:
        return total(document.company_amounts.taxes)
    return rounded(EXACT.multiply(document.tax, document.exchange_rate), currency)
