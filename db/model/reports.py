"""The reports that a definition may name."""

INVOICE = "invoice"  # With prices, tax and totals; titled after the document's kind.
QUANTITIES = "quantities"  # Without money: delivery notes, goods receipts.

REPORTS = (INVOICE, QUANTITIES)
