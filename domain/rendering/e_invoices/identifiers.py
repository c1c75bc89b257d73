"""A party's identifiers as e-invoices write them. Each function gives None for one that is not valid."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from stdnum import ean, iban, vatin
from stdnum.au import abn
from stdnum.be import vat as belgian_number
from stdnum.de import stnr
from stdnum.dk import cvr
from stdnum.exceptions import InvalidFormat, ValidationError
from stdnum.fr import siren, siret
from stdnum.is_ import kennitala
from stdnum.no import orgnr as norwegian_number
from stdnum.se import orgnr as swedish_number
from stdnum.util import get_cc_module

from db.model.codes import InvoiceFormat
from db.model.documents import Party, Seller
from domain.basics import address_lists
from domain.rendering.facts import france


class Identifier(NamedTuple):
    value: str
    scheme: str | None = None

    @property
    def attributes(self) -> dict[str, str]:
        return {"schemeID": self.scheme} if self.scheme else {}


def _matching(pattern: str, value: str) -> str:
    if not re.fullmatch(pattern, value):
        raise InvalidFormat
    return value


SIREN, SIRET, ICELANDIC_REGISTER = "0002", "0009", "0196"

# The schemes of electronic addresses (the EAS code list) that Peppol routes, and those that it does not.
_PEPPOL_SCHEMES = frozenset(
    """0002 0007 0009 0060 0088 0096 0097 0106 0130 0135 0142 0151 0183 0184 0188 0190 0191 0192 0195 0196
    0198 0199 0200 0201 0204 0208 0209 0210 0211 0216 0218 0221 0225 0230 0235 0240 0242 0244 0245 0246 0248
    9910 9913 9914 9915 9918 9919 9920 9957 9959""".split()  # noqa: SIM905
) | {str(code) for code in range(9922, 9954)}
_SCHEMES = _PEPPOL_SCHEMES | frozenset(
    "0037 0147 0154 0158 0170 0177 0193 0194 0202 0203 0205 0212 0213 0215 0217 AN AQ AS AU EM".split()  # noqa: SIM905
)
_CHECKS: dict[str, Callable[[str], str]] = {
    SIREN: siren.validate,
    "0007": swedish_number.validate,
    SIRET: siret.validate,
    "0088": ean.validate,
    "0096": partial(_matching, "[0-9]{10}"),
    "0106": partial(_matching, "[0-9]{8}"),
    "0151": abn.validate,
    "0184": cvr.validate,
    "0190": partial(_matching, "[0-9]{20}"),
    "0192": norwegian_number.validate,
    ICELANDIC_REGISTER: kennitala.validate,
    "0198": lambda value: f"DK{cvr.validate(value)}",
    "0208": belgian_number.validate,
    "0225": partial(_matching, r"[A-Za-z0-9+_.-]{1,125}"),
    "EM": partial(_matching, r"[^@\s]+@[^@\s]+"),
}
_COMPANY_REGISTERS = {
    "BE": ("0208",),
    "DK": ("0184",),
    "IS": (ICELANDIC_REGISTER,),
    "NL": ("0106", "0190"),
    "NO": ("0192",),
    "SE": ("0007",),
}
_VAT_PREFIXES = {"GR": "EL"}


@lru_cache(maxsize=4_096)
def _checked(check: Callable[[str], str], value: str) -> str | None:
    try:
        return check(value)
    except ValidationError:
        return None


def _in_scheme(scheme: str, value: str) -> Identifier | None:
    valid = _checked(_CHECKS.get(scheme, str), value.strip())
    return Identifier(valid, scheme) if valid else None


def vat_id(party: Party) -> str | None:
    """With its country's prefix, which people often leave out at home."""
    return _vat_id(party.tax_id, party.country or "") if party.tax_id else None


@lru_cache(maxsize=4_096)
def _vat_id(given: str, country: str) -> str | None:
    compact = "".join(given.upper().split())
    for number in (compact, _VAT_PREFIXES.get(country, country) + compact):
        valid, prefix = _checked(vatin.validate, number), number[:2]
        if valid and valid.startswith(prefix) and prefix != "EU":  # EN 16931 takes only countries
            return _VAT_PREFIXES.get(prefix, prefix) + valid[2:]
    # Where no check digits are known, the prefix is all that says it is a VAT id.
    is_unchecked = country not in ("", "XI", "XK") and not get_cc_module(country, "vat")
    return compact if is_unchecked and re.fullmatch(f"{country}.+", compact) else None


def steuernummer(seller: Seller) -> str | None:
    """As it was given, since each state has its own way to write one."""
    is_one = seller.country == "DE" and seller.tax_id and _checked(stnr.validate, seller.tax_id)
    return seller.tax_id if is_one else None


def bank_account(seller: Seller) -> str | None:
    return _checked(iban.validate, seller.iban) if seller.iban else None


def electronic_address(party: Party, wanted: InvoiceFormat) -> Identifier | None:
    """Outside Peppol, an e-mail address will do."""
    is_peppol = wanted is InvoiceFormat.PEPPOL
    scheme, _, value = (party.endpoint or f"EM:{address_lists.first(party.email) or ''}").partition(":")
    scheme = scheme.upper()
    return _in_scheme(scheme, value) if scheme in (_PEPPOL_SCHEMES if is_peppol else _SCHEMES) else None


def registration(seller: Seller) -> Identifier | None:
    """It has a scheme if it is a valid number in its country's register of companies."""
    if number := france.siren(seller):
        return Identifier(number, SIREN)
    if not (given := seller.registration_id):
        return None
    known = (_in_scheme(scheme, given) for scheme in _COMPANY_REGISTERS.get(seller.country or "", ()))
    return next(filter(None, known), Identifier(given))
