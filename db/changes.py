"""Events read back, a row for each document that they tell of."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Text, any_, func, select, true, tuple_
from sqlalchemy.dialects.postgresql import ARRAY

from db import scope
from db.codes import EventType
from db.rows import columns
from db.scope import Reach
from db.statement import Compiled, Statement
from db.tables import documents, events


class Mark(NamedTuple):
    """A place in a tenant's changes: after so many documents of the event at this position."""

    position: int
    ordinal: int = 0


@dataclass(slots=True)
class ChangeRow:
    position: int
    ordinal: int
    type: EventType
    created_at: dt.datetime
    company: str
    branch: str
    document_id: int
    kind: str | None
    number: str | None


_each = (
    func.unnest(events.c.document_ids).table_valued("id", with_ordinality="ordinal").render_derived("told")
)


def _name(part: str) -> ColumnElement[Any]:
    """A deletion keeps the document's kind and number itself."""
    present = select(documents.c[part]).where(documents.c.id == _each.c.id).correlate(_each)
    return func.coalesce(present.scalar_subquery(), events.c.data.op("->>", return_type=Text)(part))


_CHANGES = (
    select(
        *columns(
            ChangeRow,
            events,
            ordinal=_each.c.ordinal,
            document_id=_each.c.id,
            kind=_name("kind"),
            number=_name("number"),
        )
    )
    .select_from(events.join(_each, true()))
    .order_by(events.c.position, _each.c.ordinal)
)
_position, _ordinal, _head = (scope.parameter(name, BigInteger) for name in ("position", "ordinal", "head"))
_AFTER = Compiled(
    _CHANGES.where(
        events.c.tenant_id == scope.tenant_id,
        scope.in_reach(events),
        events.c.type == any_(scope.parameter("types", ARRAY(Text))),
        events.c.position.between(_position, _head),
        tuple_(events.c.position, _each.c.ordinal) > tuple_(_position, _ordinal),
    ).limit(scope.parameter("limit", BigInteger))
)
_OF_EVENT = Compiled(_CHANGES.where(events.c.id == scope.parameter("event", BigInteger)))


def after(
    reach: Reach, mark: Mark, head: int, types: Sequence[EventType], limit: int
) -> Statement[ChangeRow]:
    return _AFTER(**reach.values, **mark._asdict(), head=head, types=types, limit=limit).returning(ChangeRow)


def of_event(event_id: int) -> Statement[ChangeRow]:
    return _OF_EVENT(event=event_id).returning(ChangeRow)
