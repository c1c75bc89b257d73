"""Only lines are converted, so a charge that comes after the last goods gets a free line to go with."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import count

from db.model.codes import AdjustmentType
from db.model.documents import ZERO, GivenLine, Line, Rate
from db.model.sources import Source, SourceLine
from domain.documents import money, pricing
from domain.documents.composing import sharing

_ITEM, _DESCRIPTION = "CHARGES", "Further charges"
_FIRST_NUMBER = 1_000_001  # out of the way of the lines that a later save adds


def is_carrier(line: GivenLine) -> bool:
    return line.number >= _FIRST_NUMBER and line.item == _ITEM and not (line.unit_price or line.amount)


def is_from_carrier(made: GivenLine) -> bool:
    """A made document numbers its lines afresh."""
    return (made.item, made.description) == (_ITEM, _DESCRIPTION) and not (made.unit_price or made.amount)


def rate_to_carry(order: Source, billed: sharing.Billed) -> Rate | None:
    """That of the largest charge that is left, if no goods are."""
    if any(line.pending > 0 and not is_carrier(line) for line in order.lines):
        return None
    left = list(zip(order.adjustments, sharing.left_of_adjustments(order, [], billed), strict=True))
    charges = pricing.by_rate(
        pair for each, amounts in left if each.type is AdjustmentType.CHARGE for pair in amounts.items()
    )
    if money.total([amount for _, amounts in left for amount in amounts.values()]) < 0:
        return None
    return max(charges, key=charges.__getitem__, default=None)


def carrier(order: Source, others: Sequence[Line], rate: Rate) -> SourceLine:
    taken, one = {line.number for line in others}, Decimal(1)
    number = next(n for n in count(_FIRST_NUMBER) if n not in taken)
    line = SourceLine(
        number, _ITEM, one, ZERO, _DESCRIPTION, stocked=False, document_id=order.id, pending=one
    )
    line.tax_percent, line.tax_category = rate
    line.net = money.rounded(ZERO, order.currency)
    return line
