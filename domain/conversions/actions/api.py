"""All that an action needs to import.

An action is shown records and says what to make of them. It writes nothing: the engine prices, numbers
and stores the documents, moves stock and records each line's result. It may be called again with the
same records, so it must have no effect of its own.
"""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum
from typing import Any, ClassVar, NamedTuple

from db.model.codes import OptionType, Reason
from db.model.conversions import Option
from db.model.documents import Document, Line

__all__ = [
    "Action",
    "Document",
    "Line",
    "Option",
    "OptionType",
    "Reason",
    "Record",
    "Result",
    "StockUse",
    "Work",
]


class StockUse(IntEnum):
    """What each converted unit of a stocked line does to its branch's stock."""

    TAKES = -1  # only where the definition checks stock
    NONE = 0
    ADDS = 1


class Record(NamedTuple):
    number: str
    company: str
    branch: str
    date: dt.date
    currency: str
    account: str | None
    attributes: Mapping[str, Any]
    lines: Sequence[Line]  # the quantity of each is the most that may be converted
    header: Document | None = (
        None  # all else above its lines, with its account's and company's terms filled in
    )
    consolidates_with: Hashable | None = None  # equal for records that the option consolidate merges


class Work(NamedTuple):
    records: Sequence[Record]
    options: Mapping[str, Any]
    stock: Mapping[str, Decimal] | None  # on hand by item, for an action that takes stock and must check it


class Target(NamedTuple):
    lines: Sequence[tuple[Line, Decimal]]
    attributes: Mapping[str, Any] | None


class Verdict(NamedTuple):
    reason: Reason
    message: str


@dataclass(slots=True)
class Result:
    """A line that is neither in a document nor refused is skipped."""

    documents: list[Target] = field(default_factory=list)
    verdicts: dict[int, Verdict] = field(default_factory=dict)  # by line id

    def make(
        self, lines: Sequence[tuple[Line, Decimal]], attributes: Mapping[str, Any] | None = None
    ) -> None:
        """Make one document of these lines and quantities. `attributes` add to the source's."""
        if lines:
            self.documents.append(Target(lines, attributes))

    def refuse(self, line: Line, message: str, reason: Reason = Reason.ACTION_REFUSED) -> None:
        """Say why the line is not converted, or not in full."""
        self.verdicts[line.id] = Verdict(reason, message)


class Action(ABC):
    bulk: ClassVar[bool] = False  # whether it takes a whole chunk in one call, with a verdict per line
    stock_use: ClassVar[StockUse] = StockUse.NONE
    moves_discounts: ClassVar[bool] = False  # whether negative lines go in step with the other lines' value
    options: ClassVar[Sequence[Option]] = ()

    @abstractmethod
    def convert(self, work: Work) -> Result: ...
