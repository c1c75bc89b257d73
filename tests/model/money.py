"""What the model's lines and documents are worth."""

import math
from collections import Counter
from fractions import Fraction

MINOR_UNITS = {"GBP": 100, "JPY": 1, "KWD": 1000}


def to_nearest(amount, steps_in_one):
    steps = math.floor(abs(amount) * steps_in_one + Fraction(1, 2))
    return Fraction(steps if amount > 0 else -steps, steps_in_one)


def rounded(amount, currency):
    return to_nearest(amount, MINOR_UNITS[currency])


def worth(line, quantity):
    """Of so much of the line, unrounded."""
    if line.amount is not None:
        return line.amount * quantity / line.quantity
    return quantity * line.price * Fraction(100 - line.discount, 100)


def net(line):
    return rounded(worth(line, line.quantity), line.document.currency)


def is_negative(line):
    return (line.amount or line.price) < 0


def instalment(line, quantity, parts, rebilled):
    """The amount that brings all that is billed of a line, here or elsewhere, to its rounded worth."""
    currency, theirs = line.document.currency, worth(line, line.elsewhere)
    exact = sum(part.exact for part in parts)
    exact -= sum(credit.source.exact * credit.quantity / credit.source.quantity for credit in rebilled)
    billed = sum(map(net, parts)) - sum(map(net, rebilled)) + rounded(theirs, currency)
    return rounded(exact + theirs + worth(line, quantity), currency) - billed


def nets(lines):
    """By rate."""
    sums = Counter()
    for line in lines:
        sums[line.tax] += net(line)
    return sums


def taxes(lines, currency):
    return {rate: rounded(own * rate / 100, currency) for rate, own in nets(lines).items()}


def with_tax(amount, rate):
    return amount * Fraction(100 + rate, 100)


def gross(amounts):
    """Of nets by rate, unrounded."""
    return sum(with_tax(amount, rate) for rate, amount in amounts.items())


def is_near(amount, other, currency, roundings):
    return abs(amount - other) <= Fraction(roundings, MINOR_UNITS[currency])


def figures(document):
    """Its nets and its taxes, by rate."""
    own_nets = nets(document.lines) if document.nets is None else document.nets
    return own_nets, taxes(document.lines, document.currency) if document.taxes is None else document.taxes


def credited_taxes(credit, earlier):
    """An invoice's tax is agreed, so each credit brings the tax of all to that on their sum."""
    so_far = taxes([line for each in (*earlier, credit) for line in each.lines], credit.currency)
    own_rates = {line.tax for line in credit.lines}
    return {rate: so_far[rate] - sum(each.taxes.get(rate, 0) for each in earlier) for rate in own_rates}


def totals(document):
    """By the API's name for each."""
    own_net, tax = (sum(each.values()) for each in figures(document))
    return {"netAmount": own_net, "taxAmount": tax, "totalAmount": own_net + tax}


def total(document):
    return totals(document)["totalAmount"]
