"""The index of documents that have something available. Whatever changes availability refreshes it."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, Text, and_, any_, delete, literal_column, select
from sqlalchemy.dialects.postgresql import insert

from db import pools, scope
from db.batch_row import BatchRow
from db.statement import Compiled, Statement, sql, together
from db.tables import conversions, document_lines, documents, open_documents

_kind = scope.parameter("kind", Text)


def _has_available(document_id: ColumnElement[Any], field: ColumnElement[Any]) -> ColumnElement[bool]:
    lines: Select[Any] = select(literal_column("true")).select_from(pools.with_pool(document_lines, field))
    found = lines.where(document_lines.c.document_id == document_id, pools.available > literal_column("0"))
    # A scalar subquery, unlike EXISTS, is never turned into a join that reads every line.
    return found.limit(literal_column("1")).correlate_except(document_lines).scalar_subquery().is_not(None)


def _expected() -> Select[Any]:
    """What the table should hold."""
    field = conversions.c.pending_quantity_field
    consumed = and_(
        conversions.c.tenant_id == documents.c.tenant_id, conversions.c.source_kind == documents.c.kind
    )
    fields = (
        select(field).where(consumed, field.is_not(None)).distinct().correlate(documents).lateral("fields")
    )
    return (
        select(
            documents.c.id,
            fields.c[0],
            documents.c.tenant_id,
            documents.c.kind,
            documents.c.company,
            documents.c.branch,
            documents.c.date,
        )
        .select_from(documents.join(fields, literal_column("true")))
        .where(_has_available(documents.c.id, fields.c[0]))
    )


def _opening(*chosen: ColumnElement[bool]) -> Compiled:
    adding = insert(open_documents).from_select(list(open_documents.c), _expected().where(*chosen))
    return Compiled(
        adding.on_conflict_do_update(
            index_elements=list(open_documents.primary_key),
            set_={"branch": adding.excluded.branch, "date": adding.excluded.date},
            where=(open_documents.c.branch != adding.excluded.branch)
            | (open_documents.c.date != adding.excluded.date),
        )
    )


_OPEN = _opening(documents.c.id == any_(scope.ids))
_OPEN_KIND = _opening(documents.c.tenant_id == scope.tenant_id, documents.c.kind == _kind)
_CLOSE = Compiled(
    delete(open_documents).where(
        open_documents.c.document_id == any_(scope.ids),
        ~_has_available(open_documents.c.document_id, open_documents.c.field),
    )
)


def close_exhausted(document_ids: Sequence[int]) -> Statement[Any]:
    """Enough after a change that can only have made less available."""
    return _CLOSE(ids=document_ids)


def open_available(document_ids: Sequence[int]) -> Statement[Any]:
    """Enough after a change that can only have made more available."""
    return _OPEN(ids=document_ids)


def refresh(document_ids: Sequence[int]) -> Statement[Any]:
    return together(open_available(document_ids), close_exhausted(document_ids))


def open_made(batch: BatchRow, document_ids: Sequence[int]) -> Statement[Any]:
    """For documents that the same statement inserts, of which everything is available."""
    return sql(
        """insert into open_documents (document_id, field, tenant_id, kind, company, branch, date)
        select unnest($ids::bigint[]), field, $tenant::int, $kind::text, $company, $branch, $date::date
        from (select distinct pending_quantity_field as field from conversions
            where tenant_id = $tenant::int and source_kind = $kind::text) consumed
        where field is not null""",
        ids=document_ids,
        tenant=batch.tenant_id,
        kind=batch.target_kind,
        company=batch.company,
        branch=batch.branch,
        date=batch.document_date,
    )


def follow_definitions(tenant_id: int, kind: str) -> Statement[Any]:
    """After a definition has begun to consume a field of `kind`, or has stopped consuming any."""
    unconsumed = sql(
        """delete from open_documents o where tenant_id = $tenant and not exists (select from conversions c
            where c.tenant_id = o.tenant_id and c.source_kind = o.kind
                and c.pending_quantity_field = o.field)""",
        tenant=tenant_id,
    )
    return together(_OPEN_KIND(tenant_id=tenant_id, kind=kind), unconsumed)
