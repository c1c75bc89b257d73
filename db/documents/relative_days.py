"""Dates such as today+1 as SQL."""

import datetime as dt
from typing import Any

from sqlalchemy import ColumnElement, Date, Integer, cast, func, literal, select, type_coerce

from db.tables import companies, documents, tenants
from db.tables.columns import Moment

_company_zone = select(companies.c.time_zone).where(
    companies.c.tenant_id == documents.c.tenant_id, companies.c.code == documents.c.company
)
_tenant_zone = select(tenants.c.time_zone).where(tenants.c.id == documents.c.tenant_id)
# Without the colon, PostgreSQL reads a name such as CET as an abbreviation, which has no summer time.
_zone = func.concat(
    ":",
    func.coalesce(*(zone.correlate(documents).scalar_subquery() for zone in (_company_zone, _tenant_zone))),
)


def days_ahead(date: ColumnElement[Any], now: dt.datetime | None) -> ColumnElement[int]:
    """How far a document's date lies after its company's day: at that time, or else at present."""
    moment = func.now() if now is None else literal(now, Moment)
    return type_coerce(date - cast(func.timezone(_zone, moment), Date), Integer)
