"""Whom a file names as the buyer, and as the one that the goods go to."""

import re

from db.model.setup import CompanyRow
from domain.basics import vat
from domain.documents.buyers import Buyer, Likeness, compare, name_key
from domain.documents.rates.sale import NO_ITEM_RATES, Sale, has_ship_to
from domain.documents.saving.inputs import DocumentInput
from domain.exchange.imports.reading.assembler import Assembler, Values

_PARTIES = [(f"{each}_company", f"{each}_name", f"{each}_address") for each in ("account", "ship_to")]
PLACE = ("address", "city", "postal_code", "region", "country")
_USER_NAME = re.compile(r"\([^()\s]*\)$")


def name_buyer(head: Values) -> None:
    """A user name or a first name is nobody's name on an invoice, so the recipient's stands in for it."""
    name, recipient = _USER_NAME.sub("", head.get("account_name") or "").strip(), head.get("ship_to_name")
    is_full_name = len(name.split()) > 1
    if is_full_name:
        head["account_name"] = name
    if recipient and not (is_full_name and _is_for_another(head)):
        head["account_name"] = recipient


def place_buyer(reader: Assembler, head: Values) -> None:
    """At the billing address if there is one, and never at that of a gift's recipient."""
    billed = {part: head.pop(f"bill_to_{part}", None) for part in PLACE}
    if billed["address"] or billed["city"]:
        replaced: tuple[str, ...] = PLACE
    elif reader.shop and reader.shop.borrows_address and _is_for_another(head):
        replaced = tuple(part for part in PLACE if f"account_{part}" not in reader.chosen)
    else:
        return
    for part in replaced:
        head.pop(f"account_{part}", None)
        if value := billed[part] or reader.head.constants.get(f"account_{part}"):
            head[f"account_{part}"] = value


def _is_for_another(head: Values) -> bool:
    """A business has its goods sent to its own people, and its invoice needs an address."""
    if head.get("account_company") or head.get("account_vat_id") or head.get("is_business_order"):
        return False
    buyer, recipient = (name_key(head.get(each)) for each in ("account_name", "ship_to_name"))
    is_alike = compare(Buyer(name=buyer), Buyer(name=recipient)) >= Likeness.UNSURE
    return not is_alike and buyer.replace(" ", "") != recipient.replace(" ", "")


def settle(head: Values) -> str | None:
    """A company is the name, and the person goes with its address. Returns a VAT id that it leaves out."""
    for company_field, name_field, address_field in _PARTIES:
        if company := head.pop(company_field, None):
            person, head[name_field] = head.get(name_field), company
            if person and person.casefold() != company.casefold():
                head[address_field] = "\n".join(filter(None, (person, head.get(address_field))))
    # Shops keep consumers' tax numbers in the same column, and an invoice must not give one as a VAT id.
    vat_id: str | None = head.pop("account_vat_id", None)
    if not vat.state_of(vat_id):
        return vat_id
    head.setdefault("account_tax_id", vat_id)
    return None


def tax_at_home_unless_shipped(document: DocumentInput, company: CompanyRow) -> None:
    """For a shop that exports ship-to addresses. Goods without one were handed over, as at a till."""
    if has_ship_to(document) or document.tax_country or document.tax_category:
        return
    sale = Sale(document, company, NO_ITEM_RATES)
    if not (sale.is_abroad and sale.is_of_goods) or sale.names(sale.destination):
        return
    # Tax that the shop has charged at another rate, or at none that it names, has to tell its own country.
    rates = {tax.percent for tax in document.taxes if tax.amount and not tax.collected_by}
    rates |= {line.tax_percent for line in document.lines if line.tax_percent}
    if rates <= sale.legal_rates(sale.home) and not any(tax.collected_by for tax in document.taxes):
        document.tax_country = sale.home
