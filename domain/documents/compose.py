"""Composing a target from its sources. Converting stores the result, and a preview only adds it up."""

import datetime as dt
from collections.abc import Mapping, Sequence
from decimal import Decimal

from db.model.documents import Document, GivenHeader, GivenLine, Line, Party
from db.model.fields import Json, copier, values_of
from db.model.sources import Source, SourceLine
from domain.documents import money

Taken = tuple[SourceLine, Decimal]  # a line, and how much of it is converted

_copy_header = copier(Document, GivenHeader)
_copy_line = copier(Line, GivenLine)
_as_party = copier(Party, Party)


def compose(kind: str, date: dt.date, taken: Sequence[Taken], sources: Mapping[int, Source]) -> Document:
    """The document that these lines make, still without its number."""
    own = [sources[i] for i in dict.fromkeys(line.document_id for line, _ in taken)]
    document = _copy_header(own[-1])
    document.kind, document.number, document.date, document.source_updated_at = kind, "", date, None
    if len(own) > 1:
        _merge_headers(document, own)
    issuer = own[-1].issuer
    document.seller = _as_party(issuer)
    if document.payment_days is None:
        document.payment_days = issuer.payment_days
    document.lines = [_part(n, *each, document.currency) for n, each in enumerate(taken, 1)]
    money.add_up(document)
    return document


def _part(number: int, source: SourceLine, quantity: Decimal, currency: str) -> Line:
    line = _copy_line(source)
    line.number, line.quantity, line.source_line_id = number, quantity, source.id
    line.net = money.instalment(money.line_amount(line), source.billed_amount, source.billed_net, currency)
    return line


def _merge_headers(document: Document, sources: Sequence[Source]) -> None:
    """The latest details given, the shortest payment term, and of the rest what all agree on."""
    details = zip(*(values_of(Party)(source.buyer) for source in reversed(sources)), strict=True)
    document.buyer = Party(*(next(filter(None, given), None) for given in details))
    if len({source.buyer_reference for source in sources}) > 1:
        document.buyer_reference = None
    document.payment_days = min((s.payment_days for s in sources if s.payment_days is not None), default=None)
    shared: Json = sources[0].attributes
    for source in sources[1:]:
        shared = {key: value for key, value in shared.items() if source.attributes.get(key, ...) == value}
    document.attributes = shared
