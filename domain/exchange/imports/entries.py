"""A document, stock level or account as read, with the way back to its rows and columns."""

import datetime as dt
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from db.model.codes import DocumentStatus
from domain.basics.errors import Fault
from domain.documents.buyers import Likeness, compare, marked, marks_of
from domain.documents.saving.inputs import LineInput
from domain.exchange.imports.errors import Note, Problem
from domain.exchange.imports.fields import CONVERTED_ELSEWHERE, folded

T = TypeVar("T")


_LINE_FIELDS = {"number": "line", "amount": "lineamount", "taxcategory": "linetaxcategory"}


class Nature(Enum):
    PLAIN = auto()
    RETURN = auto()
    STOCK_CORRECTION = auto()
    UNPRICED = auto()  # the shop lists it, and did not sell it


@dataclass(slots=True)
class Export:
    """What a shop's file says of an order, beyond what the document holds."""

    content: str  # a digest of all that was read
    figures: str  # of its lines and amounts alone
    total: Decimal | None
    states_tax: bool
    doubts: list[str]  # why a person should look before it is billed
    has_goods: bool = True
    is_refunded_in_full: bool = False  # by its status
    refund_date: dt.date | None = None  # of its first refund
    is_only_authorized: bool = False  # its payment is still to be captured
    shipments: Sequence[dict[str, Any]] = ()  # its rows, where the file lists what was shipped


@dataclass(slots=True)
class Entry(Generic[T]):
    value: T | None  # None exactly when there are problems
    name: str | None  # the document's number, the stock level's item or the account's code
    problems: Sequence[Problem]
    rows: Sequence[int]  # of each line
    headers: Mapping[str, str]  # by folded field name
    field_rows: Mapping[str, int]  # the row that gave each field above the lines, by field name
    # The rest is set on documents, faulty or not.
    place: tuple[str | None, str | None] = (None, None)  # its kind and company
    head: Mapping[str, Any] = field(default_factory=dict)  # as far as it could be read
    lines: Sequence[LineInput] = ()  # likewise
    nature: Nature = Nature.PLAIN
    other_kind: str | None = None  # what it would be with other signs, where they decide its kind
    withdrawn_as: DocumentStatus | None = None  # it is not to be billed, so its faults stop nothing
    notes: Sequence[Note] = ()  # for the report, if it is saved
    refunded: Decimal | None = None
    kept_total: Decimal | None = None  # where the file lists only the units that were not refunded
    is_invoiced_elsewhere: bool = False  # wholly, by its shop
    export: Export | None = None  # under a shop's layout
    # In a report of shipments: reads it again, with the rows that earlier reports had.
    read_with: Callable[[Sequence[dict[str, Any]]], "Entry[T]"] | None = None
    # A stored version may have the day as written, and the person where this one has the company.
    days: Collection[dt.date | None] = ()
    person: str | None = None

    @property
    def buyer_marks(self) -> str:
        names = dict.fromkeys(filter(None, [self.head.get("account_name"), self.person]))
        return marks_of(" ".join(names), self.head.get("account_email"))

    def may_be_for(self, buyer_marks: str | None) -> bool:
        """In doubt it is for the buyer of an order that is gone, so that none comes back to be billed."""
        return compare(marked(self.buyer_marks), marked(buyer_marks)) is not Likeness.ANOTHER

    def locate(self, fault: Fault) -> Problem:
        """Places a fault whose path starts inside `value`, such as ("lines", 3, "quantity")."""
        match fault.path:
            case ("lines", int(index), *rest) if index < len(self.rows):
                row, field = self.rows[index], self._line_field(index, rest)
            case ("taxes", *_):
                row, field = self.field_rows.get("taxAmount", self.rows[0]), folded("taxAmount")
            case path:
                field = folded("".join(map(str, path)))
                given = (row for name, row in self.field_rows.items() if folded(name) == field)
                row = next(given, self.rows[0])
        return Problem(row, self.headers.get(field), self.name, fault.message, fault.code)

    def _line_field(self, index: int, path: Sequence[str | int]) -> str:
        match path:
            case [str(name)] if folded(name) in _LINE_FIELDS:
                return _LINE_FIELDS[folded(name)]
            case [str(family), *rest] if folded(family) == folded(CONVERTED_ELSEWHERE):
                totals = self.lines[index].converted_elsewhere
                position = rest[0] if rest and isinstance(rest[0], int) else 0
                return folded(family + totals[position][0]) if position < len(totals) else ""
        return folded("".join(map(str, path)))


def place_faults(faults: Sequence[Fault], given: Sequence[Entry[Any]]) -> None:
    """Each fault of a save has the position of its entry second in its path."""
    for fault in faults:
        entry = given[int(fault.path[1])]
        entry.problems = [entry.locate(replace(fault, path=fault.path[2:]))]
