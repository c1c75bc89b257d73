"""A company's item rates and exchange rates, as a caller gives and reads them. A null rate removes one."""

import datetime as dt
from dataclasses import dataclass

from db.model.fields import Code, Country, Currency, Percent, Quantity


@dataclass(frozen=True, slots=True)
class GivenItemRate:
    company: Code
    item: Code
    country: Country | None = None  # None: the company's
    tax_percent: Percent | None = None


@dataclass(frozen=True, slots=True)
class GivenExchangeRate:
    company: Code
    currency: Currency
    month: dt.date  # any of its days
    rate: Quantity | None = None
