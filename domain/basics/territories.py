"""The VAT territory of an address, which is not always its country's."""

import re
from functools import lru_cache
from typing import NamedTuple

from domain.basics import vat


class Territory(NamedTuple):
    country: str | None  # whose tax it is, if a sale is taxed there
    is_excluded: bool = False  # from that country's VAT, and it has no country code of its own
    is_northern_ireland: bool = False


# Monaco, the Isle of Man and Liechtenstein have their neighbour's VAT.
_TAXED_AS = {"MC": "FR", "IM": "GB", "LI": "CH"}
NORTHERN_IRELAND = Territory("GB", is_northern_ireland=True)
WITH_SALES_TAX = ("US", "CA")  # prices are without it, and several can be on one line

# Articles 6 and 7 of Directive 2006/112/EC name the EU's. No maintained library has their postcodes.
_BY_POSTCODE = {
    "DE": {"27498|78266": Territory("DE", is_excluded=True)},  # Heligoland, Büsingen
    "ES": {r"(35|38|51|52)\d{3}": Territory("ES", is_excluded=True)},  # the Canary Islands, Ceuta, Melilla
    "FI": {r"22\d{3}": Territory("AX")},
    "FR": {
        r"971\d\d": Territory("GP"),
        r"972\d\d": Territory("MQ"),
        r"973\d\d": Territory("GF"),
        r"974\d\d": Territory("RE"),
        r"976\d\d": Territory("YT"),
        r"(97[578]|98[4678])\d\d": Territory("FR", is_excluded=True),  # the rest of overseas France
    },
    "GB": {r"BT\d.*": NORTHERN_IRELAND, r"JE\d.*": Territory("JE"), r"GY\d.*": Territory("GG")},
    "GR": {"6308[67]": Territory("GR", is_excluded=True)},  # Mount Athos
    "IT": {"23041|22061": Territory("IT", is_excluded=True)},  # Livigno, Campione d'Italia
}
_COUNTRY_PREFIX = "[A-Z]{0,2}"  # as in D-27498


@lru_cache(maxsize=4_096)
def territory_of(country: str | None, postal_code: str | None = None) -> Territory:
    if country == vat.NORTHERN_IRELAND:
        return NORTHERN_IRELAND
    code = re.sub(r"\W", "", postal_code or "").upper()
    for pattern, territory in _BY_POSTCODE.get(country or "", {}).items():
        if re.fullmatch(f"{_COUNTRY_PREFIX}(?:{pattern})", code):
            return territory
    return Territory(_TAXED_AS.get(country or "", country))


def has_vat(territory: Territory) -> bool:
    return territory.country in vat.COUNTRIES and not territory.is_excluded


def is_in_the_eu(territory: Territory, *, for_goods: bool) -> bool:
    if territory.is_northern_ireland:
        return for_goods
    return territory.country in vat.EU and not territory.is_excluded
