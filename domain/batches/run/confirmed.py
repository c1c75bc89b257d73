"""A confirmation is converted as it was given, or not at all. Nothing here reads or writes the database."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal

from db.model.codes import Reason
from db.model.confirmations import ConfirmationRow
from db.model.documents import ZERO, Document
from db.model.sources import Source
from domain.basics.checks import quoted
from domain.basics.errors import Fault
from domain.batches.run import line_results
from domain.batches.run.offers import Offer
from domain.batches.submit.confirmed_quantities import exceeds_available
from domain.batches.submit.selection import line_name
from domain.conversions.actions.api import Record, Result
from domain.conversions.actions.invoice import Shelf
from domain.documents.composing import references

Faults = dict[int | None, Fault]  # by source id


def obstacle(source: Source, confirmation: ConfirmationRow) -> Fault | None:
    """What has happened since it was accepted, so that it no longer fits."""
    reserved = [(line, line.reserved) for line in source.lines if line.reserved]
    if len(reserved) != len(confirmation.quantities):
        message = (
            f"The confirmation {quoted(confirmation.reference)} has a line that is no longer in "
            f"{source.number} or in this batch, so none of it was converted. Send it again."
        )
        return Fault(Reason.NOT_FOUND, message)
    for line, quantity in reserved:
        if quantity > line.convertible:
            name = line_name(source.number, line.number, line.item)
            return exceeds_available(name, quantity, line.convertible)
    return Fault(*source.rest_obstacle) if source.rest_obstacle else None


def beyond_stock(records: Sequence[Record], on_hand: Mapping[str, Decimal]) -> Faults:
    """One that does not fit takes nothing, so a later, smaller one may."""
    left = dict(on_hand)
    faults: Faults = {}
    for record in records:
        needed: defaultdict[str, Decimal] = defaultdict(Decimal)
        for line in record.lines:
            if line.stocked:
                needed[line.item] += line.quantity
        short = next((item for item, quantity in needed.items() if quantity > left.get(item, 0)), None)
        if short is None:
            left |= {item: left[item] - quantity for item, quantity in needed.items()}
        else:
            why = Shelf(left).explain_shortage(short, needed[short], left.get(short, ZERO), record.branch)
            message = f"{record.number} is confirmed, so it is converted whole or not at all. {why}"
            faults[record.lines[0].document_id] = Fault(Reason.NO_STOCK, message)
    return faults


def cut_by_action(
    records: Sequence[Record], result: Result, asked: Mapping[int, Offer], quantities: Mapping[int, Decimal]
) -> Faults:
    faults: Faults = {}
    for record in records:
        own = {line.id: asked[line.id] for line in record.lines}
        converted = {i: quantities[i] for i in own if i in quantities}
        if verdict := line_results.why_record_fails(result, own, converted):
            faults[record.lines[0].document_id] = Fault(*verdict)
    return faults


def note_on(target: Document, confirmation: ConfirmationRow) -> None:
    target.reference = confirmation.reference
    target.attributes = target.attributes | confirmation.attributes
    if confirmation.date:  # a named return's credit note is composed of its invoice, and so lacks it
        references.set_delivered(target, confirmation.date)
