"""The seller, the buyer and where the goods go, as a page shows them."""

import re
from dataclasses import replace

from db.model.documents import Document, Party, Seller
from db.model.kinds import DELIVERY_NOTE, traits
from domain.rendering.facts import addresses, france, origins
from domain.rendering.facts.mentions import NORWEGIAN_REGISTER
from domain.rendering.printing.wording.language import Language
from domain.rendering.printing.wording.payment import bank_details

_CITY_BEFORE_POSTAL_CODE = {"AU", "CA", "GB", "IE", "IN", "JP", "KR", "NZ", "SG", "TH", "US", "XI", "ZA"}
_VAT_ID = re.compile(r"[A-Za-z]{2}")  # It starts with its country.


def parties(
    document: Document, company: Seller, language: Language, *, with_bank: bool
) -> list[dict[str, str]]:
    is_bought = traits(document.kind).is_bought
    own = {
        "Registration": _registration(company),
        **_siren(document, company, company.registration_id),
        "Contact": company.contact_name,
        "Phone": company.phone,
    }
    if with_bank and not is_bought:
        own |= bank_details(company)
    blocks = [
        _block(replace(company, name=company.name or document.company), own, language),
        _block(document.buyer, _siren(document, document.buyer), language),
    ]
    by_role = dict(zip(("Seller", "Buyer"), reversed(blocks) if is_bought else blocks, strict=True))
    if ship_to := origins.ship_to(document):
        by_role["Ship to"] = _block(ship_to, {}, language)
    elif document.kind == DELIVERY_NOTE:
        by_role["Ship to"] = by_role.pop("Buyer")
    return [block | {"role": language.say(role)} for role, block in by_role.items()]


def _registration(company: Seller) -> str | None:
    given = company.registration_id or ""
    if company.country == "NO" and NORWEGIAN_REGISTER not in given:
        return f"{NORWEGIAN_REGISTER} {given}".strip()
    return given


def _siren(document: Document, party: Party, registration_id: str | None = None) -> dict[str, str | None]:
    """Unless the registration already shows it."""
    number = france.siren(party) if france.applies(document) else None
    return {} if not number or number in "".join((registration_id or "").split()) else {"SIREN": number}


def _block(party: Party, more: dict[str, str | None], language: Language) -> dict[str, str]:
    tax_label = "VAT ID" if _VAT_ID.match(party.tax_id or "") else "Tax ID"
    labelled = {tax_label: party.tax_id, **more, "E-mail": party.email, "E-invoice address": party.endpoint}
    details = [
        *(party.address or "").splitlines(),
        *_place(party),
        party.country and language.country(party.country),
        *(language.labelled(label, value) for label, value in labelled.items() if value),
    ]
    return {"name": party.name or "", "details": "\n".join(filter(None, details))}


def _place(party: Party) -> list[str | None]:
    if party.country in _CITY_BEFORE_POSTAL_CODE:
        town = ", ".join(filter(None, [party.city, addresses.region(party)]))
        return [" ".join(filter(None, [town, party.postal_code]))]
    return [" ".join(filter(None, [party.postal_code, party.city])), addresses.region(party)]
