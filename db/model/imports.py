"""What imports remember."""

from dataclasses import dataclass
from decimal import Decimal

from db.model.fields import Json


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
    # These three stay as they were where they are None.
    details: Json | None = None  # marks of each detail of its header, as read and as saved
    paid_steps: int | None = None
    shipments: Json | None = None  # the rows of all its reports of shipments


@dataclass(slots=True)
class ImportedReturn:
    """A return as an import saved it, so that what a person does to it is not undone."""

    company: str
    order_number: str
    serial: int  # among its order's
    number: str
    amount: Decimal
    refund_total: Decimal
    is_withdrawn: bool = False  # by a later import
