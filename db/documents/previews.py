"""What has changed since a preview, which stores nothing.

A preview's token holds PostgreSQL's snapshot: the transactions that had committed when it began. Documents
and pools note the transaction that last changed them. A time would not do, since an import that began
before the preview may commit after it.
"""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Text, and_, any_, func, literal_column, or_, select
from sqlalchemy.dialects.postgresql import ARRAY

from db import tables
from db.core import scope
from db.core.plans import looked_up, unindexed
from db.core.statement import Compiled, Statement, sql
from db.documents import pools
from db.documents.documents import own_account

_snapshot = scope.parameter("previewed", Text).op("::")(literal_column("pg_snapshot"))


def snapshot() -> Statement[tuple[str, dt.datetime]]:
    """With the server's start, since a snapshot means nothing to another server or to a restored one."""
    return sql("select pg_current_snapshot()::text, pg_postmaster_start_time()")


def older(one: str, other: str | None) -> str:
    return min(one, other or one, key=lambda text: int(text.split(":")[1]))


def is_unseen(transaction: ColumnElement[Any]) -> ColumnElement[bool]:
    """Never without a snapshot. A transaction from the future is another server's, kept in a backup."""
    has_happened = transaction < func.pg_snapshot_xmax(func.pg_current_snapshot())
    return func.coalesce(and_(has_happened, ~func.pg_visible_in_snapshot(transaction, _snapshot)), False)


def _changed_records() -> Compiled:
    line, joined = tables.document_lines.c, tables.batch_lines.c
    in_own_batch = select(joined.line_id).where(
        looked_up(joined.line_id, line.id),
        unindexed(joined.batch_id) == any_(scope.parameter("batch_ids", ARRAY(BigInteger))),
    )
    is_moved = is_unseen(tables.pools.c.changed_in) & in_own_batch.limit(1).scalar_subquery().is_(None)
    account = select(tables.accounts.c.edited_in).where(own_account).scalar_subquery()
    named = line.id == any_(scope.parameter("line_ids", ARRAY(BigInteger)))
    moved = select(line.document_id).select_from(pools.with_pool(tables.document_lines)).where(is_moved)
    owners = func.array(select(line.document_id).where(named).scalar_subquery())
    edited = select(tables.documents.c.id).where(
        tables.documents.c.id == any_(func.array_cat(scope.ids, owners)),
        or_(is_unseen(tables.documents.c.edited_in), is_unseen(account)),
    )
    return Compiled(edited.union(moved.where(line.document_id == any_(scope.ids)), moved.where(named)))


_CHANGED_RECORDS = _changed_records()


def changed_records(
    previewed: str, field: str, document_ids: Sequence[int], line_ids: Sequence[int], batch_ids: Sequence[int]
) -> Statement[int]:
    """Those that were edited, or their account, or whose picked lines have moved outside these batches."""
    return _CHANGED_RECORDS(
        previewed=previewed, field=field, ids=document_ids, line_ids=line_ids, batch_ids=batch_ids
    ).returning(int)
