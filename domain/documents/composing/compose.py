"""Composing a target from its sources. Converting stores the result, and a preview only adds it up."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from db.model.confirmations import by_line
from db.model.documents import EXACT, NOBODY, ZERO, Document, GivenHeader, GivenLine, Line, Party
from db.model.fields import Json, copier
from db.model.kinds import CREDIT_NOTE, INVOICE, traits
from db.model.sources import Source, SourceLine
from domain.documents import company_currency, money, pricing
from domain.documents.buyers import are_several_people, has_identity
from domain.documents.composing import dropped, payments, references, sharing
from domain.documents.composing.discounts import Quantities as Quantities
from domain.documents.composing.terms import SHIP_TO, ship_to_key

_copy_header = copier(Document, GivenHeader)
_copy_line = copier(Line, GivenLine)

_OF_MERGED_LINES = (
    "order_number",
    "buyer_reference",
    "delivery_date",
    "despatch_number",
    "customer_order_number",
)
_IF_SHARED = ("buyer_reference", "marketplace", "needs_shipping", "is_business_order")


def part_of(
    source: Source, quantities: Quantities, kind: str, date: dt.date, *, rebills: bool = False
) -> Document:
    """The document that so much of one source makes, still without its number."""
    lines, currency = {line.id: line for line in source.lines}, source.currency
    part = _head(source, kind, date)
    part.rebills = rebills and source.batch_id is not None  # only a made invoice has an order to bill again
    made = {i: _next_part(lines[i], quantity, currency) for i, quantity in quantities.items()}
    part.lines = list(made.values())
    if kind == CREDIT_NOTE:  # an e-invoice names what it credits only if that is an invoice
        for line in part.lines:
            line.source_document_kind = source.kind
    references.carry(source, part)
    if sharing.has_shared_amounts(source):
        source = _without_dropped_rest(source, quantities)
        rest = [
            made[x.id] if quantities.get(x.id) == x.pending else _next_part(x, x.pending, currency)
            for x in source.lines
            if x.pending > 0
        ]
        billed = sharing.billed_so_far(source, _part_elsewhere(source), sharing.charges_going_back(source))
        sharing.give_share(part, source, rest, billed, with_charges=not source.keeps_charges)
        payments.give_share(part, source, billed.elsewhere, completes=sharing.takes_all(part.lines, rest))
    else:
        pricing.add_up(part)
    company_currency.hold(part, source)
    return part


def _without_dropped_rest(source: Source, taken: Quantities) -> Source:
    """A confirmation's rest is dropped only after its target is made, which must not take that share."""
    if not (source.confirmation and source.confirmation.drop_rest):
        return source
    lines = [replace(line, pending=line.pending - taken.get(line.id, 0)) for line in source.lines]
    rest = dropped.with_their_discounts(replace(source, lines=lines), by_line(source.confirmation.rest))
    return dropped.after_dropping(source, rest)


def part_going_back(made: Source, quantities: Quantities) -> Document | None:
    """What so much of its dropped quantity takes back to its sources, in place of all that did before."""
    charges = sharing.charges_going_back(made)
    if not quantities and not charges:
        return None
    source = dropped.after_dropping(replace(made, sent_back=None), {i: -x for i, x in quantities.items()})
    before = {line.line_id: line for line in made.sent_back.lines} if made.sent_back else {}
    source.lines = [
        replace(
            line,
            billed_amount=EXACT.subtract(line.billed_amount, own.exact_amount),
            billed_net=EXACT.subtract(line.billed_net, own.amount),
        )
        if (own := before.get(line.id))
        else line
        for line in source.lines
    ]
    # A source finds what has come back by its lines, so a charge needs one to go with.
    carriers = {sharing.lines_of(source.adjustments[n], source.lines)[0].id for n in charges}
    part, currency = _copy_header(source), source.currency
    part.paid_amount = None
    part.lines = [
        _next_part(x, quantities[x.id], currency)
        if x.id in quantities
        else _line(x, ZERO, ZERO, ZERO, currency)
        for x in source.lines
        if x.id in quantities or x.id in carriers
    ]
    rest = [_next_part(line, line.pending, currency) for line in source.lines if line.pending > 0]
    billed = sharing.billed_so_far(source, None)
    sharing.give_dropped_share(part, source, rest or part.lines, billed, charges)
    if source.paid_amount:
        left = dropped.after_dropping(source, quantities)
        left.sent_back = dropped.as_stored(part, made, "")
        pending = {line.id: line.pending for line in left.lines if line.pending > 0}
        part.paid_amount = payments.beyond(
            source, part_of(left, pending, INVOICE, made.date) if pending else None
        )
    return part


def _head(source: Source, kind: str, date: dt.date) -> Document:
    part = _copy_header(source)
    part.kind, part.number, part.date, part.source_updated_at = kind, "", date, None
    part.seller, part.language, part.invoice_format = source.seller, source.language, source.invoice_format
    part.has_own_name, part.has_own_email = source.has_own_name, source.has_own_email
    part.source_number, part.source_date, part.paid_amount = source.number, source.date, None
    if kind == CREDIT_NOTE:  # a prepaid return is paid out, whereas a prepaid invoice is still to be refunded
        part.prepaid = source.prepaid and traits(source.kind).is_credit
        if source.kind == INVOICE:
            part.original_id, part.original_number, part.original_date = source.id, source.number, source.date
    return part


def without_lines(source: Source, lines: Sequence[SourceLine], kind: str, date: dt.date) -> Document:
    """The head of a document that concerns these lines, and takes none of them."""
    part = _head(source, kind, date)
    part.lines = [_line(line, line.quantity, ZERO, ZERO, source.currency) for line in lines]
    references.carry(source, part)
    part.lines, part.adjustments = [], ()
    return part


def split_off(line: Line, quantity: Decimal, currency: str) -> Line:
    """Takes so much off a made line, as a line of its own."""
    exact = money.fraction_of(line.exact_amount or ZERO, quantity, line.quantity)
    amount = money.rounded(exact, currency)
    line.quantity -= quantity
    line.exact_amount = EXACT.subtract(line.exact_amount or ZERO, exact)
    line.amount = EXACT.subtract(line.amount or ZERO, amount)
    return replace(line, quantity=quantity, exact_amount=exact, amount=amount)


def _line(
    source: SourceLine, quantity: Decimal, exact_before: Decimal, billed_before: Decimal, currency: str
) -> Line:
    line = _copy_line(source)
    line.quantity, line.source_line_id, line.stated_tax = quantity, source.id, None
    if source.order_number or source.delivery_date:
        for name in _OF_MERGED_LINES:
            setattr(line, name, getattr(source, name))
    line.exact_amount = money.worth(source, quantity)
    line.amount = money.instalment(line.exact_amount, exact_before, billed_before, currency)
    return line


def _next_part(source: SourceLine, quantity: Decimal, currency: str) -> Line:
    exact, billed = source.billed_amount, source.billed_net
    if source.elsewhere:  # it counts as an earlier part
        theirs = money.worth(source, source.elsewhere)
        exact, billed = money.total([exact, theirs]), money.total([billed, money.rounded(theirs, currency)])
    return _line(source, quantity, exact, billed, currency)


def _part_elsewhere(source: Source) -> tuple[Document, list[Line]] | None:
    """What another system has converted, as if it were the first part, and the whole lines."""
    if not any(line.elsewhere for line in source.lines):
        return None
    part, currency = _copy_header(source), source.currency
    part.lines = [
        _line(line, line.elsewhere, ZERO, ZERO, currency) for line in source.lines if line.elsewhere
    ]
    return part, [_line(line, line.quantity, ZERO, ZERO, currency) for line in source.lines]


def converted_elsewhere(source: Source) -> Document | None:
    """With its figures."""
    if not (elsewhere := _part_elsewhere(source)):
        return None
    sharing.billed_so_far(replace(source, earlier_parts=[], rebilled_parts=[]), elsewhere)
    return elsewhere[0]


def billed_elsewhere(source: Source) -> Decimal:
    part = _part_elsewhere(source)
    return max(sharing.billed_so_far(source, part).elsewhere, ZERO) if part else ZERO


def left_after(source: Source, part: Document) -> Source:
    """For making several documents of one source before any is stored."""
    lines = {line.id: line for line in source.lines}
    for made in part.lines:
        line = lines[made.source_line_id or 0]
        lines[line.id] = replace(
            line,
            pending=line.pending - made.quantity,
            billed_amount=money.total([line.billed_amount, made.exact_amount or ZERO]),
            billed_net=money.total([line.billed_net, made.amount or ZERO]),
        )
    return replace(source, lines=list(lines.values()), earlier_parts=[*source.earlier_parts, part])


def finished(parts: Sequence[tuple[Source, Document]]) -> Document:
    """One document of the parts, with its lines numbered."""
    for source, part in parts:
        if part.payment_days is None:
            part.payment_days = source.issuer.payment_days
    document = parts[0][1] if len(parts) == 1 else _merged(parts)
    for number, line in enumerate(document.lines, 1):
        line.number = number
    return document


def _merged(pairs: Sequence[tuple[Source, Document]]) -> Document:
    """The latest buyer, the shortest payment term, and of the rest what all agree on. Taxed afresh."""
    parts = [part for _, part in pairs]
    document = replace(parts[-1], source_number=None, source_date=None, lines=[], adjustments=())
    if document.original_id:
        document.original_id = document.original_number = document.original_date = None
    heads: list[Document] = []
    for source, part in pairs:
        order_number = part.order_number or source.source_number or source.number
        first_line = len(document.lines) + 1
        heads += [part] * len(part.lines)
        document.lines += [
            replace(line)
            if line.order_number
            else replace(line, order_number=order_number, buyer_reference=part.buyer_reference)
            for line in part.lines
        ]
        document.adjustments += tuple(
            replace(
                each,
                order_number=each.order_number or order_number,
                first_line=first_line,
                last_line=len(document.lines),
            )
            for each in part.adjustments
        )
    account = pairs[0][0].customer or NOBODY
    document.buyer = _latest([part.buyer for part in reversed(parts)], account)
    nameless = [part.buyer.email for source, part in pairs if source.names_nobody]
    is_of_nameless = document.buyer.email in nameless
    if are_several_people([part.buyer.email for part in parts] if is_of_nameless else nameless):
        document.buyer = replace(document.buyer, email=account.email)
    document.has_own_name = all(part.has_own_name for part in parts)
    document.has_own_email = any(x.has_own_email and x.buyer.email == document.buyer.email for x in parts)
    if len({ship_to_key(part) for part in parts}) > 1:
        for name in SHIP_TO:
            setattr(document, name, None)
        document.ship_to_country = references.shared([x.ship_to_country or x.buyer.country for x in parts])
    for name in _IF_SHARED:
        setattr(document, name, references.shared([getattr(part, name) for part in parts]))
    references.gather(document, list(zip(heads, document.lines, strict=True)))
    soonest = min(parts, key=lambda part: part.due_date or dt.date.max)
    document.payment_days, document.due_at_month_end = soonest.payment_days, soonest.due_at_month_end
    document.note = "\n".join(dict.fromkeys(part.note for part in parts if part.note)) or None
    shared: Json = parts[0].attributes
    for part in parts[1:]:
        shared = {key: value for key, value in shared.items() if part.attributes.get(key, ...) == value}
    document.attributes = shared
    pricing.add_up(document)
    company_currency.take_rate(document, pairs[-1][0])
    for part in parts:  # no part needs the rate of its own month
        part.exchange_rate = document.exchange_rate or part.exchange_rate
    company_currency.hold(document)
    return document


def _latest(newest_first: Sequence[Party], account: Party) -> Party:
    """One buyer's details. An order that leaves the way to reach them to the account replaces no other's."""

    def latest(name: str) -> str | None:
        given = [value for buyer in newest_first if (value := getattr(buyer, name))]
        return min(given, key=lambda value: value == getattr(account, name), default=None)

    buyer = next(filter(has_identity, newest_first), newest_first[0])
    return replace(buyer, email=latest("email"), endpoint=latest("endpoint"))
