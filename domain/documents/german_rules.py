"""Germany's rules for e-invoices, which also limit what may merge."""

from db.model.codes import InvoiceFormat
from db.model.documents import Document


def follows_german_rules(document: Document, wanted: InvoiceFormat | None) -> bool:
    is_within_germany = document.seller and document.seller.country == document.buyer.country == "DE"
    return wanted is InvoiceFormat.XRECHNUNG or (wanted is InvoiceFormat.PEPPOL and bool(is_within_germany))
