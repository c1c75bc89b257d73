"""Checking one given document by itself."""

from dataclasses import dataclass, replace
from typing import TypeVar

from db.model.codes import DocumentStatus
from db.model.documents import (
    Document,
    DocumentTax,
    GivenAdjustment,
    GivenHeader,
    GivenLine,
    Line,
    Party,
)
from db.model.fields import copier
from domain.basics import checks, limits
from domain.basics.errors import invalid
from domain.documents.saving import amounts
from domain.documents.saving.inputs import BUYER_PREFIX, DocumentInput, Elsewhere, LineInput
from domain.foundation.setup.kinds import Kinds

Value = TypeVar("Value")

_copy_header = copier(Document, GivenHeader)
_copy_line = copier(Line, GivenLine)


@dataclass(slots=True)
class Checked:
    document: Document
    keeps_status: bool
    elsewhere: dict[tuple[int, str], Elsewhere]  # by line number and field
    keeps_stamp: bool = True  # the stored source_updated_at, if it gives none

    @property
    def systems(self) -> set[str]:
        """Those whose own counts it brings."""
        return {each.includes_posted_to for each in self.elsewhere.values() if each.includes_posted_to}


def check_document(given: DocumentInput, kinds: Kinds) -> Checked:
    """Raises at the first fault, with a path that starts inside the document."""
    kinds.check_known(given.kind, "kind")
    if given.status is DocumentStatus.VOID:
        raise invalid(
            "Only voiding makes a document VOID. To withdraw this one, save it as CANCELLED.", "status"
        )
    if not given.lines:
        raise invalid("A document needs at least one line.", "lines")
    limits.at_most(limits.LINES_IN_DOCUMENT, given.lines, "lines in a document", "lines")

    document = _corrected(_copy_header(given), GivenHeader)
    if corrections := checks.corrections(given.buyer, Party, prefix=BUYER_PREFIX):
        document.buyer = replace(given.buyer, **corrections)
    document.status = given.status or DocumentStatus.CONFIRMED
    lines: dict[int, Line] = {}
    elsewhere: dict[tuple[int, str], Elsewhere] = {}
    for position, given_line in enumerate(given.lines):
        if given_line.number in lines:
            raise invalid(f"Line number {given_line.number} is used twice.", "lines", position, "number")
        line = lines[given_line.number] = _corrected(_copy_line(given_line), GivenLine, "lines", position)
        amounts.complete_line(line, document, has_price=given_line.unit_price is not None, position=position)
        line.delivery_date = given_line.delivery_date
        if given_line.converted_elsewhere:
            elsewhere |= _checked_elsewhere(given_line, position, kinds.fields[given.kind])
    document.lines = list(lines.values())
    limits.at_most(limits.ADJUSTMENTS, given.adjustments, "adjustments", "adjustments")
    limits.at_most(limits.TAXES, given.taxes, "taxes", "taxes")
    document.adjustments = tuple(
        _corrected(replace(each), GivenAdjustment, "adjustments", n)
        for n, each in enumerate(given.adjustments)
    )
    document.taxes = tuple(
        _corrected(replace(each), DocumentTax, "taxes", n) for n, each in enumerate(given.taxes)
    )
    amounts.price(document)
    return Checked(document, given.status is None, elsewhere)


def _corrected(value: Value, shape: type, *path: str | int) -> Value:
    for name, checked in checks.corrections(value, shape, *path).items():
        setattr(value, name, checked)
    return value


def _checked_elsewhere(line: LineInput, position: int, fields: set[str]) -> dict[tuple[int, str], Elsewhere]:
    totals: dict[tuple[int, str], Elsewhere] = {}
    for index, (field, quantity, system) in enumerate(line.converted_elsewhere):
        path = ("lines", position, "convertedElsewhere", index)
        if field not in fields:
            known = ", ".join(sorted(fields)) or "none"
            message = f"No conversion consumes {checks.quoted(field)} of this kind. Its fields are: {known}."
            raise invalid(message, *path, "pendingQuantityField")
        if (line.number, field) in totals:
            raise invalid(f"{field} is given twice.", *path, "pendingQuantityField")
        quantity = checks.at_least_zero(quantity, *path, "quantity")
        system = None if system is None else checks.code(system, *path, "includesPostedTo")
        totals[line.number, field] = Elsewhere(field, quantity, system)
    return totals
