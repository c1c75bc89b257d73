"""What the model's orders remember after they are billed: other prices, and money that was given back."""

from collections import Counter

from tests.model import crediting, money
from tests.model.documents import NOTE


def _rebilling(books, source):
    return list(dict.fromkeys(each.document for line in source.lines for each in books.rebilled(line)))


def _handed_back(books, order):
    """The rebilling credit notes whose delivery note has been voided since."""
    notes = (each for each in books.of_kind(NOTE) if each.status == "VOID")
    return [x for note in notes if note.lines[0].source.document is order for x in _rebilling(books, note)]


def check_difference(books, order, shown):
    if any(line.elsewhere for line in order.lines):
        return  # its tax is then only estimated
    off = Counter()
    for line in order.lines:
        billed = sum(map(money.net, books.parts(line))) - sum(map(money.net, books.given_back(line)))
        off[line.tax] += money.worth(line, books.converted(line)) - billed
    roundings = sum(len(each.lines) for each in books.targets(order) + _rebilling(books, order))
    assert money.is_near(shown, money.gross(off), order.currency, 2 * roundings * order.is_edited) or (
        not shown and money.is_near(0, money.gross(off), order.currency, len(order.lines))
    ), order


def check_allowance(books, source, shown):
    credits = _rebilling(books, source) + _handed_back(books, source) if source.status != "VOID" else []
    deducted = [each.deducted for each in credits if each.deducted]
    assert money.is_near(shown, sum(deducted), source.currency, crediting.ROUNDINGS * len(deducted)), source


def allow_for_refunds(books, made, source):
    """Whatever rebilling credits have kept back of their lines' worth, and no invoice has allowed for yet."""
    handed_back = _handed_back(books, source)
    credits = _rebilling(books, source) + handed_back
    if source.nets is None and not any(credit.deducted for credit in credits):
        return
    due = Counter(source.allowed)
    for credit in credits:
        due.update(money.nets(credit.lines))
        due.subtract(money.figures(credit)[0])
    for earlier in books.targets(source) + handed_back:
        due.subtract(earlier.allowed)
    taken = {line.source: line.quantity for line in made.lines}
    pending = list(filter(books.pending, source.lines))
    made.nets = money.nets(made.lines)
    for rate, amount in due.items():
        own = [line for line in pending if line.tax == rate]
        made.nets[rate] -= amount * crediting.share(books, taken, own or pending)
    made.taxes = {rate: net * rate / 100 for rate, net in made.nets.items()}
