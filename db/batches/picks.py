"""Records that wait to be staged in the background."""

import datetime as dt
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, cast, func, insert, true
from sqlalchemy.dialects.postgresql import JSONB

from db.core import scope
from db.core.plans import only_filtering
from db.core.statement import Rows, Statement, sql
from db.model.batches import BatchRow
from db.model.fields import Json
from db.search.finding import Found
from db.tables import documents, picks


class PickRow(NamedTuple):
    date: dt.date
    document_id: int
    part: int
    line_count: int
    whole: bool
    lines: Json
    document_number: str
    items: Json


def add(batch_id: int, new: Sequence[PickRow]) -> Statement[Any]:
    return sql("insert into picks select $batch, * from $picks p", batch=batch_id, picks=Rows(PickRow, new))


def add_found(drafts: Sequence[BatchRow], found: Found) -> Statement[Any]:
    """Gives each record to the draft of its company and branch, if there is one."""
    by_place: Json = {}
    for draft in drafts:
        by_place.setdefault(draft.company or "", {})[draft.branch] = draft.id
    draft_id = func.jsonb_extract_path_text(
        scope.parameter("drafts", JSONB), documents.c.company, documents.c.branch
    )
    each = found.select(
        cast(draft_id, BigInteger),
        found.date,
        found.id,
        1,
        documents.c.line_count,
        true(),
        func.jsonb_build_object(),
        documents.c.number,
        func.jsonb_build_object(),
    ).where(only_filtering(draft_id.is_not(None)))
    return found.compile(insert(picks).from_select(list(picks.c), each), drafts=by_place)


def oldest(batch_id: int, limit: int) -> Statement[PickRow]:
    return sql(
        """select date, document_id, part, line_count, whole, lines, document_number, items from picks
        where batch_id = $batch order by date, document_id, part limit $limit""",
        batch=batch_id,
        limit=limit,
    ).returning(PickRow)


def remove_through(batch_id: int, last: PickRow) -> Statement[Any]:
    return sql(
        """delete from picks
        where batch_id = $batch and (date, document_id, part) <= ($date, $document, $part)""",
        batch=batch_id,
        date=last.date,
        document=last.document_id,
        part=last.part,
    )


def remove_all(batch_id: int) -> Statement[Any]:
    return sql("delete from picks where batch_id = $batch", batch=batch_id)
