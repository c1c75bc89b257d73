"""The money rules: exact decimals, rounded half away from zero to the currency's minor unit."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

from domain.documents.currencies import MINOR_UNITS

# Wide enough that no product or sum of accepted inputs is ever rounded by accident.
EXACT = Context(prec=100, rounding=ROUND_HALF_UP)

Taxes = dict[str, list[str]]  # rate -> [net, tax]

_ZERO = Decimal(0)


def rounded(amount: Decimal, currency: str) -> Decimal:
    return EXACT.quantize(amount, MINOR_UNITS[currency])


def percent_of(amount: Decimal, percent: Decimal) -> Decimal:
    return EXACT.multiply(amount, percent).scaleb(-2, EXACT)


def line_amount(quantity: Decimal, unit_price: Decimal, discount_percent: Decimal) -> Decimal:
    """Unrounded."""
    gross = EXACT.multiply(quantity, unit_price)
    return percent_of(gross, 100 - discount_percent) if discount_percent else gross


def instalment(amount: Decimal, billed_amount: Decimal, billed_net: Decimal, currency: str) -> Decimal:
    """The net for one more part of a line, such that all its parts add up to their rounded sum."""
    net = rounded(EXACT.add(billed_amount, amount), currency)
    # `billed_net` may carry the decimals of a currency that the source had before a void.
    return rounded(EXACT.subtract(net, billed_net), currency) if billed_net else net


class Totals(NamedTuple):
    net: Decimal
    tax: Decimal
    taxes: Taxes


def totals(taxed_nets: Iterable[tuple[Decimal, Decimal]], currency: str) -> Totals:
    """From each line's (tax percent, net). Tax is rounded once a rate, as EN 16931 has it."""
    net_by_rate: dict[Decimal, Decimal] = {}
    for rate, line_net in taxed_nets:
        net_by_rate[rate] = EXACT.add(net_by_rate.get(rate, _ZERO), line_net)
    net = tax = _ZERO
    taxes = {}
    for rate, rate_net in net_by_rate.items():
        rate_tax = EXACT.plus(rounded(percent_of(rate_net, rate), currency))  # plus turns -0 into 0
        net, tax = EXACT.add(net, rate_net), EXACT.add(tax, rate_tax)
        taxes[f"{rate.normalize():f}"] = [str(rate_net), str(rate_tax)]
    return Totals(net, tax, taxes)


def tax_by_rate(taxes: Taxes) -> list[tuple[Decimal, Decimal, Decimal]]:
    """(percent, net, tax) from what `totals` stored, lowest rate first."""
    return sorted((Decimal(rate), Decimal(net), Decimal(tax)) for rate, (net, tax) in taxes.items())
