"""A confirmation in its sender's own terms, and the checks that need nothing else."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

from db.model.confirmations import Drop
from db.model.tidying import tidy
from domain.basics import checks
from domain.basics.errors import Fault, invalid

CONFIRMATIONS = "confirmations"  # the step in a fault's path that a confirmation's position follows


class ConfirmedLine(NamedTuple):
    quantity: Decimal
    line_number: int | None = None
    item: str | None = None


class Confirmation(NamedTuple):
    number: str
    reference: str
    company: str | None = None
    date: dt.date | None = None
    attributes: Any = None
    lines: Sequence[ConfirmedLine] | None = None  # None: all that is available
    drop_rest: Drop | None = None


def checked(given: Confirmation) -> Confirmation:
    """As it is compared and stored. A refusal's path begins within the confirmation."""
    if given.lines is not None and not given.lines:
        raise invalid("The list of lines is empty. To confirm all that is available, give no list.", "lines")
    drop = given.drop_rest
    return Confirmation(
        checks.code(given.number, "number"),
        tidy(checks.code(given.reference, "reference")),
        checks.optional_code(given.company, "company"),
        checks.date(given.date, "date"),
        checks.json_object(given.attributes, "attributes"),
        given.lines and [_checked_line(line, position) for position, line in enumerate(given.lines)],
        drop and replace(drop, reason=checks.text(drop.reason and drop.reason.strip(), "dropRest", "reason")),
    )


def _checked_line(line: ConfirmedLine, position: int) -> ConfirmedLine:
    item = checks.optional_code(line.item, "lines", position, "item")
    if line.line_number is None and item is None:
        raise invalid("A confirmed line needs a line number or an item.", "lines", position)
    quantity = checks.at_least_zero(line.quantity, "lines", position, "quantity")
    return ConfirmedLine(quantity, line.line_number, item and tidy(item))


def position_of(fault: Fault) -> tuple[int, int | None] | None:
    """Of the confirmation that it is about, and of the line within that. None if it is about the call."""
    steps = fault.path[fault.path.index(CONFIRMATIONS) :] if CONFIRMATIONS in fault.path else ()
    positions = [step for step in steps if isinstance(step, int)]
    return (positions[0], positions[1] if len(positions) > 1 else None) if positions else None
