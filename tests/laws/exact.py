"""An order's figures in exact fractions, from its input alone. It shares no code with the product."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate, pairwise

from tests.model.money import rounded

DEFAULT_PERCENT = 19
ACCOUNT_CATEGORIES = {"HOME": None, "ABROAD": "EXPORT", "EU": "REVERSE_CHARGE"}  # by how its code begins


def number(given, name, otherwise=None):
    return otherwise if given.get(name) is None else Fraction(given[name])


def shared(amount, weights, currency):
    """Each share brings the running sum to its rounded value, as in 33.33, 33.34 and 33.33."""
    sums = [rounded(amount * so_far / sum(weights), currency) for so_far in accumulate(weights)]
    return [after - before for before, after in pairwise([0, *sums])]


def line_amount(line, currency):
    if "amount" in line:
        return rounded(Fraction(line["amount"]), currency)
    paid = 1 - number(line, "discountPercent", Fraction(0)) / 100
    return rounded(Fraction(line["quantity"]) * Fraction(line["unitPrice"]) * paid, currency)


def rate_of(entry, order):
    if "taxes" in order:
        return 0, "STANDARD"
    category, default = entry.get("taxCategory") or order.get("taxCategory"), 0
    if "statedTotal" not in order:
        category = category or ACCOUNT_CATEGORIES[order["account"].partition("-")[0]]
        default = DEFAULT_PERCENT
    percent = number(entry, "taxPercent", default) if category in (None, "STANDARD") else 0
    return percent, category or ("STANDARD" if percent else "ZERO_RATED")


def _amounts_by_rate(order):
    currency, values, quantities = order["currency"], Counter(), Counter()
    for line in order["lines"]:
        values[rate_of(line, order)] += line_amount(line, currency)
        quantities[rate_of(line, order)] += Fraction(line["quantity"])
    amounts, weights = Counter(values), dict(sorted((+values or quantities).items()))
    for each in order.get("adjustments", ()):
        size = number(each, "amount", max(values.total(), 0) * number(each, "percent", Fraction(0)) / 100)
        size = rounded(-size if each["type"] == "ALLOWANCE" else size, currency)
        own = {rate_of(each, order): 1} if each.keys() & {"taxPercent", "taxCategory"} else weights
        amounts.update(dict(zip(own, shared(size, list(own.values()), currency), strict=True)))
    return amounts


def _net_and_taxes(amount, taxes, order):
    currency = order["currency"]
    stated = [rounded(Fraction(tax["amount"]), currency) for tax in taxes if "amount" in tax]
    percents = [Fraction(tax["percent"]) for tax in taxes if "amount" not in tax]
    if not order.get("pricesIncludeTax"):
        return amount, sum(stated) + sum(rounded(amount * each / 100, currency) for each in percents)
    net = rounded((amount - sum(stated)) * Fraction(100, 100 + sum(percents)), currency)
    return net, amount - net


def breakdown(order):
    """The net and the tax at each rate. A document's own taxes count as one rate."""
    return {
        rate: _net_and_taxes(amount, order.get("taxes") or [{"percent": rate[0]}], order)
        for rate, amount in _amounts_by_rate(order).items()
    }


def figures(order):
    """By the API's name for each."""
    net, tax = map(sum, zip(*breakdown(order).values(), strict=True))
    rounding = number(order, "statedTotal", net + tax) - net - tax
    return {"netAmount": net, "taxAmount": tax, "totalAmount": net + tax, "roundingAmount": rounding}
