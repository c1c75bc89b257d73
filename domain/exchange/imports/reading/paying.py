"""What a file says is paid, and paid back."""

from decimal import Decimal

from db.model.codes import DocumentStatus
from domain.exchange.imports.reading.assembler import Assembler, Values
from domain.exchange.imports.values.payments import Payment, PaymentStage


def is_all_paid_back(head: Values) -> bool:
    """By its amounts. Where its status says so, that status decides whether it is billed."""
    refunded, total = head.get("refunded_amount"), head.get("stated_total")
    return bool(refunded and total and abs(refunded) >= total > 0) and not head.get("refunded_in_full")


def settle(reader: Assembler, head: Values) -> list[str]:
    """Replaces the values that only files have with `prepaid` and `paid_amount`. Returns the doubts."""
    method, stage = head.pop("payment_method", None), head.pop("payment_stage", None)
    outstanding: Decimal | None = head.pop("outstanding_amount", None)
    total: Decimal | None = head.get("stated_total")
    if "prepaid" not in head and (method or reader.mapping.confirmed_is_paid):
        is_confirmed = head.get("status", DocumentStatus.CONFIRMED) is DocumentStatus.CONFIRMED
        head["prepaid"] = is_confirmed and method is not Payment.UNPAID

    if stage is PaymentStage.PARTLY_PAID and "paid_amount" not in head and not head.get("prepaid"):
        if outstanding is None or total is None:
            return ["It is partly paid, and the file does not say how much is outstanding."]
        if outstanding < total:
            head["paid_amount"] = min(total - outstanding, total)
    # Rounding leaves balances of a few cents.
    elif stage is PaymentStage.PAID and outstanding and total and abs(outstanding) * 100 > abs(total):
        gap = f"{outstanding} of its total of {total} is outstanding"
        if outstanding < 0:
            gap = f"{-outstanding} more than its total of {total} was paid"
        return [
            f"It counts as paid, but {gap}. Items that were removed from it may still be among its lines."
        ]
    return []
