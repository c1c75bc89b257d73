"""Confirmations, as a selection gives them."""

import datetime as dt
from decimal import Decimal

import strawberry
from strawberry.scalars import JSON

from db.model.confirmations import Drop
from domain.batches.confirming.inputs import Confirmation, ConfirmedLine
from graph.describe import field, filled, optional


@strawberry.input(description="What else becomes of a quantity that is dropped, and so never converted.")
class DropInput:
    undo_stock: bool = field("On a made document: reverse its stock movement.", default=False)
    back_to_source: bool = field("On a made document: make it pending on the source again.", default=False)
    reason: str | None = optional("Why, for the activity log.")


def to_drop(given: DropInput) -> Drop:
    return Drop(**filled(given))


@strawberry.input(description="A quantity of a line, which is named by its number or its item.")
class ConfirmedLineInput:
    line_number: int | None = optional("The line's number in the source.")
    item: str | None = optional("An item that is on several lines fills them in order.")
    quantity: Decimal = field("It may be zero. Quantities of the same line or item add up.")


@strawberry.input(description="What really happened to one source, such as a shipment. It makes one target.")
class ConfirmationInput:
    number: str = field("The source's number.")
    company: str | None = optional("Needed only where several companies have that number.")
    reference: str = field("Your own name for it. It is converted once for this source and conversion.")
    date: dt.date | None = optional("The target's delivery date.")
    attributes: JSON | None = optional("An object that adds to the target's attributes.")
    lines: list[ConfirmedLineInput] | None = optional("Left out: all that is available.")
    drop_rest: DropInput | None = optional("Drop what it leaves. Left out, that stays pending.")


def to_confirmation(given: ConfirmationInput) -> Confirmation:
    values = filled(given)
    if "lines" in values:
        values["lines"] = [ConfirmedLine(**filled(line)) for line in values["lines"]]
    if "drop_rest" in values:
        values["drop_rest"] = to_drop(values["drop_rest"])
    return Confirmation(**values)


@strawberry.type(description="What a submission would do with its confirmations at once.")
class ConfirmationCounts:
    accepted: int = field("Those that it would take, also those of nothing. Some may fail when they run.")
    ignored: int = field("Repeats.")
    rejected: int = field("Those that it would reject.")
