"""Whom a file names as the buyer, and as the one that the goods go to."""

from domain.basics import vat
from domain.exchange.imports.reading.assembler import Values

_PARTIES = [(f"{each}_company", f"{each}_name", f"{each}_address") for each in ("account", "ship_to")]


def settle(head: Values) -> None:
    """A company is the name, and the person goes with its address."""
    for company_field, name_field, address_field in _PARTIES:
        if company := head.pop(company_field, None):
            person, head[name_field] = head.get(name_field), company
            if person and person.casefold() != company.casefold():
                head[address_field] = "\n".join(filter(None, (person, head.get(address_field))))
    # Shops keep consumers' tax numbers in the same column, and an invoice must not give one as a VAT id.
    if (vat_id := head.pop("account_vat_id", None)) and vat.state_of(vat_id):
        head.setdefault("account_tax_id", vat_id)
