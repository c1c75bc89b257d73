"""What other systems have of our documents, and what they have counted themselves."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class Posting:
    """How one document stands in one system: it has an id there, has failed, or is in progress."""

    document_id: int
    system: str
    external_id: str | None = None
    error: str | None = None
    in_progress: bool = False
    recorded_at: dt.datetime | None = None


@dataclass(frozen=True, slots=True)
class OutsideCount:
    """What a system's own count of a line has, beyond our documents that are posted there."""

    system: str
    quantity: Decimal
    awaited: tuple[int, ...] = ()  # our documents that it seems to have too, though no posting says so yet


@dataclass(frozen=True, slots=True)
class TakenQuantity:
    """What one standing document has taken of a line. Negative for a credit note that rebills."""

    line_id: int
    field: str
    document_id: int
    quantity: Decimal
    posted_to: list[str]
