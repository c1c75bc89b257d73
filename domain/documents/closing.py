"""Closed periods: nothing is made, voided or changed with a date up to a company's closedThrough."""

import datetime as dt

from db.model.codes import Reason
from db.model.documents import Document
from db.model.kinds import traits
from db.model.setup import CompanyRow
from domain.basics.errors import Fault, Refusal


def closed_period(
    company: str, closed_through: dt.date | None, date: dt.date, *path: str | int
) -> Fault | None:
    if closed_through is None or date > closed_through:
        return None
    message = f"{date} lies in a closed period: the books of {company} are closed through {closed_through}."
    return Fault(Reason.PERIOD_CLOSED, message, path)


def check_changeable(document: Document, company: CompanyRow, *path: str | int) -> None:
    """Orders and the like are not in the books, so they may have any date."""
    fault = closed_period(company.code, company.closed_through, document.date, *path)
    if fault and traits(document.kind).is_booked:
        raise Refusal(fault)
