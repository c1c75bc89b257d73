"""An order's figures in exact fractions, from its input alone. It shares no code with the product."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate, pairwise

from tests.model.money import rounded

DEFAULT_PERCENT = 19
ITEM_PERCENTS = {"BOOK": 7, "LAMP": 19}  # only a VAT seller's orders have these items
VAT = "MwSt"  # a tax of this name is evidence for the lines' rates, and any other is a sales tax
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


def has_sales_taxes(order):
    return any(tax["name"] != VAT for tax in order.get("taxes", ()))


def _names_a_rate(order):
    entries = *order["lines"], *order.get("adjustments", ())
    return not order.get("taxCategory") and any(number(each, "taxPercent") for each in entries)


def rate_of(entry, order):
    if entry.get("taxable") is False:
        entry = entry | {"taxPercent": "0"}
    elif has_sales_taxes(order):
        return 0, "STANDARD"
    category = entry.get("taxCategory") or order.get("taxCategory")
    is_final = "statedTotal" in order and "taxes" not in order
    default = 0 if is_final else ITEM_PERCENTS.get(entry.get("item"), DEFAULT_PERCENT)
    if "taxes" not in order and not (is_final and _names_a_rate(order)):
        category = category or ACCOUNT_CATEGORIES[order["account"].partition("-")[0]]
    percent = number(entry, "taxPercent", default) if category in (None, "STANDARD") else 0
    return percent, category or ("STANDARD" if percent else "ZERO_RATED")


def amounts(order):
    """Those of its lines and of its adjustments' shares, each with its rate."""
    currency, values, quantities = order["currency"], Counter(), Counter()
    for line in order["lines"]:
        yield rate_of(line, order), line_amount(line, currency)
        values[rate_of(line, order)] += line_amount(line, currency)
        quantities[rate_of(line, order)] += Fraction(line["quantity"])
    weights = dict(sorted((+values or quantities).items()))
    for each in order.get("adjustments", ()):
        size = number(each, "amount", max(values.total(), 0) * number(each, "percent", Fraction(0)) / 100)
        size = rounded(-size if each["type"] == "ALLOWANCE" else size, currency)
        own = {rate_of(each, order): 1} if each.keys() & {"taxPercent", "taxCategory"} else weights
        yield from zip(own, shared(size, list(own.values()), currency), strict=True)


def amounts_by_rate(order):
    sums = Counter()
    for rate, amount in amounts(order):
        sums[rate] += amount
    return sums


def _net_and_taxes(amount, taxes, order):
    currency = order["currency"]
    stated = [rounded(Fraction(tax["amount"]), currency) for tax in taxes if "amount" in tax]
    percents = [Fraction(tax["percent"]) for tax in taxes if "amount" not in tax]
    if not order.get("pricesIncludeTax"):
        return amount, sum(stated) + sum(rounded(amount * each / 100, currency) for each in percents)
    net = rounded((amount - sum(stated)) * Fraction(100, 100 + sum(percents)), currency)
    return net, amount - net


def _taxes_at(rate, order):
    if has_sales_taxes(order) and rate == (0, "STANDARD"):
        return order["taxes"]
    named = [tax for tax in order.get("taxes", ()) if rate[0] and number(tax, "percent") == rate[0]]
    return named or [{"percent": rate[0]}]


def has_one_amount_for_all_rates(order):
    return any(tax["name"] == VAT and "percent" not in tax for tax in order.get("taxes", ()))


def breakdown(order):
    """The net and the tax at each rate. A document's sales taxes count as one rate."""
    return {
        rate: _net_and_taxes(amount, _taxes_at(rate, order), order)
        for rate, amount in amounts_by_rate(order).items()
    }


def figures(order):
    """By the API's name for each."""
    net, tax = map(sum, zip(*breakdown(order).values(), strict=True))
    if has_one_amount_for_all_rates(order):
        net, tax = _net_and_taxes(amounts_by_rate(order).total(), order["taxes"], order)
    rounding = number(order, "statedTotal", net + tax) - net - tax
    return {"netAmount": net, "taxAmount": tax, "totalAmount": net + tax, "roundingAmount": rounding}
