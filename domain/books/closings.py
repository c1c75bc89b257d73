"""A closed period keeps the company that it was closed with."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Callable

from db.core.database import Transaction
from db.core.session import Session
from db.model.setup import CompanyRow
from db.setup import closings

CompanyOn = Callable[[dt.date], CompanyRow]


async def follow_closing(tx: Transaction, tenant_id: int, before: CompanyRow, after: CompanyRow) -> None:
    """Once `after` is stored."""
    old, new = before.closed_through or closings.NEVER, after.closed_through or closings.NEVER
    if new > old:
        await tx.run(*closings.close(tenant_id, after.code, old, new))
    elif new < old:
        await tx.run(*closings.reopen(tenant_id, after.code, new))


async def company_by_day(session: Session, tenant_id: int, present: CompanyRow) -> CompanyOn:
    closed = await session.all(closings.of_company(tenant_id, present.code))
    last_days, states = [each.through for each in closed], [*(each.company for each in closed), present]
    return lambda day: states[bisect_left(last_days, day)]
