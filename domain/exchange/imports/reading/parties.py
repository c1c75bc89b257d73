"""Whom a file names as the buyer, and as the one that the goods go to."""

from domain.basics import vat
from domain.exchange.imports.reading.assembler import Values

_PARTIES = [(f"{each}_company", f"{each}_name", f"{each}_address") for each in ("account", "ship_to")]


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
