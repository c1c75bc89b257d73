"""Quantities that are never to be converted, and what they take back to their source."""

from dataclasses import dataclass
from decimal import Decimal

from db.model.codes import TaxCategory
from db.model.documents import Adjustment, DocumentTax, Tax, Taxed

NO_POOL = ""  # the field of a kind that no conversion takes


@dataclass(slots=True)
class DropRow:
    """As a change, a negative quantity restores that much of the row with its id."""

    document_id: int
    line_id: int
    field: str
    quantity: Decimal
    stock_sign: int  # what each unit did to stock
    goes_back: bool
    target_id: int | None  # of the confirmation whose rest it is
    id: int = 0  # shared by what was dropped together, and above that of every line made before


@dataclass(slots=True)
class SentLine(Taxed):
    line_id: int
    source_line_id: int
    quantity: Decimal  # zero where only a charge goes back
    exact_amount: Decimal
    amount: Decimal
    source_amount: (
        Decimal  # unrounded too, but at the source's price and not as a share of this line's amount
    )
    tax_percent: Decimal | None
    tax_category: TaxCategory | None


@dataclass(slots=True)
class SentBack:
    """All that a made document has given back to its sources, as one part of it."""

    document_id: int
    field: str
    lines: tuple[SentLine, ...]
    adjustments: tuple[Adjustment, ...]
    taxes: tuple[DocumentTax, ...]
    tax_by_rate: tuple[Tax, ...]
    rounding: Decimal
    paid_amount: Decimal | None
