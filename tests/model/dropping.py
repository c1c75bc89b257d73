"""Dropping and restoring in the model."""

from collections import Counter
from dataclasses import replace

from tests.model import money
from tests.model.documents import Drop
from tests.model.parts import with_discounts


def drop(books, record, asked, way, target=None):
    """As much of it as is available, with its share of the discounts."""
    named = {line: min(asked.get(line, 0), books.available(line)) for line in record.lines if line in asked}
    wanted = with_discounts(books, record, named, ()) | named
    quantities = {line: min(quantity, books.available(line)) for line, quantity in wanted.items()}
    drops = [Drop(line, own, way, [*books.documents], target) for line, own in quantities.items() if own]
    books.drops += drops
    for each in drops:
        books.stock.update(each.stock_moves)
    _send_back(books, drops)


def why_not_restore(books, drops):
    """The code of the refusal, or None."""
    for each in (each for each in drops if each.way.goes_back):
        source = each.line.source
        needed = sum(x.quantity for x in drops if x.way.goes_back and x.line is each.line)
        if books.available(source) < needed or any(x.document not in each.older for x in books.parts(source)):
            return "DOCUMENT_LOCKED"
    needed = sum((each.stock_moves for each in drops), Counter())
    return "NO_STOCK" if any(books.stock[place] < quantity for place, quantity in needed.items()) else None


def restore(books, drops):
    for each in drops:
        books.drops.remove(each)
        books.stock.subtract(each.stock_moves)
    _send_back(books, drops)


def give_way(books, line, quantity):
    """An order's lower quantity comes off its drops first, and off the newest of those."""
    for each in [each for each in reversed(books.drops) if each.line is line]:
        taken = min(quantity, each.quantity)
        each.quantity, quantity = each.quantity - taken, quantity - taken
    books.drops = [each for each in books.drops if each.quantity]


def _send_back(books, changed):
    """All that goes back of a line counts as one part of it."""
    for record in {each.line.document for each in changed if each.way.goes_back}:
        for line in record.lines:
            line.sent_back = None
            if quantity := sum(x.quantity for x in books.drops if x.line is line and x.way.goes_back):
                amount, exact = books.instalment(line, quantity), money.worth(line, quantity)
                line.sent_back = replace(line, quantity=quantity, source=line, amount=amount, exact=exact)
