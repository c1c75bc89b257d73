"""What may be dropped and restored, and what that does to stock."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from db.model.codes import Reason
from db.model.confirmations import Drop
from db.model.conversions import ConversionRow
from db.model.documents import ZERO, Document
from db.model.drops import DropRow
from db.model.kinds import INVOICE, traits
from db.model.sources import Source, SourceHead
from domain.basics.errors import Fault
from domain.basics.wording import listed, plain
from domain.documents.composing.discounts import Quantities, with_discounts

StockMoves = dict[str, Decimal]  # by item


def obstacle(document: Document | SourceHead, kind: str, how: Drop) -> Fault | None:
    number = document.number
    if traits(kind).is_booked:
        return Fault(Reason.INVALID_INPUT, f"{number} is in the books, so nothing of it can be dropped.")
    if how.gives_back and document.batch_id is None:
        message = f"No batch made {number}, so it has no stock movement to undo and no source to go back to."
        return Fault(Reason.INVALID_INPUT, message)
    if how.back_to_source and document.corrections and document.corrections.refunds:
        message = f"{number} allows for a refund, which would not go back with its lines. Void it instead."
        return Fault(Reason.DOCUMENT_LOCKED, message)
    return None


def of_other_pool(
    source: Source, field: str, definitions: Iterable[ConversionRow], giving: str | None
) -> Fault | None:
    """Only one pool gives anything back, or a unit would count twice. `giving` is the one that has."""
    billing = (
        x for x in definitions if (x.source_kind, x.target_kind) == (source.kind, INVOICE) and x.active
    )
    only = next((each.pending_quantity_field for each in billing), None) if giving is None else giving
    if only in (None, field):
        return None
    message = f"Only a drop from {only} can give back the stock or the quantities of {source.number}."
    return Fault(Reason.INVALID_INPUT, message, document_id=source.id)


def rows_for(
    source: Source, field: str, quantities: Quantities, how: Drop, target_id: int | None, turn: int = 0
) -> list[DropRow]:
    """What an earlier step took of the stock stays with it, if the quantity goes back there."""
    rows = []
    for line in (line for line in source.lines if line.id in quantities):
        moved = source.stock_sign or -(line.id in source.taken_earlier and not how.back_to_source)
        sign = -moved if how.undo_stock and line.stocked else 0
        rows.append(
            DropRow(source.id, line.id, field, quantities[line.id], sign, how.back_to_source, target_id, turn)
        )
    return rows


def restoring(source: Source, rows: Sequence[DropRow], line_ids: Collection[int]) -> list[DropRow]:
    """The changes that restore these lines, with the discounts that were dropped along with them."""
    together: defaultdict[int, dict[int, DropRow]] = defaultdict(dict)
    for row in rows:
        together[row.id][row.line_id] = row
    changes = []
    for own in together.values():
        named = {i: row.quantity for i, row in own.items() if i in line_ids}
        lines = [replace(line, pending=own[line.id].quantity) for line in source.lines if line.id in own]
        quantities = {**with_discounts(replace(source, lines=lines), named, ()), **named}
        changes += [replace(own[i], quantity=-quantity) for i, quantity in quantities.items()]
    return changes


def by_line(changes: Iterable[DropRow]) -> dict[int, Decimal]:
    sums: defaultdict[int, Decimal] = defaultdict(Decimal)
    for each in changes:
        sums[each.line_id] += each.quantity
    return dict(sums)


def stock_moves(source: Source, changes: Iterable[DropRow]) -> StockMoves:
    items = {line.id: line.item for line in source.lines}
    moves: defaultdict[str, Decimal] = defaultdict(Decimal)
    for each in changes:
        if each.stock_sign:
            moves[items[each.line_id]] += each.stock_sign * each.quantity
    return moves


def of_stock(source: Source, moves: StockMoves, on_hand: Mapping[str, Decimal]) -> Fault | None:
    for item, quantity in moves.items():
        if (left := on_hand.get(item, ZERO)) + quantity < 0:
            message = (
                f"That would take {plain(-quantity)} of {item} out of stock for {source.number}, "
                f"and only {plain(left)} is left."
            )
            return Fault(Reason.NO_STOCK, message, document_id=source.id)
    return None


def in_words(source: Source, changes: Sequence[DropRow]) -> str:
    sums = by_line(changes)
    lines = (f"{plain(abs(sums[x.id]))} of line {x.number} ({x.item})" for x in source.lines if x.id in sums)
    return listed(lines)
