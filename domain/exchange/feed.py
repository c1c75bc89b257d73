"""The change feed: what happened to documents, in an order that a reader can resume without a gap."""

import base64
import struct
from collections.abc import Sequence
from dataclasses import dataclass

from db.core.database import Database
from db.model.access import Reach
from db.model.codes import EventType
from db.outbox import changes, events
from db.outbox.changes import ChangeRow, Mark
from db.setup import conversions
from domain.basics import limits
from domain.basics.errors import invalid

_CURSOR = struct.Struct(">IQI")  # tenant, position, ordinal
_START = Mark(1)


@dataclass(frozen=True, slots=True)
class FeedPage:
    rows: list[ChangeRow]
    cursor: str
    has_more: bool


async def read_changes(
    db: Database, reach: Reach, first: int, after: str | None, types: Sequence[EventType] | None
) -> FeedPage:
    if EventType.BATCH_FINISHED in (types or ()):
        message = "The feed has only changes to documents. A webhook can tell of the end of a batch."
        raise invalid(message, "types")
    head = await events.put_in_order(db, reach.tenant_id)
    end = Mark(head + 1)
    mark = _START if after is None else await _read_cursor(db, after, reach.tenant_id, end)
    found = await _visible(db, reach, mark, head, list(EventType) if types is None else types, first + 1)
    rows, has_more = found[:first], len(found) > first
    if not has_more:
        mark = end  # past what this reader cannot see, so that the next call need not skip it again
    elif rows:
        mark = Mark(rows[-1].position, rows[-1].ordinal)
    cursor = _CURSOR.pack(reach.tenant_id, *mark) + await _timestamp_before(db, reach.tenant_id, mark)
    return FeedPage(rows, base64.urlsafe_b64encode(cursor).decode(), has_more)


async def _visible(
    db: Database, reach: Reach, mark: Mark, head: int, types: Sequence[EventType], count: int
) -> list[ChangeRow]:
    if reach.conversions is None:
        return await db.all(changes.after(reach, mark, head, types, count))
    # One event may tell of several kinds, so the rows are sifted here.
    own = await db.all(conversions.visible(reach))
    kinds = {kind for each in own for kind in (each.source_kind, each.target_kind) if kind}
    rows: list[ChangeRow] = []
    while kinds and len(rows) < count:
        page = await db.all(changes.after(reach, mark, head, types, limits.PAGE_SIZE))
        if not page:
            break
        rows += [row for row in page if row.kind in kinds]
        mark = Mark(page[-1].position, page[-1].ordinal)
    return rows


async def _timestamp_before(db: Database, tenant_id: int, mark: Mark) -> bytes:
    """A cursor holds the time of its last event, to detect that a restore has reused that position."""
    moment = await db.first(events.happened_at(tenant_id, mark.position - (not mark.ordinal)))
    return struct.pack(">d", moment.timestamp()) if moment else b""


async def _read_cursor(db: Database, cursor: str, tenant_id: int, end: Mark) -> Mark:
    try:
        given = base64.urlsafe_b64decode(cursor)
        owner, position, ordinal = _CURSOR.unpack_from(given)
    except (ValueError, struct.error):
        owner = None
    if owner != tenant_id:
        raise invalid("after is not a cursor of this feed. Use a cursor that it gave.", "after")
    mark, timestamp = Mark(position, ordinal), given[_CURSOR.size :]
    if mark > end or (timestamp and timestamp != await _timestamp_before(db, tenant_id, mark)):
        message = "after lies in a time that was lost when a backup was restored. Read again from the start."
        raise invalid(message, "after")
    return mark
