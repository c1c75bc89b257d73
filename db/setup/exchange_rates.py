"""A company's exchange rates, by currency and month."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from db.core.statement import Rows, Statement, sql
from db.model.setup import ExchangeRate


class Wanted(NamedTuple):
    company: str
    currency: str


def up_to(tenant_id: int, wanted: Sequence[Wanted], day: dt.date) -> Statement[ExchangeRate]:
    return sql(
        """select r.* from $wanted w, lateral (
            select company, currency, month, rate from exchange_rates
            where (tenant_id, company, currency) = ($tenant_id, w.company, w.currency) and month <= $day
            offset 0) r""",
        tenant_id=tenant_id,
        wanted=Rows(Wanted, wanted),
        day=day,
    ).returning(ExchangeRate)
