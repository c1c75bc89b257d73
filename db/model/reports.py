"""The reports that a definition may name."""

from db.model.kinds import DELIVERY_NOTE

INVOICE = "invoice"  # With prices, tax and totals; titled after the document's kind.
QUANTITIES = "quantities"  # Without money: delivery notes, goods receipts.

REPORTS = (INVOICE, QUANTITIES)


def usual_report(kind: str) -> str:
    """For a document that no definition is asked to print."""
    return QUANTITIES if kind == DELIVERY_NOTE else INVOICE
