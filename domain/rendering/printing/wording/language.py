"""How a language writes words, dates and numbers on paper."""

import datetime as dt
from decimal import Decimal
from functools import cache, lru_cache

from babel import Locale
from babel.dates import format_date
from babel.numbers import get_decimal_symbol, get_group_symbol

from domain.basics.currencies import MINOR_UNITS
from domain.documents.translations import country_name, translated

_LOCALES = {"en": "en_GB"}  # The day comes before the month.


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self._locale = locale = Locale.parse(_LOCALES.get(code, code))
        self._symbols = str.maketrans(
            {",": get_group_symbol(locale), ".": get_decimal_symbol(locale), "-": "−"}
        )
        self._percent_sign: str = locale.percent_formats[None].suffix[0]

    def say(self, english: str, *, is_vat: bool = False) -> str:
        return translated(english, self.code, is_vat=is_vat)

    def labelled(self, label: str, value: str) -> str:
        return self.say("{label}: {value}").format(label=self.say(label), value=value)

    def figure(self, value: Decimal, least_places: int = 0) -> str:
        """Every significant digit: this pads with zeros and never rounds."""
        whole, _, fraction = f"{value:z,f}".partition(".")
        return f"{whole}.{fraction.rstrip('0').ljust(least_places, '0')}".rstrip(".").translate(self._symbols)

    def money(self, amount: Decimal, currency: str) -> str:
        return self.figure(amount, -MINOR_UNITS[currency].adjusted())

    def percent(self, value: Decimal) -> str:
        return self.figure(value) + self._percent_sign

    def day(self, date: dt.date) -> str:
        written = format_date(date, "long", self._locale)
        return written.replace("1", "1er", 1) if self.code == "fr" and date.day == 1 else written

    def short_day(self, date: dt.date) -> str:
        return _short_day(date, self._locale)

    def country(self, code: str) -> str:
        return country_name(code, self.code)


@lru_cache(maxsize=1_024)
def _short_day(date: dt.date, locale: Locale) -> str:
    """Thousands of lines can each have one."""
    return format_date(date, "medium", locale).replace(" ", "\xa0")


@cache
def language_of(code: str | None) -> Language:
    return Language(code or "en")
