"""A small model of quantities, stock and money. It shares no code with the product, and stores no total."""

import math
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby

MINOR_UNITS = {"GBP": 100, "JPY": 1, "KWD": 1000}


def rounded(amount, currency):
    units = math.floor(abs(amount) * MINOR_UNITS[currency] + Fraction(1, 2))
    return Fraction(units if amount > 0 else -units, MINOR_UNITS[currency])


@dataclass(eq=False)
class Order:
    number: str
    branch: str
    date: str
    currency: str
    status: str = "CONFIRMED"
    lines: list = field(default_factory=list)
    id: str = ""


@dataclass(eq=False)
class Line:
    order: Order
    number: int
    item: str
    quantity: Fraction
    price: Fraction
    discount: Fraction
    tax: Fraction
    stocked: bool
    elsewhere: Fraction = Fraction(0)
    id: str = ""


@dataclass(eq=False)
class Claim:
    """A batch line."""

    line: Line
    item: str
    first_asked: Fraction
    reserved: Fraction
    status: str
    converted: Fraction = Fraction(0)


@dataclass(eq=False)
class Batch:
    claims: list
    state: str = "OPEN"  # or PAUSED, or the status that it ended with
    id: str = ""

    @property
    def is_finished(self):
        return self.state not in ("OPEN", "PAUSED")

    def having(self, status):
        return [claim for claim in self.claims if claim.status == status]

    def finish_if_done(self):
        if self.having("PENDING"):
            return
        if self.having("CANCELLED"):
            self.state = "CANCELLED"
        elif self.having("FAILED"):
            self.state = "COMPLETED_WITH_ERRORS" if self.having("SUCCEEDED") else "FAILED"
        else:
            self.state = "COMPLETED"


@dataclass(eq=False)
class Billed:
    line: Line
    quantity: Fraction
    amount: Fraction
    net: Fraction


@dataclass(eq=False)
class Invoice:
    number: str
    order: Order
    lines: list
    tax: Fraction
    is_void: bool = False


class Books:
    def __init__(self):
        self.orders, self.batches, self.invoices = [], [], []
        self.stock = Counter()  # by (branch, item)

    def billed(self, line):
        standing = (invoice for invoice in self.invoices if not invoice.is_void)
        return [each for invoice in standing for each in invoice.lines if each.line is line]

    def converted(self, line):
        return sum(each.quantity for each in self.billed(line))

    def pending(self, line):
        return line.quantity - self.converted(line) - line.elsewhere

    def held(self, line):
        return sum(c.reserved for batch in self.batches for c in batch.having("PENDING") if c.line is line)

    def available(self, line):
        return max(self.pending(line) - self.held(line), 0)

    def exists(self, line):
        return line.order in self.orders and line in line.order.lines

    def claims(self, records, picks):
        """What a selection takes, in running order. `picks` maps a line to its quantity, or to None."""
        claims = []
        for order in sorted(self.orders, key=lambda order: order.date):
            has_nothing = not any(map(self.available, order.lines))
            for line in order.lines if order.status == "CONFIRMED" else ():
                asked = picks.get(line)
                taken = self.available(line) if asked is None else min(asked, self.available(line))
                if line in picks or (order in records and (taken or has_nothing)):
                    claims.append(Claim(line, line.item, taken, taken, "PENDING" if taken else "SKIPPED"))
        return claims

    def run(self, claims):
        for order, own in groupby(claims, lambda claim: claim.line.order):
            if lines := [self._bill(claim) for claim in own if self._settle(claim)]:
                nets = Counter()
                for each in lines:
                    nets[each.line.tax] += each.net
                tax = sum(rounded(net * rate / 100, order.currency) for rate, net in nets.items())
                self.invoices.append(Invoice(f"INV-{len(self.invoices) + 1:06}", order, lines, tax))

    def _settle(self, claim):
        line = claim.line
        if not self.exists(line) or line.order.status != "CONFIRMED":
            claim.status = "FAILED"
        elif not self.pending(line):
            claim.status = "SKIPPED"
        else:
            claim.converted = min(claim.reserved, self.pending(line))
            if line.stocked:
                claim.converted = min(claim.converted, self.stock[line.order.branch, line.item])
                self.stock[line.order.branch, line.item] -= claim.converted
            claim.status = "SUCCEEDED" if claim.converted else "FAILED"
        return claim.converted

    def _bill(self, claim):
        line, before = claim.line, self.billed(claim.line)
        amount = claim.converted * line.price * Fraction(100 - line.discount, 100)
        so_far = rounded(amount + sum(each.amount for each in before), line.order.currency)
        return Billed(line, claim.converted, amount, so_far - sum(each.net for each in before))

    def cancel(self, batch):
        for claim in batch.having("PENDING"):
            claim.status = "CANCELLED"
        batch.finish_if_done()

    def retry(self, batch):
        for claim in batch.having("FAILED"):
            line = claim.line
            if self.exists(line) and line.item == claim.item and self.available(line):
                claim.reserved, claim.status = min(claim.first_asked, self.available(line)), "PENDING"
        batch.state = "OPEN"
        batch.finish_if_done()

    def void(self, invoice):
        for each in () if invoice.is_void else invoice.lines:
            if each.line.stocked:
                self.stock[invoice.order.branch, each.line.item] += each.quantity
        invoice.is_void = True
