"""The change feed: what happened to documents, in an order that a reader can resume without a gap."""

import base64
import struct
from collections.abc import Sequence
from dataclasses import dataclass

from db import changes, events
from db.changes import ChangeRow, Mark
from db.codes import EventType
from db.database import Database
from db.scope import Reach
from domain.errors import invalid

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
    head = await events.put_in_order(db, reach.tenant_id)
    end = Mark(head + 1)
    mark = _START if after is None else _mark(after, reach.tenant_id)
    if mark > end:
        message = "after lies past the end of the feed, as when a backup was restored. Read from the start."
        raise invalid(message, "after")
    wanted = list(EventType) if types is None else types
    found = await db.all(changes.after(reach, mark, head, wanted, first + 1))
    rows, has_more = found[:first], len(found) > first
    if not has_more:
        mark = end  # past what this reader cannot see, so that the next call need not skip it again
    elif rows:
        mark = Mark(rows[-1].position, rows[-1].ordinal)
    return FeedPage(rows, base64.urlsafe_b64encode(_CURSOR.pack(reach.tenant_id, *mark)).decode(), has_more)


def _mark(cursor: str, tenant_id: int) -> Mark:
    try:
        owner, position, ordinal = _CURSOR.unpack(base64.urlsafe_b64decode(cursor))
    except (ValueError, struct.error):
        owner = None
    if owner != tenant_id:
        raise invalid("after is not a cursor of this feed. Use a cursor that it gave.", "after")
    return Mark(position, ordinal)
