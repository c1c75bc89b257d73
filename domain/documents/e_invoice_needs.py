"""What each e-invoice format needs of a document, beyond lines and totals."""

from db.model.codes import InvoiceFormat, TaxCategory
from db.model.documents import Document, Seller
from domain.documents.currencies import MINOR_UNITS
from domain.documents.money import percent_of


def unmet(document: Document, wanted: InvoiceFormat | None) -> list[str]:
    """Each need that the document does not meet, in words."""
    if wanted in (None, InvoiceFormat.PDF):
        return []
    seller, buyer, taxes = document.seller or Seller(), document.buyer, document.tax_by_rate
    categories = {tax.category for tax in taxes}
    needs: dict[str, object] = {
        "the seller's name": seller.name,
        "the seller's country": seller.country,
        "the seller's VAT id": seller.tax_id,
        "the buyer's name": buyer.name,
        "the buyer's country": buyer.country,
        "a currency with at most two decimals": MINOR_UNITS[document.currency].adjusted() >= -2,
        "one tax in place of several": len(document.taxes) < 2,
        "a tax that is within 1.00 of its rate": all(
            abs(tax.tax_amount - percent_of(tax.net_amount, tax.percent)) < 1 for tax in taxes
        ),
        "no other tax category beside OUT_OF_SCOPE": TaxCategory.OUT_OF_SCOPE not in categories
        or len(categories) == 1,
    }
    if wanted is not InvoiceFormat.FACTUR_X:
        needs |= {
            "the seller's electronic address": seller.endpoint,
            "the buyer's electronic address": buyer.endpoint,
        }
    if wanted is InvoiceFormat.PEPPOL:
        needs["the buyer's reference"] = document.buyer_reference or document.source_number
    if wanted is InvoiceFormat.XRECHNUNG:
        needs |= {
            "the buyer's reference": document.buyer_reference,
            "the seller's city": seller.city,
            "the seller's postal code": seller.postal_code,
            "the buyer's city": buyer.city,
            "the buyer's postal code": buyer.postal_code,
            "the seller's contact name": seller.contact_name,
            "the seller's phone": seller.phone,
            "the seller's e-mail address": seller.email,
            "the seller's IBAN": seller.iban,
        }
    return [need for need, value in needs.items() if not value]
