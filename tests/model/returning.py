"""What a return that names its invoice or order makes in the model. It has goods, money or one of each."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

from tests.model import crediting, money
from tests.model.parts import head, part_of, with_discounts


class Refused(Exception):
    pass


def run(books, conversion, record, claims, shown):
    taken = {claim.line: min(claim.reserved, books.pending(claim.line)) for claim in claims}
    try:
        notes, asked = _credit_notes(books, conversion, record, taken)
    except Refused:
        notes = []
    for claim in claims:
        claim.status, claim.converted = ("SUCCEEDED", taken[claim.line]) if notes else ("FAILED", 0)
    for note in notes:
        books.add(note)
        crediting.take_cents(books, note, shown)
    if notes and not any(line.credited for note in notes for line in note.lines):
        stated = "totalAmount" if record.prices_include_tax else "netAmount"
        assert sum(money.totals(note)[stated] for note in notes) == asked, "money is exact"


def _credit_notes(books, conversion, record, taken):
    """One for each invoice that it takes from, newest first, and the amount that it asks for."""
    billed = {line.document for line in books.invoice_lines(record.original)}
    invoices = [each for each in reversed(books.documents) if each in billed]
    if not invoices or books.waits(record):
        raise Refused
    notes = [replace(head(each, conversion, record.number), branch=record.branch) for each in invoices]
    sold = [line for each in invoices for line in each.lines if not money.is_negative(line)]
    amounts = {line: _asked(books, line, quantity) for line, quantity in taken.items()}
    for note in notes:
        note.nets, note.status = Counter(), "CONFIRMED"
    for line in sorted(taken, key=lambda line: not _alike(line, sold) and (1 + (line.tax is None))):
        if alike := _alike(line, sold):
            _take_goods(books, notes, line, taken[line], amounts[line], alike)
        else:
            _take_money(books, notes, line, taken[line], amounts[line])
    notes = [note for note in notes if note.lines]
    for note in notes:
        crediting.add_tax(books, note)
        if any(x.credited for x in note.lines) and (crediting.exceeds(books, note) or money.total(note) < 0):
            raise Refused
    return notes, sum(amounts.values())


def _alike(line, sold):
    return [each for each in sold if line.stocked and each.item == line.item]


def _asked(books, line, quantity):
    parts, currency = books.parts(line), line.document.currency
    before = money.worth(line, books.converted(line))
    done = before if all(part.credited for part in parts) else sum(part.exact for part in parts)
    return money.rounded(before + money.worth(line, quantity), currency) - money.rounded(done, currency)


def _take_goods(books, notes, line, quantity, amount, alike):
    """They go as they were billed, unless the return asks for less."""
    cent = Fraction(1, money.MINOR_UNITS[line.document.currency])
    dearest = max(money.rounded(money.with_tax(x.price, x.tax), line.document.currency) for x in alike)
    if amount > (dearest + cent) * quantity + cent:
        raise Refused
    wanted, chosen, gaps = quantity, {}, {}
    for note in notes:
        own, taken = [each for each in alike if each.document is note.original], chosen.setdefault(note, {})
        for sold in sorted(own, key=lambda each: abs(money.worth(each, 1) - line.price)):
            if part := min(wanted, books.pending(sold)):
                taken[sold], wanted = part, wanted - part
        if taken:
            for sold, part in with_discounts(books, note.original, taken, ()).items():
                made = part_of(books, sold, part, note)
                made.source, made.credited = line if sold in taken else None, sold
                note.lines.append(made)
            crediting.take_goods(books, note, {made.credited: made.quantity for made in note.lines})
        for rate, net in note.nets.items():
            asked = sum(part for sold, part in taken.items() if sold.tax == rate) * amount / quantity
            gaps[note, rate] = _stated(line, net, rate) - asked
    if wanted:
        raise Refused
    kept, dearer = sum(gaps.values()), {key: gap for key, gap in gaps.items() if gap > 0}
    if kept > cent * (1 + line.document.prices_include_tax * Fraction(quantity, 2)):
        for (note, rate), gap in dearer.items():
            note.nets[rate] -= kept * gap / sum(dearer.values()) / _stated(line, 1, rate)
    for note, taken in chosen.items():
        if crediting.has_returns(books, note.original):
            crediting.deduct_earlier_money(books, note, taken)


def _stated(line, net, rate):
    return money.with_tax(net, rate) if line.document.prices_include_tax else net


def _take_money(books, notes, line, quantity, amount):
    """By what is left of each rate, or of its own."""
    given = {}
    for note in notes:
        rooms = _rooms(books, note, line.document.prices_include_tax)
        own = rooms if line.tax is None else {line.tax: max(rooms.get(line.tax, 0), 0)}
        if (part := min(amount - sum(given.values()), sum(own.values()), sum(rooms.values()))) > 0:
            given[note] = part
            for rate, room in own.items():
                note.nets[rate] += Fraction(part * room, sum(own.values())) / _stated(line, 1, rate)
    if sum(given.values()) < amount:
        raise Refused
    so_far = used = 0
    for note, part in (given or {next((x for x in notes if x.lines), notes[0]): 0}).items():
        so_far += part
        share = money.to_nearest(quantity * so_far / amount, 1_000_000) - used if amount else quantity
        used += share
        note.lines.append(
            replace(line, document=note, source=line, quantity=share, exact=part, stocked=False)
        )


def _rooms(books, note, with_tax):
    crediting.add_tax(books, note)
    nets, taxes = crediting.left(books, note.original)
    nets.subtract(note.nets)
    taxes.subtract(note.taxes)
    return {rate: net + taxes[rate] * with_tax for rate, net in nets.items()}
