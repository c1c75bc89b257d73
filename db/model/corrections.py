"""What an order remembers of its corrections, which no save gives or takes away."""

from dataclasses import dataclass
from decimal import Decimal

from db.model.codes import TaxCategory


@dataclass(frozen=True, slots=True)
class RefundedItem:
    item: str
    weight: Decimal  # among the items of its refund


@dataclass(frozen=True, slots=True)
class Refund:
    """Money at one rate that was given back earlier, and that a credit note with rebill has deducted."""

    credit_id: int
    reason: str
    tax_percent: Decimal
    tax_category: TaxCategory
    amount: Decimal  # with tax
    taxes: tuple[Decimal, ...]  # by how much it lowered that credit note's; none where orders were merged
    items: tuple[RefundedItem, ...] = ()  # what it was given for, whose rates it follows


@dataclass(frozen=True, slots=True)
class Corrections:
    refunds: tuple[Refund, ...] = ()
    credit_ids: tuple[int, ...] = ()  # the credit notes that were made for its billed difference
    removed_line_ids: tuple[int, ...] = ()  # invoices and credit notes of them still count
    # Of each adjustment, what an edit has put on parts that were billed already. No later part takes it.
    missed: tuple[Decimal, ...] = ()
    is_tax_restated: bool = False  # likewise, its own taxes are no longer those of its billed parts
    has_kept_payment: bool = False  # a paid invoice has, although it was credited and is billed again

    @property
    def or_none(self) -> "Corrections | None":
        return None if self == NO_CORRECTIONS else self


NO_CORRECTIONS = Corrections()
