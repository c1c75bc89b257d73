"""A discount that is written as a line goes with the goods, in the share of their value that is converted."""

from collections.abc import Collection, Mapping
from decimal import Decimal

from db.model.documents import EXACT, MILLIONTH, ZERO
from db.model.kinds import INVOICE
from db.model.sources import Source, SourceLine
from domain.documents.money import fraction_of, total, worth
from domain.documents.tax_categories import shown

Quantities = Mapping[int, Decimal]  # by the id of the source line, in the order of the target's lines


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
            share = fraction_of(line.convertible, taken, pending)
            if source.kind == INVOICE:
                share = max(share, _uncovered(line, source, quantities))
            share = EXACT.quantize(share, MILLIONTH)
            most = quantities.get(line.id, ZERO) if line.id in offered else line.convertible
            result[line.id] = min(most, share)
    return {line.id: result[line.id] for line in source.lines if result.get(line.id)}


def _uncovered(discount: SourceLine, invoice: Source, quantities: Quantities) -> Decimal:
    """So much of it must go now, or the credit would exceed what the invoice has at the discount's rate."""
    rate, order = shown(discount.rate), discount.order_number
    alike = [line for line in invoice.lines if shown(line.rate) == rate and line.order_number == order]
    goods = [line for line in alike if not line.is_negative]
    if not any(quantities.get(line.id) for line in goods):
        return ZERO
    staying = total([worth(line, max(line.convertible - quantities.get(line.id, 0), ZERO)) for line in goods])
    off = total([worth(line, max(line.convertible, ZERO)) for line in alike if line.is_negative])
    return fraction_of(discount.convertible, EXACT.add(off, staying), off) if off else ZERO
