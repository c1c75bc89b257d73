"""What one chunk makes in the model."""

from collections import Counter

from tests.model import confirming, correcting, crediting, money, returning
from tests.model.documents import CREDIT, NOTE, RETURN
from tests.model.parts import head, part_of, with_discounts


def run(books, batch, claims, shown):
    """`shown` has what the product has made, by number."""
    conversion, offered = batch.submission.conversion, {}
    for claim in claims:
        is_cut = batch.confirmations and not confirming.fits(books, batch, claim.record, claims)
        if is_cut or not books.exists(claim.line) or claim.record.status != "CONFIRMED":
            claim.status = "FAILED"
        elif not books.pending(claim.line):
            claim.status = "SKIPPED"
        else:
            offered.setdefault(claim.record, []).append(claim)
    if conversion.source_kind == RETURN:
        for record, own in offered.items():
            returning.run(books, conversion, record, own, shown)
        return

    while True:  # again without the records below zero, so that the others get their stock
        stock, groups, short = Counter(books.stock), {}, set()
        for record, own in offered.items():
            parts = groups.setdefault((batch.group_of(record), record.currency, record.buyer), {})
            if batch.confirmations and not _is_covered(conversion, own, stock):
                short.update(claim.line for claim in own)
            elif taken := _in_stock(books, conversion, own, stock, short):
                parts[record] = with_discounts(books, record, taken, [claim.line for claim in own])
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
        books.add(document)
        crediting.take_cents(books, document, shown)
    for document, (record,) in made if batch.confirmations else ():
        confirming.complete(books, batch.confirmations[record], document)


def _needs_stock(line):
    return line.stocked and not money.is_negative(line)


def _is_covered(conversion, claims, stock):
    needed = Counter()
    for claim in (each for each in claims if conversion.takes_stock and _needs_stock(each.line)):
        needed[claim.record.branch, claim.item] += claim.reserved
    return all(stock[place] >= quantity for place, quantity in needed.items())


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


def _document(books, conversion, parts):
    first, is_merged = next(iter(parts)), len(parts) > 1
    made = head(first, conversion, None if is_merged else first.number)
    if made.kind != CREDIT:
        of_account = books.addresses.get(first.account)
        own_addresses = [each.email for each in parts if each.email not in (None, of_account)]
        are_several_people = first.buyer is None and len({x.email or of_account for x in parts}) > 1
        made.email = own_addresses[-1] if own_addresses and not are_several_people else of_account
    for record, taken in parts.items():
        for line, quantity in taken.items():
            part = part_of(books, line, quantity, made)
            part.stocked = line.stocked if made.kind == CREDIT else _needs_stock(line)
            part.order = line.order or ((record.source_number or record.number) if is_merged else None)
            made.lines.append(part)
    if made.kind == CREDIT:
        crediting.price(books, made)
    else:
        correcting.allow_for_refunds(books, made, first)
    return made


def _below_zero(books, made, parts):
    """The records whose part is, or whose invoice would be after this credit."""
    first = next(iter(parts))
    if made.kind == CREDIT and crediting.exceeds(books, made):
        return [first]
    if made.kind == NOTE or money.total(made) >= 0:
        return []
    return [r for r in parts if money.total(_document(books, made.made_by, {r: parts[r]})) < 0] or list(parts)
