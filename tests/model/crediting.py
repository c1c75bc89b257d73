"""What is left of the model's invoices, and what a credit note may take of it.

Where money is shared among rates, the model works without rounding. The product may then choose the cents.
"""

from collections import Counter
from fractions import Fraction

from tests.model import money
from tests.model.documents import CREDIT

ROUNDINGS = 3  # at one rate: of an allowance, of money and of the tax


def left(books, invoice):
    """Its nets and its taxes, by rate."""
    nets, taxes = map(Counter, money.figures(invoice))
    for own_nets, own_taxes in map(money.figures, books.credits(invoice)):
        nets.subtract(own_nets)
        taxes.subtract(own_taxes)
    return nets, taxes


def has_returns(books, invoice):
    return any(credit.is_from_return or credit.deducted for credit in books.credits(invoice))


def price(books, credit):
    """Of one for lines of its invoice."""
    invoice = credit.original
    if has_returns(books, invoice) or invoice.nets is not None:
        take_goods(books, credit, {line.source: line.quantity for line in credit.lines})
        deduct_earlier_money(books, credit, {line.source: line.quantity for line in credit.lines})
        add_tax(books, credit)
    else:
        credit.taxes = money.credited_taxes(credit, books.credits(invoice))


def take_goods(books, credit, taken):
    """As they were billed: with their share of the invoice's allowance."""
    invoice, credit.nets = credit.original, money.nets(credit.lines)
    pending = list(filter(books.pending, invoice.lines))
    for rate, allowed in invoice.allowed.items():
        own = [line for line in pending if line.tax == rate] or pending
        rest = allowed - sum(each.allowed[rate] for each in books.credits(invoice))
        credit.allowed[rate] = money.rounded(rest * share(books, taken, own), credit.currency)
    credit.nets.subtract(credit.allowed)


def share(books, taken, lines):
    """Of what is pending of these lines: by value, or by quantity where they have none."""
    pending = {line: books.pending(line) for line in lines}
    part, whole = (sum(books.instalment(x, each[x]) for x in lines if x in each) for each in (taken, pending))
    if whole <= 0:
        part, whole = sum(taken.get(line, 0) for line in pending), sum(pending.values())
    return min(max(Fraction(part) / whole, 0), 1)


def deduct_earlier_money(books, credit, taken):
    invoice = credit.original
    goods = [line for line in invoice.lines if books.pending(line) and not money.is_negative(line)]
    if goods and all(taken.get(line) == books.pending(line) for line in goods):
        invoiced, _ = money.figures(invoice)
        for rate, room in left(books, invoice)[0].items():
            if (over := credit.nets[rate] - room) * invoiced[rate] > 0:
                credit.nets[rate] = room
                credit.deducted += money.with_tax(money.rounded(over, credit.currency), rate)


def add_tax(books, credit):
    """The last of a rate takes the last of its tax."""
    nets, taxes = left(books, credit.original)
    credit.nets = Counter({rate: money.rounded(net, credit.currency) for rate, net in credit.nets.items()})
    credit.taxes = {
        rate: taxes[rate] if net == nets[rate] else money.rounded(net * rate / 100, credit.currency)
        for rate, net in credit.nets.items()
    }


def exceeds(books, credit):
    (nets, taxes), (left_nets, left_taxes) = money.figures(credit), left(books, credit.original)
    return money.total(credit) > sum(left_nets.values()) + sum(left_taxes.values()) or any(
        net > max(left_nets[rate], 0) or net + taxes[rate] > max(left_nets[rate] + left_taxes[rate], 0)
        for rate, net in nets.items()
    )


def has_made_room_for_others(books, credit):
    """With a discount at a rate, without which they would exceed the invoice there."""
    own, invoiced, rest = (
        {rate: nets[rate] + taxes[rate] for rate in nets}
        for nets, taxes in (
            money.figures(credit),
            money.figures(credit.original),
            left(books, credit.original),
        )
    )
    return any(amount < 0 and rest[rate] + amount < min(invoiced[rate], 0) for rate, amount in own.items())


def take_cents(books, made, shown):
    """Once they are seen to be near the model's own figures."""
    if made.nets is None:
        return
    rows = shown[made.number].taxByRate
    nets, taxes = (
        Counter({Fraction(row.percent): Fraction(row[name]) for row in rows})
        for name in ("netAmount", "taxAmount")
    )
    # An allowance is never below zero at a rate, so the others make up for one that has only a discount.
    keeps_rates = made.kind == CREDIT or min(money.nets(made.lines).values()) >= 0
    assert money.is_near(money.gross(nets), money.gross(made.nets), made.currency, ROUNDINGS * len(nets)), (
        made
    )
    for rate in {*nets, *made.nets}:
        assert money.is_near(nets[rate], made.nets[rate], made.currency, ROUNDINGS) or not keeps_rates, made
        assert money.is_near(taxes[rate], nets[rate] * rate / 100, made.currency, ROUNDINGS), (made, rows)
    made.nets, made.taxes = nets, taxes
    if made.kind != CREDIT:
        made.allowed = money.nets(made.lines)
        made.allowed.subtract(nets)
