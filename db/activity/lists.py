"""Reading the stored entries: a tenant's, a user's or a batch's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Select,
    Text,
    any_,
    cast,
    false,
    literal,
    null,
    or_,
    select,
    true,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from db.core import scope
from db.core.paging import Listing
from db.core.plans import only_filtering
from db.core.rows import columns
from db.model.access import Reach
from db.model.activity import ActivityRow
from db.model.codes import Role
from db.setup.schedule_scope import covers_each
from db.tables import activity

_entry = activity.c


@dataclass(frozen=True, slots=True)
class ActivityFilter:
    document_id: int | None = None
    batch_id: int | None = None
    user_ids: Sequence[int] | None = None  # several may have the same name


def rows() -> Select[Any]:
    """The entries of the caller's places and kinds."""
    shown = columns(
        ActivityRow, activity, id=cast(_entry.id, Text), at=_entry.created_at, facts=cast(null(), JSONB)
    )
    return select(*shown).where(
        only_filtering(
            _entry.tenant_id == scope.tenant_id,
            or_(
                scope.covers(_entry.company, _entry.branch),
                scope.includes(_entry.scopes),
                covers_each(_entry.scopes),
            ),
            or_(_entry.kind.is_(None), scope.sees_kind(_entry.kind)),
        )
    )


def by_any(user_id: ColumnElement[Any], wanted: Sequence[int] | None) -> ColumnElement[bool]:
    if wanted is None:
        return true()
    return only_filtering(user_id == any_(literal(list(wanted), ARRAY(BigInteger)))) if wanted else false()


def _listed(reach: Reach, roles: Sequence[Role], *conditions: ColumnElement[bool]) -> Listing[ActivityRow]:
    query = rows().where(
        *conditions,
        _entry.is_listed,
        _entry.role == any_(scope.parameter("roles", ARRAY(Text))),
        or_(_entry.conversion_key.is_(None), scope.allows(_entry.conversion_key)),
    )
    values = reach.values | {"roles": roles}
    return Listing(query, ActivityRow, [_entry.id], values, descending=True, parent=_entry.batch_id)


def newest_first(reach: Reach, roles: Sequence[Role], wanted: ActivityFilter) -> Listing[ActivityRow]:
    """One index finds the entries, in their order, and the rest of the filter only filters."""
    if wanted.batch_id is not None:
        found_by = _entry.batch_id == wanted.batch_id
    elif wanted.user_ids and len(wanted.user_ids) == 1:
        found_by = _entry.user_id == wanted.user_ids[0]
    else:
        found_by = _entry.tenant_id == scope.tenant_id
    return _listed(reach, roles, found_by, by_any(_entry.user_id, wanted.user_ids))


def of_batches(reach: Reach, roles: Sequence[Role]) -> Listing[ActivityRow]:
    return _listed(reach, roles)
