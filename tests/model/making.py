"""What one chunk makes in the model."""

from collections import Counter
from dataclasses import replace

from tests.model import money
from tests.model.documents import CREDIT, NOTE, PREFIXES

TODAY = "9999-12-31"  # made documents all have one date, so any date will do to put them in order


def run(books, batch, claims):
    conversion, offered = batch.submission.conversion, {}
    for claim in claims:
        if not books.exists(claim.line) or claim.record.status != "CONFIRMED":
            claim.status = "FAILED"
        elif not books.pending(claim.line):
            claim.status = "SKIPPED"
        else:
            offered.setdefault(claim.record, []).append(claim)

    while True:  # again without the records below zero, so that the others get their stock
        stock, groups, short = Counter(books.stock), {}, set()
        for record, own in offered.items():
            parts = groups.setdefault((batch.group_of(record), record.currency, record.buyer), {})
            if taken := _in_stock(books, conversion, own, stock, short):
                parts[record] = _with_discounts(books, record, taken, [claim.line for claim in own])
        made = [(_document(books, conversion, parts), parts) for parts in groups.values() if parts]
        refused = [record for each, parts in made for record in _below_zero(books, each, parts)]
        if not refused:
            break
        for claim in (claim for record in refused for claim in offered.pop(record)):
            claim.status = "FAILED"

    converted = {line.source: line.quantity for document, _ in made for line in document.lines}
    for claim in (claim for own in offered.values() for claim in own):
        claim.converted = converted.get(claim.line, 0)
        claim.status = "SUCCEEDED" if claim.converted else "FAILED" if claim.line in short else "SKIPPED"
    for document, _ in made:
        document.number = f"{PREFIXES[document.kind]}-{len(books.of_kind(document.kind)) + 1:06}"
        books.documents.append(document)
        books.stock.update(document.stock_moves)


def _needs_stock(line):
    return line.stocked and not money.is_negative(line)


def _in_stock(books, conversion, claims, stock, short):
    taken = {claim.line: min(claim.reserved, books.pending(claim.line)) for claim in claims}
    goods = [line for line in taken if conversion.takes_stock and _needs_stock(line)]
    for line in goods:
        place = line.document.branch, line.item
        if stock[place] < taken[line]:
            taken[line] = stock[place]
            short.add(line)
        stock[place] -= taken[line]
    if goods and not any(taken[line] for line in goods):  # the other lines wait for them
        short.update(taken)
        return {}
    return taken


def _with_discounts(books, record, taken, offered):
    """A discount goes in the share of its order's goods, also where nobody picked it."""
    result = dict(taken)
    for discount in filter(money.is_negative, record.lines):
        goods = [x for x in record.lines if x.order == discount.order and not money.is_negative(x)]
        if value := sum(money.worth(line, taken.get(line, 0)) for line in goods):
            pending, left = books.pending(discount), sum(money.worth(x, books.pending(x)) for x in goods)
            share = money.to_nearest(pending * value / left, 1_000_000)
            result[discount] = min(share, taken[discount] if discount in offered else pending)
    return {line: result[line] for line in record.lines if result.get(line)}


def _document(books, conversion, parts):
    first, is_merged = next(iter(parts)), len(parts) > 1
    own = {"kind": conversion.target_kind, "date": TODAY, "made_by": conversion, "is_edited": False}
    made = replace(first, **own, lines=[], id="", source_number=None if is_merged else first.number)
    if made.kind != CREDIT:
        of_account = books.addresses.get(first.account)
        own_addresses = [each.email for each in parts if each.email not in (None, of_account)]
        are_several_people = first.buyer is None and len({x.email or of_account for x in parts}) > 1
        made.email = own_addresses[-1] if own_addresses and not are_several_people else of_account
    for record, taken in parts.items():
        for line, quantity in taken.items():
            part = replace(line, document=made, number=len(made.lines) + 1, quantity=quantity, source=line)
            part.id, part.elsewhere, part.exact = "", 0, money.worth(line, quantity)
            part.amount = money.instalment(line, quantity, books.parts(line), books.rebilled(line))
            part.stocked = line.stocked if made.kind == CREDIT else _needs_stock(line)
            part.order = line.order or ((record.source_number or record.number) if is_merged else None)
            made.lines.append(part)
    if made.kind == CREDIT:
        made.taxes = money.credited_taxes(made, books.targets(first))
    return made


def _below_zero(books, made, parts):
    """The records whose part is, or whose invoice would be after this credit."""
    first = next(iter(parts))
    if made.kind == CREDIT and sum(map(_total, [*books.targets(first), made])) > _total(first):
        return [first]
    if made.kind == NOTE or _total(made) >= 0:
        return []
    return [r for r in parts if _total(_document(books, made.made_by, {r: parts[r]})) < 0] or list(parts)


def _total(document):
    return money.totals(document)["totalAmount"]
