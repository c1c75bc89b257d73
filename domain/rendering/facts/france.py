"""What French law wants on the invoices of a French seller."""

import re
from functools import lru_cache

from stdnum.fr import siren as siren_number
from stdnum.fr import siret as siret_number
from stdnum.fr import tva

from db.model.codes import TaxCategory
from db.model.documents import Document, Line, Party, Seller
from db.model.kinds import traits
from domain.documents.translations import EARLY_PAYMENT, LATE_PENALTY, RECOVERY_FEE, translated
from domain.rendering.facts import origins

GOODS, SERVICES, BOTH = "B", "S", "M"  # the first letter of BT-23
SUPPLIES = {GOODS: "Goods", SERVICES: "Services", BOTH: "Goods and services"}

_ONLY_FOR_GOODS = (TaxCategory.INTRA_COMMUNITY, TaxCategory.EXPORT)
_ENDPOINT = re.compile(r"(?:0002|0009|0225):([0-9]{9})")  # the schemes whose addresses start with a SIREN


def applies(document: Document) -> bool:
    return document.seller is not None and document.seller.country == "FR" and traits(document.kind).is_booked


def is_domestic(document: Document) -> bool:
    """Then its e-invoice must pass through a French platform. What was issued before that stays as it was."""
    return applies(document) and document.buyer.country == "FR" and not origins.is_of_an_old_release(document)


def payment_terms(document: Document) -> dict[str, str]:
    """By subject code. What the company has not set is as the Code de commerce, article L441-10, has it."""
    if not (document.seller and applies(document)):
        return {}
    terms = {
        "PMD": (document.seller.late_penalty_terms, LATE_PENALTY),
        "PMT": (document.seller.recovery_fee_terms, RECOVERY_FEE),
        "AAB": (document.seller.early_payment_terms, EARLY_PAYMENT),
    }
    return {
        subject: (own or "").strip() or translated(lawful, document.language)
        for subject, (own, lawful) in terms.items()
    }


def supply(document: Document) -> str:
    """A shop may say whether anything is shipped. Otherwise what is stocked is goods."""
    if document.needs_shipping is not None:
        return GOODS if document.needs_shipping else SERVICES

    def is_goods(line: Line) -> bool:
        return line.stocked or bool(document.marketplace) or line.tax_category in _ONLY_FOR_GOODS

    sorts = {GOODS if is_goods(line) else SERVICES for line in document.lines if not line.is_negative}
    return sorts.pop() if len(sorts) == 1 else BOTH


def _registered_digits(party: Party) -> str:
    """People write "RCS Lyon 303 265 045"."""
    return re.sub("[^0-9]", "", party.registration_id or "") if isinstance(party, Seller) else ""


def siret(seller: Seller) -> str | None:
    digits = _registered_digits(seller)
    return digits if siret_number.is_valid(digits) else None


@lru_cache(maxsize=1_024)
def siren(party: Party) -> str | None:
    """A French party's number is also the start of its SIRET and the end of its VAT id."""
    if party.country != "FR":
        return None
    registered, in_endpoint = _registered_digits(party), _ENDPOINT.match(party.endpoint or "")
    candidates = [
        registered[:9] if siret_number.is_valid(registered) else registered,
        tva.compact(party.tax_id)[2:] if party.tax_id and tva.is_valid(party.tax_id) else party.tax_id,
        in_endpoint and in_endpoint[1],
    ]
    return next(
        (siren_number.compact(each) for each in candidates if each and siren_number.is_valid(each)), None
    )
