"""A closed period keeps the company that it was closed with."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Callable

from db.core.session import Session
from db.model.setup import CompanyRow
from db.setup import closings

CompanyOn = Callable[[dt.date], CompanyRow]


async def company_by_day(session: Session, tenant_id: int, present: CompanyRow) -> CompanyOn:
    closed = await session.all(closings.of_company(tenant_id, present.code))
    last_days, states = [each.through for each in closed], [*(each.company for each in closed), present]
    return lambda day: states[bisect_left(last_days, day)]
