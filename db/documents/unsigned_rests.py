"""Delivery notes of which a confirmation has left something, and that still have something available."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import func, select

from db.core import scope
from db.core.plans import only_filtering
from db.core.statement import Compiled, Statement, sql
from db.model.access import Reach
from db.tables import documents, open_documents

_open = open_documents.c

IDS = select(_open.document_id).where(_open.is_unsigned, _open.tenant_id == scope.tenant_id)
HAS_ONE = documents.c.id.in_(IDS)


class Unsigned(NamedTuple):
    company: str
    branch: str
    notes: int
    oldest: dt.date


_BY_PLACE = Compiled(
    select(_open.company, _open.branch, func.count(_open.document_id.distinct()), func.min(_open.date))
    .where(_open.is_unsigned, _open.tenant_id == scope.tenant_id, only_filtering(scope.sees(open_documents)))
    .group_by(_open.company, _open.branch)
    .order_by(_open.company, _open.branch)
)


def by_place(reach: Reach) -> Statement[Unsigned]:
    return _BY_PLACE(**reach.values).returning(Unsigned)


def among(document_ids: Sequence[int], field: str | None = None) -> Statement[int]:
    """In that pool, or in any."""
    return sql(
        """select document_id from open_documents
        where document_id = any($ids) and (is_unsigned and field = coalesce($field, field)) is true""",
        ids=document_ids,
        field=field,
    ).returning(int)
