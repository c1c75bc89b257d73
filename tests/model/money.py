"""What the model's lines and documents are worth."""

import math
from collections import Counter
from fractions import Fraction

MINOR_UNITS = {"GBP": 100, "JPY": 1, "KWD": 1000}


def rounded(amount, currency):
    units = math.floor(abs(amount) * MINOR_UNITS[currency] + Fraction(1, 2))
    return Fraction(units if amount > 0 else -units, MINOR_UNITS[currency])


def amount(line):
    return line.quantity * line.price * Fraction(100 - line.discount, 100)


def net(line):
    return rounded(amount(line), line.document.currency) + line.carried


def carried(part, earlier):
    """What makes the nets of a line's parts add up to the rounded sum of their amounts."""
    currency = part.document.currency
    so_far = rounded(sum(map(amount, [*earlier, part])), currency)
    return so_far - sum(map(net, earlier)) - rounded(amount(part), currency)


def totals(document):
    """By the API's name for each."""
    nets = Counter()
    for line in document.lines:
        nets[line.tax] += net(line)
    tax = sum(rounded(own * rate / 100, document.currency) for rate, own in nets.items())
    return {"netAmount": sum(nets.values()), "taxAmount": tax, "totalAmount": sum(nets.values()) + tax}
