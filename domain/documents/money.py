"""The money rules: exact decimals, rounded half away from zero to the currency's minor unit."""

from decimal import Decimal

from db.model.documents import EXACT, ZERO, Document, GivenLine, Tax
from domain.documents.currencies import MINOR_UNITS
from domain.wording import plain


def rounded(amount: Decimal, currency: str) -> Decimal:
    return EXACT.quantize(amount, MINOR_UNITS[currency])


def percent_of(amount: Decimal, percent: Decimal) -> Decimal:
    return EXACT.multiply(amount, percent).scaleb(-2, EXACT)


def line_amount(line: GivenLine) -> Decimal:
    """Unrounded."""
    gross = EXACT.multiply(line.quantity, line.unit_price)
    return percent_of(gross, 100 - line.discount_percent) if line.discount_percent else gross


def instalment(amount: Decimal, billed_amount: Decimal, billed_net: Decimal, currency: str) -> Decimal:
    """The net for one more part of a line, such that all its parts add up to their rounded sum."""
    net = rounded(EXACT.add(billed_amount, amount), currency)
    # `billed_net` may carry the decimals of a currency that the source had before a void.
    return rounded(EXACT.subtract(net, billed_net), currency) if billed_net else net


def add_up(document: Document) -> None:
    """Sets the document's totals from its lines. Tax is rounded once a rate, as EN 16931 has it."""
    net_by_rate: dict[Decimal, Decimal] = {}
    for line in document.lines:
        net_by_rate[line.tax_percent] = EXACT.add(net_by_rate.get(line.tax_percent, ZERO), line.net)
    document.line_count, document.net, document.tax, document.tax_by_rate = (
        len(document.lines),
        ZERO,
        ZERO,
        (),
    )
    for rate, net in sorted(net_by_rate.items()):
        tax = EXACT.plus(rounded(percent_of(net, rate), document.currency))  # plus turns -0 into 0
        document.net, document.tax = EXACT.add(document.net, net), EXACT.add(document.tax, tax)
        document.tax_by_rate += (Tax(Decimal(plain(rate)), net, tax),)
