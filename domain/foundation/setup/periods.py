"""Moving the day through which a company's books are closed. Only a reopening moves it back."""

import datetime as dt
from dataclasses import replace

from db.core.database import Transaction, changes_setup
from db.model.activity import Action, Topic
from db.model.codes import Reason, Role
from db.model.setup import CompanyRow
from db.setup import closings, companies
from domain.basics import checks
from domain.basics.errors import not_found, refusal
from domain.foundation.access.caller import Caller
from domain.foundation.activity import topics
from domain.foundation.activity.recording import record, record_no_change


def _topic(code: str) -> Topic:
    return topics.of_company(code)._replace(subject=None).about("books", code)


async def close_period(tx: Transaction, caller: Caller, before: CompanyRow, after: CompanyRow) -> None:
    """The part of saving a company that concerns its closed days, once `after` is stored."""
    code, old, new = after.code, before.closed_through, after.closed_through
    if new == old:
        return
    if new is None or (old and new < old):
        message = (
            f"The books of {code} are already closed through {old}, so nothing was changed. "
            "To open any of those days, reopen the period."
        )
        raise refusal(Reason.PERIOD_CLOSED, message, "input", "closedThrough")
    await tx.run(*closings.close(caller.tenant_id, code, old or closings.NEVER, new))
    summary = f"Closed the books of {code} through {new}."
    record(tx, caller, Action.PERIOD_CLOSED, _topic(code), summary)


@changes_setup
async def reopen_period(
    tx: Transaction, caller: Caller, code: str, first_day: dt.date | None, expected: dt.date | None
) -> CompanyRow:
    """Opens that day and every later one, or all days."""
    caller.require(Role.ADMIN)
    checks.code(code, "company")
    checks.date(first_day, "dateFrom")
    company = next(
        (each for each in await tx.all(companies.visible(caller.reach)) if each.code == code), None
    )
    if company is None:
        raise not_found(f"The company {code}", "company")
    old = company.closed_through
    if old is None or (first_day and first_day > old):
        record_no_change(tx)
        return company
    if expected not in (None, old):
        message = (
            f"The books of {code} are now closed through {old}, not {expected}, so nothing was reopened."
        )
        raise refusal(Reason.VERSION_CHANGED, message, "expectedClosedThrough")
    new = first_day and first_day - dt.timedelta(days=1)
    company = replace(company, closed_through=new)
    await tx.run(
        companies.save(caller.tenant_id, company),
        *closings.reopen(caller.tenant_id, code, new or closings.NEVER),
    )
    rest = f"They stay closed through {new}." if new else "No day is closed now."
    summary = f"Reopened the books of {code}, which were closed through {old}. {rest}"
    record(tx, caller, Action.PERIOD_REOPENED, _topic(code), summary)
    return company
