"""A document's amounts in its company's currency. Parts and credits share them, so no cent is left over."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal, localcontext
from typing import Literal, NamedTuple

from db.model.codes import TaxCategory
from db.model.documents import EXACT, ZERO, CompanyAmounts, Document
from db.model.kinds import traits
from db.model.sources import Source
from domain.documents.money import rounded, rounded_in_turn, total


class _Entry(NamedTuple):
    """Names an amount alike in a document and in its parts."""

    sort: Literal["tax", "net", "rounding", "due"]
    row: tuple[Decimal, TaxCategory] | int | None = None  # a rate, or a place among its own taxes


_Amounts = dict[_Entry, Decimal]
_ROUNDING, _DUE = _Entry("rounding"), _Entry("due")


def own_amounts(document: Document) -> CompanyAmounts:
    """In its own currency. Its own taxes are all on one net, which only the first that has it all shows."""
    rows = document.tax_by_rate
    widest = max((row for row in rows if row.name), key=lambda row: row.net_amount, default=None)
    nets = tuple(row.net_amount if row is widest or not row.name else ZERO for row in rows)
    return CompanyAmounts(tuple(row.tax_amount for row in rows), nets, document.rounding, document.due_amount)


def amounts_in(currency: str | None, document: Document) -> CompanyAmounts | None:
    """`currency` is that of the books. None where they cannot be known."""
    if currency == document.currency:
        return own_amounts(document)
    if currency is None or (rate := document.exchange_rate) is None:
        return None
    return document.company_amounts or _converted(document, rate, currency, {}, {})


def rate_month(document: Document) -> dt.date:
    """That of its last delivery. One that is still to come has no rate yet, so then it is its own."""
    return min(document.delivery_date or document.date, document.date).replace(day=1)


def take_rate(document: Document, source: Source) -> None:
    """The company's, if the source leaves it to that."""
    if source.company_rates:
        document.exchange_rate = source.company_rates.get(rate_month(document))


def hold(document: Document, source: Source | None = None) -> None:
    """Gives a made document its amounts: as the next part of `source`, or else by itself."""
    if source:
        take_rate(document, source)
    currency, rate = document.seller and document.seller.currency, document.exchange_rate
    if not currency or currency == document.currency or rate is None:
        return
    before: _Amounts = defaultdict(Decimal)
    held_before: _Amounts = defaultdict(Decimal)
    with localcontext(EXACT):
        for sign, part in _parts(source, rate, currency):
            held = part.company_amounts or _converted(part, rate, currency, {}, {})
            for sums, amounts in ((before, own_amounts(part)), (held_before, held)):
                for entry, amount in _by_entry(amounts, part).items():
                    sums[entry] += sign * amount
    if source and _is_final(source, rate, currency):
        document.company_amounts = _share(document, source, rate, currency, before, held_before)
    else:
        document.company_amounts = _converted(document, rate, currency, before, held_before)


def _is_alike(document: Document, rate: Decimal, currency: str) -> bool:
    return document.exchange_rate == rate and bool(document.seller and document.seller.currency == currency)


def _is_final(source: Source, rate: Decimal, currency: str) -> bool:
    return traits(source.kind).is_booked and _is_alike(source, rate, currency)


def _parts(source: Source | None, rate: Decimal, currency: str) -> Iterator[tuple[int, Document]]:
    if source:
        for sign, parts in ((1, source.earlier_parts), (-1, source.rebilled_parts)):
            yield from ((sign, part) for part in parts if _is_alike(part, rate, currency))


def _converted(
    document: Document, rate: Decimal, currency: str, before: _Amounts, held_before: _Amounts
) -> CompanyAmounts:
    """With its earlier parts, its tax and its total come to theirs at the rate, each rounded once."""
    own = _by_entry(own_amounts(document), document)
    with localcontext(EXACT):
        due = own.pop(_DUE) * rate
        exact = {entry: amount * rate for entry, amount in own.items() if amount}
        for entry in (entry for entry in before if exact and entry != _DUE):
            taker = entry if entry in exact else min(exact, key=lambda each: each.sort != entry.sort)
            exact[taker] += before[entry] * rate - held_before[entry]
    amounts = dict(zip(exact, rounded_in_turn(exact.values(), currency), strict=True))
    return _in_rows(amounts, rounded(due, currency), document, currency)


def _share(
    credit: Document, invoice: Document, rate: Decimal, currency: str, before: _Amounts, held_before: _Amounts
) -> CompanyAmounts:
    """The credit that completes one of the invoice's amounts takes just what is left of it."""
    whole = _by_entry(own_amounts(invoice), invoice)
    held = _by_entry(invoice.company_amounts or _converted(invoice, rate, currency, {}, {}), invoice)
    amounts = {}
    with localcontext(EXACT):
        for entry, amount in _by_entry(own_amounts(credit), credit).items():
            if amount:
                done = before[entry] + amount
                so_far = held[entry] if done == whole.get(entry) else rounded(done * rate, currency)
                amounts[entry] = so_far - held_before[entry]
    due = amounts.pop(_DUE, ZERO)
    return _in_rows(amounts, due, credit, currency)


def _entries(document: Document) -> tuple[list[_Entry], list[_Entry]]:
    """Those of each row's tax, and of each row's net."""
    rows = document.tax_by_rate
    first_own = next((n for n, row in enumerate(rows) if row.name), 0)
    names = [n - first_own if row.name else (row.percent, row.category) for n, row in enumerate(rows)]
    return [_Entry("tax", name) for name in names], [_Entry("net", name) for name in names]


def _by_entry(amounts: CompanyAmounts, document: Document) -> _Amounts:
    """Tax comes first, so that rounded in turn it adds up to the document's tax at the rate."""
    taxes, nets = _entries(document)
    pairs = zip([*taxes, *nets], [*amounts.taxes, *amounts.nets], strict=True)
    return dict(pairs) | {_ROUNDING: amounts.rounding, _DUE: amounts.due}


def _in_rows(
    amounts: Mapping[_Entry, Decimal], due: Decimal, document: Document, currency: str
) -> CompanyAmounts:
    zero = rounded(ZERO, currency)
    taxes, nets = (tuple(amounts.get(entry, zero) for entry in each) for each in _entries(document))
    if not (document.prepaid or document.paid):
        due = total([zero, *amounts.values()])
    return CompanyAmounts(taxes, nets, amounts.get(_ROUNDING, zero), due or zero)
