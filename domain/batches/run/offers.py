"""What an action is shown, and checking that its answer keeps within that."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from types import MappingProxyType
from typing import NamedTuple

from db.model.batches import HeldLine
from db.model.documents import ZERO, Document, Line
from db.model.fields import copier
from db.model.sources import Source, SourceLine
from domain.basics import checks
from domain.conversions.actions.api import Record, Result, Target
from domain.documents.composing.terms import merge_key

# Plug-ins get copies, so that one which changes them changes no invoice.
_copy_line, _copy_header = copier(Line, Line), copier(Document, Document)


class InvalidResult(Exception):
    """An action returned something that would break a promise."""


class Offer(NamedTuple):
    line: SourceLine
    held: HeldLine
    most: Decimal


def of(source: Source, line: SourceLine) -> Offer:
    reserved = line.reserved or ZERO
    held = HeldLine(line.id, source.id, source.number, line.number, line.item, reserved, line.attempt_count)
    return Offer(line, held, min(reserved, line.convertible))


def record(
    source: Source, offers: Sequence[Offer], target_kind: str, *, consolidate: bool, is_plug_in: bool
) -> Record:
    lines = []
    for offer in offers:
        shown: Line = offer.line
        if is_plug_in or shown.quantity != offer.most:
            shown = _copy_line(shown)
            shown.quantity = offer.most
        lines.append(shown)
    may_merge = consolidate and source.account is not None and not source.invoices
    key = merge_key(source, target_kind) if may_merge else None
    named = source.number, source.company, source.branch, source.date, source.currency, source.account
    header = _copy_header(source) if is_plug_in else source
    return Record(*named, MappingProxyType(source.attributes), lines, header, key)


def checked_quantities(result: Result, asked: Mapping[int, Offer]) -> dict[int, Decimal]:
    quantities: dict[int, Decimal] = {}
    for target in result.documents:
        for line, quantity in target.lines:
            if line.id not in asked or line.id in quantities:
                raise InvalidResult(f"line {line.id} was not offered, or is converted twice")
            most = asked[line.id].most
            if quantity != most and not 0 < checks.amount(quantity, "quantity") < most:
                raise InvalidResult(f"line {line.id} is converted for {quantity} of {most}")
            quantities[line.id] = Decimal(quantity)
    return quantities


def by_source(target: Target, asked: Mapping[int, Offer]) -> dict[int, dict[int, Decimal]]:
    quantities: dict[int, dict[int, Decimal]] = {}
    for line, quantity in target.lines:
        quantities.setdefault(asked[line.id].held.document_id, {})[line.id] = Decimal(quantity)
    return quantities


def use_up(
    on_hand: dict[str, Decimal], asked: Mapping[int, Offer], quantities: Mapping[int, Decimal]
) -> None:
    for line_id, quantity in quantities.items():
        line = asked[line_id].line
        if line.stocked:
            on_hand[line.item] = on_hand.get(line.item, 0) - quantity
            if on_hand[line.item] < 0:
                raise InvalidResult(f"more of {line.item} is converted than is in stock")
