"""What a company was like when each of its periods was closed."""

import datetime as dt
from typing import Any

from db.core.statement import Statement, sql
from db.documents.documents import company_as
from db.documents.prints import PRESENT_LANGUAGE
from db.model.books import Closing
from db.model.documents import Seller
from db.model.kinds import BOOKED, BOUGHT

NEVER = dt.date.min  # the last closed day of a company that has closed none

_SAVED_AND_BOOKED = """documents.tenant_id = $tenant and documents.kind = any($booked)
    and documents.date > $after and documents.company = $company and documents.batch_id is null"""
_OF_COMPANY = "(tenant_id, company) = ($tenant, $company)"


def of_company(tenant_id: int, company: str) -> Statement[Closing]:
    return sql(
        f"select closed_through, details::text from closings where {_OF_COMPANY} order by closed_through",
        tenant=tenant_id,
        company=company,
    ).returning(Closing)


def last_with_every_percent(tenant_id: int, company: str) -> Statement[dt.date]:
    """Up to 0.2.0, files gave a percent also where nobody had. What was closed then stays so."""
    return sql(
        f"""select coalesce(max(closed_through), $never) from closings
        where {_OF_COMPANY} and details ? 'shows_every_percent'""",
        tenant=tenant_id,
        company=company,
        never=NEVER,
    ).returning(dt.date)


def close(tenant_id: int, company: str, after: dt.date, through: dt.date) -> list[Statement[Any]]:
    """Saved documents of those days get their own copy of the seller and the language, as made ones have."""
    named = {"tenant": tenant_id, "company": company, "through": through}
    return [
        sql(
            """insert into closings (tenant_id, company, closed_through, details)
            select tenant_id, code, $through, to_jsonb(c) from companies c
            where (tenant_id, code) = ($tenant, $company)""",
            **named,
        ),
        sql(
            f"""update documents set seller = {company_as(Seller)}::jsonb, language = {PRESENT_LANGUAGE}
            where {_SAVED_AND_BOOKED} and documents.date <= $through""",
            **named,
            after=after,
            booked=BOOKED,
            bought=BOUGHT,
        ),
    ]


def reopen(tenant_id: int, company: str, after: dt.date) -> list[Statement[Any]]:
    """The days up to `after` stay as they were closed, also if their closing reached further."""
    named = {"tenant": tenant_id, "company": company, "after": after}
    return [
        sql(
            f"""insert into closings (tenant_id, company, closed_through, details)
            select tenant_id, company, $after::date, details from closings
            where {_OF_COMPANY} and closed_through >= $after and $after > $never
            order by closed_through limit 1 on conflict do nothing""",
            **named,
            never=NEVER,
        ),
        sql(f"delete from closings where {_OF_COMPANY} and closed_through > $after", **named),
        sql(
            f"""update documents set seller = null, language = null
            where {_SAVED_AND_BOOKED} and seller is not null""",
            **named,
            booked=BOOKED,
        ),
    ]
