"""What goes with a dropped quantity, and the part that a made document gives back to its sources."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from decimal import Decimal

from db.model.documents import ZERO, Adjustment, Document, Line, Share
from db.model.drops import SentBack, SentLine
from db.model.fields import copier
from db.model.sources import Source
from domain.documents import pricing
from domain.documents.composing.discounts import Quantities, with_discounts
from domain.documents.money import fraction_of, share_out

_as_document = copier(Document, Document)


def with_their_discounts(source: Source, asked: Quantities) -> dict[int, Decimal]:
    """As much of it as is available. A discount line that is not named goes in step with the goods."""
    available = {line.id: min(line.available, line.pending) for line in source.lines}
    named = {i: min(quantity, available.get(i, ZERO)) for i, quantity in asked.items()}
    wanted = {**with_discounts(source, named, ()), **named}
    return {i: most for i, quantity in wanted.items() if (most := min(quantity, available.get(i, ZERO))) > 0}


def after_dropping(source: Source, quantities: Quantities) -> Source:
    """A negative quantity is restored."""
    lines = [
        replace(
            line, pending=line.pending - more, available=line.available - more, dropped=line.dropped + more
        )
        if (more := quantities.get(line.id))
        else line
        for line in source.lines
    ]
    return replace(source, lines=lines)


def as_stored(part: Document, made: Source, field: str) -> SentBack:
    own = {line.id: line for line in made.lines}
    lines = tuple(_sent(line, own[line.source_line_id or 0]) for line in part.lines)
    figures = part.adjustments, part.taxes, part.tax_by_rate, part.rounding, part.paid_amount
    return SentBack(made.id, field, lines, *figures)


def _sent(line: Line, whole: Line) -> SentLine:
    at_source = fraction_of(whole.exact_amount or ZERO, line.quantity, whole.quantity)
    amounts = line.exact_amount or ZERO, line.amount or ZERO, at_source
    return SentLine(whole.id, whole.source_line_id or 0, line.quantity, *amounts, *line.rate)


def as_part(sent: SentBack, made: Document, lines: Iterable[Line]) -> Document:
    """At the rates that `made` has here: they may be open as it is stored, and settled as it is billed."""
    part, own = _as_document(made), {line.id: line for line in lines}
    part.taxes, part.tax_by_rate, part.company_amounts = sent.taxes, sent.tax_by_rate, None
    part.rounding, part.paid_amount, part.stated_total = sent.rounding, sent.paid_amount, None
    part.lines = [_line(each, own) for each in sent.lines if each.line_id in own]
    part.adjustments = tuple(_at_rates(each, made) for each in sent.adjustments)
    is_as_stored = [x.rate for x in part.lines] == [x.rate for x in sent.lines]
    agreed = {rate: taxes for rate, (_, taxes) in pricing.taxes_of(part).items()} if is_as_stored else {}
    pricing.add_up(part, agreed)
    return part


def _line(sent: SentLine, own: Mapping[int, Line]) -> Line:
    line = copy(own[sent.line_id])
    line.source_line_id, line.quantity = sent.line_id, sent.quantity
    line.exact_amount, line.amount = sent.exact_amount, sent.amount
    return line


def _at_rates(sent: Adjustment, made: Document) -> Adjustment:
    whole: Sequence[Share] = made.adjustments[sent.source_position or 0].shares
    if {share.rate for share in sent.shares} <= {share.rate for share in whole}:
        return sent
    amounts = share_out(sent.signed_amount, [share.amount for share in whole], made.currency)
    return replace(sent, shares=tuple(Share(*x.rate, own) for x, own in zip(whole, amounts, strict=True)))
