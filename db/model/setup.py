"""A tenant's companies, accounts and number series, and the clock that they go by."""

import datetime as dt
from dataclasses import dataclass, field

from db.model.codes import InvoiceFormat, TaxCategory
from db.model.documents import Party, Seller
from db.model.fields import Code, Country, Currency, Days, Json, Language, Percent, Quantity

ALL_YEARS = "all"


@dataclass(frozen=True, slots=True)
class RateAccounts:
    """Ledger accounts for the rows of a tax breakdown that have all that is given of the first four."""

    category: TaxCategory | None = None
    percent: Percent | None = None
    name: str | None = None
    country: Country | None = None
    revenue_account: Code | None = None
    tax_account: Code | None = None


@dataclass(frozen=True, slots=True)
class CompanyRow(Seller):
    code: Code = ""
    payment_days: Days | None = None
    time_zone: str | None = None
    language: Language | None = None
    default_tax_percent: Percent | None = None
    invoice_format: InvoiceFormat | None = None
    closed_through: dt.date | None = None
    receivable_account: Code | None = None
    prepaid_account: Code | None = None
    revenue_account: Code | None = None
    tax_account: Code | None = None
    rounding_account: Code | None = None
    accounts_by_rate: tuple[RateAccounts, ...] | None = None
    taxes_at_destination: bool | None = None
    vat_exempt_reason: str | None = None
    collected_tax_account: Code | None = None
    branches: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class AccountRow(Party):
    """A customer of one company."""

    company: Code = ""
    code: Code = ""
    buyer_reference: str | None = None
    payment_days: Days | None = None
    due_at_month_end: bool | None = None
    tax_category: TaxCategory | None = None
    language: Language | None = None
    invoice_format: InvoiceFormat | None = None


@dataclass(frozen=True, slots=True)
class ItemRate:
    company: Code
    item: Code
    country: Country | None  # None: the company's
    tax_percent: Percent


@dataclass(frozen=True, slots=True)
class ExchangeRate:
    company: Code
    currency: Currency
    month: dt.date  # its first day
    rate: Quantity  # units of the company's currency for one of this


@dataclass(slots=True)
class SeriesRow:
    company: str
    kind: str
    pattern: str
    width: int = 6
    first_number: int = 1
    yearly_restart: bool = False
    year_start_month: int = 1
    edition: int = 0
    # Both are by period, which is the year as the numbers show it, or ALL_YEARS.
    starts: Json = field(default_factory=dict)  # where a count begins, if not at the first number
    issued: Json = field(default_factory=dict)
    moved_in_year: int | None = None  # the last year in which another system may have issued its numbers


@dataclass(slots=True)
class Clock:
    """The database's time, and the zones that turn it into each company's day."""

    now: dt.datetime
    tenant_zone: str
    company_zones: dict[str, str]
    closed_days: dict[str, str]  # the last closed day of each company that has one

    def zone(self, company: str | None) -> str:
        return self.company_zones.get(company or "", self.tenant_zone)
