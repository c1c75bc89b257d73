"""What a sender says has really happened to one source, once it is accepted."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from db.model.fields import Json


@dataclass(frozen=True, slots=True)
class Drop:
    """What else becomes of a quantity that is never to be converted."""

    undo_stock: bool = False
    back_to_source: bool = False
    reason: str | None = None

    @property
    def gives_back(self) -> bool:
        return self.undo_stock or self.back_to_source


@dataclass(slots=True)
class ConfirmationRow:
    source_id: int
    reference: str
    folded_reference: str  # without letter case, as it is compared
    quantities: dict[str, str]  # these two by line id, and above zero
    rest: dict[str, str]  # what it left available
    date: dt.date | None
    attributes: Json
    drop_rest: Drop | None
    batch_id: int | None = None  # none for a confirmation of nothing

    @property
    def to_drop(self) -> "Rest | None":
        if not (self.drop_rest and self.rest):
            return None
        return Rest(self.source_id, self.reference, self.drop_rest, by_line(self.rest), None)


def as_stored(quantities: Mapping[int, Decimal]) -> dict[str, str]:
    return {str(line_id): str(quantity) for line_id, quantity in quantities.items()}


def by_line(stored: Mapping[str, str]) -> dict[int, Decimal]:
    return {int(line_id): Decimal(quantity) for line_id, quantity in stored.items()}


class Rest(NamedTuple):
    """What a confirmation leaves available, and wants dropped."""

    source_id: int
    reference: str
    how: Drop
    quantities: dict[int, Decimal]  # by line id
    target_id: int | None
