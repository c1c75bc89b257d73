"""A discount that is written as a line goes with the goods, in the share of their value that is converted."""

from collections.abc import Collection

from db.model.documents import EXACT, MILLIONTH, ZERO
from db.model.sources import Source
from domain.documents.composing.compose import Quantities
from domain.documents.money import fraction_of, total, worth


def with_discounts(source: Source, quantities: Quantities, offered: Collection[int]) -> Quantities:
    """A discount that was not `offered` comes along unasked, since the goods would cost more without it."""
    discounts = [line for line in source.lines if line.is_negative and line.convertible > 0]
    if not discounts:
        return quantities
    result, steps = dict(quantities), {}
    for order in {line.order_number for line in discounts}:
        goods = [line for line in source.lines if line.order_number == order and not line.is_negative]
        taken = total([worth(line, quantities.get(line.id, ZERO)) for line in goods])
        steps[order] = taken, total([worth(line, max(line.convertible, ZERO)) for line in goods])
    for line in discounts:
        taken, pending = steps[line.order_number]
        if taken:
            share = EXACT.quantize(fraction_of(line.convertible, taken, pending), MILLIONTH)
            most = quantities.get(line.id, ZERO) if line.id in offered else line.convertible
            result[line.id] = min(most, share)
    return {line.id: result[line.id] for line in source.lines if result.get(line.id)}
