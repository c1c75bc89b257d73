"""The currency's code or sign that a cell has beside its figure."""

import re

from domain.basics.currencies import MINOR_UNITS

CURRENCY_OF_SIGN = {
    **{"US$": "USD", "AU$": "AUD", "A$": "AUD", "C$": "CAD", "CA$": "CAD", "NZ$": "NZD", "HK$": "HKD"},
    **{"S$": "SGD", "£": "GBP", "€": "EUR", "₹": "INR", "zł": "PLN"},
}

_SIGN = r"(?:[A-Z]{1,2} ?)?\$|[£€¥₹]|zł|[A-Z]{3}"
_SIGNED = re.compile(rf"([-−(]?) ?(?:({_SIGN}) ?(.+)|(.*?\d[-)]?) ?({_SIGN})([-)]?))")


def split_currency(text: str) -> tuple[str, str]:
    """The code or sign, or "" if it has none, and the figure."""
    if found := _SIGNED.fullmatch(text):
        opening, before, figure, other_figure, after, closing = found.groups("")
        sign = (before or after).replace(" ", "")
        if sign in MINOR_UNITS or not (sign.isupper() and sign.isalpha()):
            return sign, opening + figure + other_figure + closing
    return "", text


def contradicts(sign: str, currency: str) -> bool:
    """Many currencies share $ and ¥, so those contradict only one that is known by another sign."""
    if sign in MINOR_UNITS or sign in CURRENCY_OF_SIGN:
        return CURRENCY_OF_SIGN.get(sign, sign) != currency
    own = [each for each, code in CURRENCY_OF_SIGN.items() if code == currency]
    return bool(sign and own) and not any(each.endswith(sign) for each in own)
