"""A tenant's companies and number series, and the clock that they go by."""

import datetime as dt
from dataclasses import dataclass

from db.model.documents import Party
from db.model.fields import Code, Days, Json

ALL_YEARS = "all"


@dataclass(frozen=True, slots=True)
class CompanyRow(Party):
    code: Code = ""
    payment_days: Days | None = None
    time_zone: str | None = None
    branches: tuple[str, ...] = ()


@dataclass(slots=True)
class SeriesRow:
    company: str
    kind: str
    pattern: str
    width: int
    first_number: int
    yearly_restart: bool
    edition: int
    issued: Json


@dataclass(slots=True)
class Clock:
    """The database's time, and the zones that turn it into each company's day."""

    now: dt.datetime
    tenant_zone: str
    company_zones: dict[str, str]

    def zone(self, company: str | None) -> str:
        return self.company_zones.get(company or "", self.tenant_zone)
