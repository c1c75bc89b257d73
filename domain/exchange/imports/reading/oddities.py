"""What can be billed as a file gives it, and is often a mistake."""

from collections.abc import Iterator

from db.model.codes import DocumentStatus
from db.model.kinds import PURCHASE_ORDER, SALES_ORDER
from db.model.setup import CompanyRow
from domain.basics import vat
from domain.basics.checks import quoted
from domain.documents.rates.categories import home_vat_abroad
from domain.documents.rates.sale import NO_ITEM_RATES, Sale
from domain.documents.saving.inputs import DocumentInput


def remarks(
    document: DocumentInput, company: CompanyRow, dropped_id: str | None
) -> Iterator[tuple[str, str]]:
    """Each with the field that it is about."""
    if document.status is DocumentStatus.CANCELLED:
        return
    if dropped_id:
        yield "accountVatId", f"{quoted(dropped_id)} is not a valid VAT id, so the order is saved without it."
    delivered = document.delivery_date
    if delivered and delivered < document.date and document.kind in (SALES_ORDER, PURCHASE_ORDER):
        dates = f"Its delivery date, {delivered}, is before its own date, {document.date}."
        yield "deliveryDate", f"{dates} Check that day and month are not swapped."
    if sale := _untaxed_in_the_area(document, company):
        billed = "Unless it or its account has a tax category, it is billed as zero-rated."
        yield "taxAmount", f"It bears no VAT, though it {_where(sale)}. {billed}"
    if document.kind == SALES_ORDER and (document.ship_to_country or document.buyer.country):
        remark = home_vat_abroad(document, document.lines, Sale(document, company, NO_ITEM_RATES))
        if remark:
            subject = "Unless its account has a tax category, it" if document.account else "It"
            yield "taxCategory", f"{subject} {remark}"


def doubt(document: DocumentInput, company: CompanyRow, dropped_id: str | None) -> str | None:
    """A shop that spares a buyer abroad the VAT has taken it for a business, which the invoice could not."""
    given = dropped_id or document.buyer.tax_id
    if not given or vat.state_of(given):
        return None
    sale = _untaxed_in_the_area(document, company)
    if not (sale and sale.is_abroad):
        return None
    return (
        f"It goes to {sale.destination} without VAT, but {quoted(given)} is not a valid VAT id. "
        "Give it the right one, or it is billed as zero-rated."
    )


def _where(sale: Sale) -> str:
    if sale.is_handed_over:
        return f"has no ship-to address, and so is not known to leave {sale.home}"
    if not sale.is_abroad:
        return f"stays in {sale.home}"
    if sale.is_distance_sale:
        return f"goes to a consumer in {sale.destination}"
    return f"goes to {sale.destination} and the buyer's VAT id is not of another EU state"


def _untaxed_in_the_area(document: DocumentInput, company: CompanyRow) -> Sale | None:
    """The sale, if nothing in the order explains its tax of zero. A marketplace's zero states nothing."""
    if not document.states_its_tax or any(tax.amount or tax.percent is not None for tax in document.taxes):
        return None
    if document.kind != SALES_ORDER or document.marketplace or document.tax_category:
        return None
    lines = document.lines
    is_open = any(line.taxable and line.rate == (None, None) for line in lines)
    if not is_open or document.stated_total == 0 or any(line.tax_percent for line in lines):
        return None
    sale = Sale(document, company, NO_ITEM_RATES)
    return sale if sale.is_vat_seller and not (sale.leaves_area or sale.is_to_eu_business) else None
