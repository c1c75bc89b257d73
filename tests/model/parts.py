"""What a made document takes from its source in the model."""

from collections import Counter
from dataclasses import replace

from tests.model import money
from tests.model.documents import CREDIT, INVOICE

TODAY = "9999-12-31"  # made documents all have one date, so any date will do to put them in order


def head(source, conversion, source_number):
    made = replace(source, kind=conversion.target_kind, date=TODAY, made_by=conversion, lines=[], id="")
    made.source_number, made.original = source_number, source if made.kind == CREDIT else None
    made.reference = None
    made.is_edited, made.nets, made.taxes, made.allowed = False, None, None, Counter()
    return made


def part_of(books, line, quantity, made):
    part = replace(line, document=made, number=len(made.lines) + 1, quantity=quantity, source=line)
    part.id, part.elsewhere, part.sent_back, part.exact = "", 0, None, money.worth(line, quantity)
    part.amount = books.instalment(line, quantity)
    return part


def with_discounts(books, record, taken, offered):
    """A discount goes in the share of its order's goods, also where nobody picked it."""
    result = dict(taken)
    for discount in filter(money.is_negative, record.lines):
        own = [line for line in record.lines if line.order == discount.order]
        goods = [line for line in own if not money.is_negative(line)]
        if value := sum(money.worth(line, taken.get(line, 0)) for line in goods):
            share = value / sum(money.worth(line, books.pending(line)) for line in goods)
            if record.kind == INVOICE:
                share = max(share, _uncovered(books, [x for x in own if x.tax == discount.tax], taken))
            pending = books.pending(discount)
            most = taken[discount] if discount in offered else pending
            result[discount] = min(money.to_nearest(pending * share, 1_000_000), most)
    return {line: result[line] for line in record.lines if result.get(line)}


def _uncovered(books, at_one_rate, taken):
    """The share of their discounts that the goods which a credit leaves would no longer cover."""
    goods = [line for line in at_one_rate if not money.is_negative(line)]
    off = sum(money.worth(line, books.pending(line)) for line in at_one_rate if line not in goods)
    staying = sum(money.worth(line, books.pending(line) - taken.get(line, 0)) for line in goods)
    return 1 + staying / off if off and any(map(taken.get, goods)) else 0
