"""Reading the stored entries: a tenant's, a user's or a batch's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, Text, any_, cast, null, or_, select, true
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from db.core import scope
from db.core.paging import Listing
from db.core.plans import only_filtering
from db.core.rows import columns
from db.model.access import Reach
from db.model.activity import ActivityRow
from db.model.codes import Role
from db.tables import activity

_entry = activity.c


@dataclass(frozen=True, slots=True)
class ActivityFilter:
    document_id: int | None = None
    batch_id: int | None = None
    user_id: int | None = None


def rows() -> Select[Any]:
    """The entries of the caller's places and kinds."""
    shown = columns(
        ActivityRow, activity, id=cast(_entry.id, Text), at=_entry.created_at, facts=cast(null(), JSONB)
    )
    return select(*shown).where(
        only_filtering(
            _entry.tenant_id == scope.tenant_id,
            or_(scope.covers(_entry.company, _entry.branch), scope.includes(_entry.scopes)),
            or_(_entry.kind.is_(None), scope.sees_kind(_entry.kind)),
        )
    )


def _listed(
    reach: Reach, roles: Sequence[Role], found_by: ColumnElement[bool], user_id: int | None = None
) -> Listing[ActivityRow]:
    query = rows().where(
        found_by,
        _entry.is_listed,
        _entry.role == any_(scope.parameter("roles", ARRAY(Text))),
        or_(_entry.conversion_key.is_(None), scope.allows(_entry.conversion_key)),
        true() if user_id is None else only_filtering(_entry.user_id == user_id),
    )
    values = reach.values | {"roles": roles}
    return Listing(query, ActivityRow, [_entry.id], values, descending=True, parent=_entry.batch_id)


def newest_first(reach: Reach, roles: Sequence[Role], wanted: ActivityFilter) -> Listing[ActivityRow]:
    """One index finds the entries, in their order, and the rest of the filter only filters."""
    if wanted.batch_id is not None:
        return _listed(reach, roles, _entry.batch_id == wanted.batch_id, wanted.user_id)
    if wanted.user_id is not None:
        return _listed(reach, roles, _entry.user_id == wanted.user_id)
    return _listed(reach, roles, _entry.tenant_id == scope.tenant_id)


def of_batches(reach: Reach, roles: Sequence[Role]) -> Listing[ActivityRow]:
    return _listed(reach, roles, true())
