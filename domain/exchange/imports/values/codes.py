"""Cells that name a country, a currency, a rate or one of a few choices."""

import re
from decimal import Decimal
from enum import StrEnum
from functools import cache

import pycountry

from domain.exchange.imports.errors import UnreadableCell
from domain.exchange.imports.values.cells import Cell, read_text, shown
from domain.exchange.imports.values.currency_signs import CURRENCY_OF_SIGN

# Everyday names that ISO 3166 does not list.
_COUNTRIES = {
    "GB": "uk, great britain, england, scotland, wales, northern ireland",
    "IE": "eire, republic of ireland",
    "NL": "holland",
    "RU": "russia",
    "TR": "turkey",
    "BN": "brunei",
    "CI": "ivory coast",
    "CV": "cape verde",
    "MK": "macedonia",
    "MO": "macau",
    "PS": "palestine",
    "RE": "reunion",
    "VA": "vatican city",
    "XK": "kosovo",
    "ZA": "rsa",
}
_FIGURE = re.compile(r"[-−\d.,'’() ]")
_RATE = re.compile(r"\(?(?<![\d.,])(\d{1,3}(?:[.,]\d{1,6})?) ?%\)?")


@cache
def _country_codes() -> dict[str, str]:
    codes = {name: code for code, names in _COUNTRIES.items() for name in names.split(", ")}
    for country in pycountry.countries:
        for form in ("alpha_3", "name", "common_name", "official_name"):
            if name := dict(country).get(form):
                codes[name.casefold()] = country.alpha_2
    return codes


def read_country(cell: Cell) -> str:
    text = read_text(cell)
    if code := _country_codes().get(text.casefold().removeprefix("the ").replace("&", "and")):
        return code
    if len(text) != 2:
        raise UnreadableCell(text, "is neither a country's code nor its English name")
    return text.upper()


def read_currency(cell: Cell) -> str:
    """A code, or the currency that an amount such as AU $8.00 is written in."""
    text = read_text(cell)
    if text.isalpha() or not any(map(str.isdigit, text)):
        return text
    sign = _FIGURE.sub("", text)
    return "USD" if sign == "$" else CURRENCY_OF_SIGN.get(sign, sign or text)


def read_postal_code(cell: Cell) -> str:
    """Shops put an apostrophe first, so that spreadsheets keep leading zeros."""
    return read_text(cell).removeprefix("'")


def read_choice(choices: type[StrEnum], cell: Cell) -> StrEnum:
    try:
        return choices(shown(cell).upper().replace(" ", "_").replace("-", "_"))
    except ValueError:
        raise UnreadableCell(shown(cell), f"is not one of {', '.join(choices)}") from None


def only_rate(taxes: str) -> Decimal | None:
    """None where a line names no rate, or several as in "5%, 7%"."""
    return name_and_rate(taxes)[1] if taxes.count("%") == 1 else None


def name_and_rate(tax: str) -> tuple[str, Decimal | None]:
    """Shops write a tax as "HST 13%"."""
    if (found := _RATE.search(tax)) is None:
        return tax, None
    return " ".join(_RATE.sub("", tax, count=1).split()), Decimal(found[1].replace(",", "."))
