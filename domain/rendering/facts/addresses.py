"""What of an address is fit to print."""

import re

import pycountry

from db.model.documents import Party
from domain.basics import vat

_REGION_CODE = re.compile("(?:[A-Z]{2}-)?([A-Z0-9]{1,3})")
_WRITE_A_CODE = {"AU", "BR", "CA", "IT", "MX", "US"}


def region(party: Party) -> str | None:
    """Shops export a code for every country, also where an address has the region's name or no region."""
    code = _REGION_CODE.fullmatch(party.region or "")
    if not (code and party.country):
        return party.region
    if party.country in _WRITE_A_CODE:
        return code[1]
    if party.country in vat.COUNTRIES:
        return None
    known = pycountry.subdivisions.get(code=f"{party.country}-{code[1]}")  # type: ignore[no-untyped-call]
    return known.name if known else party.region
