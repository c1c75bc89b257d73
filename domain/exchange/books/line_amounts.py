"""A document's net and tax shared among its lines, for tables that have a row for each line."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from db.model.documents import EXACT, ZERO, Document, Line, Tax
from domain.documents.money import amount_of, rounded_in_turn, share_out, total
from domain.documents.pricing import rows_by_rate
from domain.documents.tax_categories import ShownRate, shown


def by_line(document: Document) -> tuple[list[Decimal], list[Decimal]]:
    """The lines' nets and taxes, each with its share of the allowances and charges.

    They add up to the document's. So they do at each rate, unless only an adjustment has that rate.
    """
    lines, currency = document.lines, document.currency
    if len(document.tax_by_rate) == 1 or all(row.name for row in document.tax_by_rate):
        return _shared(lines, document.net, document.tax_by_rate, document)
    nets, taxes = [ZERO] * len(lines), [ZERO] * len(lines)
    places: defaultdict[ShownRate, list[int]] = defaultdict(list)
    for place, line in enumerate(lines):
        places[shown(line.rate)].append(place)
    for rate, rows in rows_by_rate(document).items():
        taxed = max(row.net_amount for row in rows)
        if own := places.get(rate):
            shares = _shared([lines[place] for place in own], taxed, rows, document)
        else:
            own, weights = list(range(len(lines))), _weights(lines)
            shares = (
                share_out(taxed, weights, currency),
                share_out(total([row.tax_amount for row in rows]), weights, currency),
            )
        for place, net, tax in zip(own, *shares, strict=True):
            nets[place], taxes[place] = EXACT.add(nets[place], net), EXACT.add(taxes[place], tax)
    return nets, taxes


def _shared(
    lines: Sequence[Line], net: Decimal, rows: Sequence[Tax], document: Document
) -> tuple[list[Decimal], list[Decimal]]:
    """Among lines that are all taxed by these rows of the breakdown."""
    currency = document.currency
    nets = _brought_to(net, [line.net for line in lines], lines, currency)
    if document.prices_include_tax:
        taxes = [EXACT.subtract(amount_of(line, currency), line.net) for line in lines]
    else:
        rate = total([row.percent for row in rows]).scaleb(-2)
        taxes = rounded_in_turn([EXACT.multiply(each, rate) for each in nets], currency)
    return nets, _brought_to(total([row.tax_amount for row in rows]), taxes, lines, currency)


def _brought_to(whole: Decimal, parts: list[Decimal], lines: Sequence[Line], currency: str) -> list[Decimal]:
    if rest := EXACT.subtract(whole, total(parts)):
        return list(map(EXACT.add, parts, share_out(rest, _weights(lines), currency)))
    return parts


def _weights(lines: Sequence[Line]) -> list[Decimal]:
    return [max(line.net, ZERO) for line in lines]
