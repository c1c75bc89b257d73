"""Which company and days a caller means."""

from db.core.session import Session
from db.model.access import Reach
from db.model.books import BookPeriod
from db.model.setup import CompanyRow
from db.setup import companies
from domain.basics import checks
from domain.basics.errors import invalid
from domain.foundation.setup.places import Places


async def company_of(session: Session, reach: Reach, period: BookPeriod) -> CompanyRow | None:
    """Checks the period. None if its company is unknown or out of reach."""
    checks.code(period.company, "company")
    checks.date(period.date_from, "dateFrom")
    checks.date(period.date_to, "dateTo")
    if period.date_to < period.date_from:
        raise invalid(
            f"The period ends on {period.date_to}, before it begins on {period.date_from}.", "dateTo"
        )
    places = Places(await session.all(companies.visible(reach)))
    places.check_company(period.company, "company")
    return places.company(period.company) if places.has(period.company, None) else None
