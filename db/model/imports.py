"""What imports remember."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(slots=True)
class ExportedVersion:
    """The last export of a stored order that an import has followed."""

    kind: str
    company: str
    number: str
    content: str | None  # a digest of all that was read; None if the export was faulty
    figures: str | None  # of its lines and amounts; None unless they were saved
    total: Decimal | None
    refunded: Decimal | None
    doubt: str | None
