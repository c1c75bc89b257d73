"""Events read back, a row for each document that they tell of."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    FromClause,
    Select,
    Text,
    any_,
    case,
    func,
    literal_column,
    select,
    true,
    tuple_,
)
from sqlalchemy.dialects.postgresql import ARRAY

from db.core import scope
from db.core.rows import columns
from db.core.statement import Compiled, Statement
from db.model.access import Reach
from db.model.codes import EventType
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


@dataclass(slots=True)
class ToldRow(ChangeRow):
    """With what a webhook says of a document that was made."""

    source_number: str | None
    reference: str | None


def _changes_of(source: FromClause, shape: type[ChangeRow] = ChangeRow) -> Select[Any]:
    each = (
        func.unnest(source.c.document_ids)
        .table_valued("id", with_ordinality="ordinal")
        .render_derived("told")
    )

    def name(part: str) -> ColumnElement[Any]:
        """From the document or, for a deletion, from the event, which stores them."""
        present = select(documents.c[part]).where(documents.c.id == each.c.id).correlate(each)
        return func.coalesce(present.scalar_subquery(), source.c.data.op("->>", return_type=Text)(part))

    computed = {
        "ordinal": each.c.ordinal,
        "document_id": each.c.id,
        "kind": name("kind"),
        "number": name("number"),
        "source_number": name("source_number"),
        "reference": name("reference"),
    }
    return (
        select(*columns(shape, source, **computed))
        .select_from(source.join(each, true()))
        .order_by(source.c.position, each.c.ordinal)
    )


def _page() -> Select[Any]:
    """Unnests only the events that can fill the page, whatever the planner thinks of the table's size."""
    position, ordinal, head, limit = (
        scope.parameter(name, BigInteger) for name in ("position", "ordinal", "head", "limit")
    )
    size = func.cardinality(events.c.document_ids, type_=BigInteger)
    following = (
        select(
            events, (func.sum(size).over(order_by=events.c.position, rows=(None, 0)) - size).label("before")
        )
        .where(
            events.c.tenant_id == scope.tenant_id,
            events.c.position.between(position, head),
            scope.in_reach(events),
            events.c.type == any_(scope.parameter("types", ARRAY(Text))),
            size > case((events.c.position == position, ordinal), else_=literal_column("0")),
        )
        .order_by(events.c.position)
        .limit(limit)
        .subquery("following")
    )
    changes = _changes_of(following)
    is_after = tuple_(following.c.position, changes.selected_columns.ordinal) > tuple_(position, ordinal)
    return changes.where(following.c.before < ordinal + limit, is_after).limit(limit)


def _part_of_event() -> Select[Any]:
    event, first, last = (scope.parameter(name, BigInteger) for name in ("event", "first", "last"))
    changes = _changes_of(events, ToldRow)
    return changes.where(events.c.id == event, changes.selected_columns.ordinal.between(first, last))


_AFTER = Compiled(_page())
_OF_EVENT = Compiled(_part_of_event())


def after(
    reach: Reach, mark: Mark, head: int, types: Sequence[EventType], limit: int
) -> Statement[ChangeRow]:
    return _AFTER(**reach.values, **mark._asdict(), head=head, types=types, limit=limit).returning(ChangeRow)


def of_event(event_id: int, first_ordinal: int, last_ordinal: int) -> Statement[ToldRow]:
    return _OF_EVENT(event=event_id, first=first_ordinal, last=last_ordinal).returning(ToldRow)
