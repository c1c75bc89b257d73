"""The index of documents with something left to convert. Whatever changes that refreshes it.

Invoices and credit notes are left out. Few are ever converted, so listing them would only slow their making.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    Boolean,
    ColumnElement,
    Select,
    Text,
    and_,
    any_,
    delete,
    func,
    literal_column,
    or_,
    select,
)
from sqlalchemy.dialects.postgresql import insert

from db.core import scope
from db.core.plans import only_filtering
from db.core.statement import Compiled, Statement, sql, together
from db.documents import pools
from db.model.batches import BatchRow
from db.model.codes import DocumentStatus
from db.model.kinds import BOOKED, DELIVERY_NOTE
from db.tables import (
    confirmations,
    conversions,
    document_lines,
    documents,
    open_documents,
    rejected_confirmations,
)

_kind = scope.parameter("kind", Text)
_given = func.unnest(scope.ids).table_valued("id").render_derived("given").c.id


def has_available(document_id: ColumnElement[Any], field: ColumnElement[Any]) -> ColumnElement[bool]:
    lines: Select[Any] = select(literal_column("true")).select_from(pools.with_pool(document_lines, field))
    found = lines.where(document_lines.c.document_id == document_id, pools.available > literal_column("0"))
    # A scalar subquery, unlike EXISTS, is never turned into a join that reads every line.
    return found.limit(literal_column("1")).correlate_except(document_lines).scalar_subquery().is_not(None)


def _could_take(status: ColumnElement[Any]) -> ColumnElement[bool]:
    """Whether a definition's criteria leave room for the status. Only those that end a document count."""
    rules_out: ColumnElement[Any] = literal_column(
        """'$[*] ? (@.field == "status" && (@.operator == "IN" && !(@.values[*] == $status)
            || @.operator == "NOT_IN" && @.values[*] == $status))'"""
    )
    named = func.jsonb_build_object(literal_column("'status'"), status)
    is_ended = or_(status == DocumentStatus.CLOSED, status == DocumentStatus.CANCELLED)
    is_ruled_out = is_ended & func.jsonb_path_exists(conversions.c.criteria, rules_out, named, type_=Boolean)
    return (status != DocumentStatus.VOID) & ~is_ruled_out


def _is_unsigned(field: ColumnElement[Any]) -> ColumnElement[bool]:
    """What a customer has signed for stands, even if converting it failed or its target was voided."""
    own = confirmations.c
    left_a_rest = only_filtering(own.field == field, own.rest != literal_column("'{}'"))
    found: Select[Any] = select(literal_column("true")).where(own.source_id == documents.c.id, left_a_rest)
    first = found.limit(literal_column("1")).correlate_except(confirmations).scalar_subquery()
    marked = rejected_confirmations.c
    rejected = select(marked.source_id).where(marked.source_id == documents.c.id, marked.field == field)
    was_rejected = rejected.correlate_except(rejected_confirmations).scalar_subquery().is_not(None)
    return and_(documents.c.kind == DELIVERY_NOTE, first.is_not(None) | was_rejected)


def _expected() -> Select[*tuple[Any, ...]]:
    """What the table should hold."""
    field, own = conversions.c.pending_quantity_field, documents.c
    consumed = and_(conversions.c.tenant_id == own.tenant_id, conversions.c.source_kind == own.kind)
    fields = select(field).where(consumed, field.is_not(None), _could_take(own.status))
    each = fields.distinct().correlate(documents).lateral("fields")
    return (
        select(
            own.id,
            each.c[0],
            own.tenant_id,
            own.kind,
            own.company,
            own.branch,
            own.date,
            _is_unsigned(each.c[0]),
        )
        .select_from(documents.join(each, literal_column("true")))
        .where(*(own.kind != kind for kind in BOOKED), has_available(own.id, each.c[0]))
    )


def _closing(chosen: ColumnElement[bool]) -> Compiled:
    expected, listed = _expected(), open_documents.c
    own = expected.where(documents.c.id == listed.document_id, expected.selected_columns[1] == listed.field)
    found = own.with_only_columns(documents.c.id).correlate(open_documents).scalar_subquery()
    return Compiled(delete(open_documents).where(chosen, found.is_(None)))


def _opening(*chosen: ColumnElement[bool]) -> Compiled:
    adding = insert(open_documents).from_select(list(open_documents.c), _expected().where(*chosen))
    changing = {name: adding.excluded[name] for name in ("branch", "date", "is_unsigned")}
    return Compiled(
        adding.on_conflict_do_update(
            index_elements=list(open_documents.primary_key),
            set_=changing,
            where=or_(*(open_documents.c[name] != value for name, value in changing.items())),
        )
    )


_OPEN = _opening(documents.c.id == any_(scope.ids))
_OPEN_KIND = _opening(documents.c.tenant_id == scope.tenant_id, documents.c.kind == _kind)
_CLOSE = _closing(open_documents.c.document_id == any_(scope.ids))
_CLOSE_TENANT = _closing(open_documents.c.tenant_id == scope.tenant_id)
_CLOSE_EXHAUSTED = Compiled(
    delete(open_documents).where(
        open_documents.c.document_id == any_(scope.ids),
        ~has_available(open_documents.c.document_id, open_documents.c.field),
    )
)
_ANY_EXHAUSTED = Compiled(
    select(func.coalesce(func.bool_or(~has_available(_given, pools.field)), False)).select_from(_given.table)
)


def is_any_exhausted(field: str, document_ids: Sequence[int]) -> Statement[bool]:
    return _ANY_EXHAUSTED(field=field, ids=document_ids).returning(bool)


def close(field: str, document_ids: Sequence[int]) -> Statement[Any]:
    """After all that they had available has been reserved."""
    return sql(
        "delete from open_documents where document_id = any($ids) and field is not distinct from $field",
        ids=document_ids,
        field=field,
    )


def close_exhausted(document_ids: Sequence[int]) -> Statement[Any]:
    """Enough after a change that can only have made less available."""
    return _CLOSE_EXHAUSTED(ids=document_ids)


def open_available(document_ids: Sequence[int]) -> Statement[Any]:
    """Enough after a change that can only have made more available."""
    return _OPEN(ids=document_ids)


def refresh(document_ids: Sequence[int]) -> Statement[Any]:
    return together(open_available(document_ids), _CLOSE(ids=document_ids))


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
    """After a definition has changed what it consumes, or its criteria."""
    return together(_OPEN_KIND(tenant_id=tenant_id, kind=kind), _CLOSE_TENANT(tenant_id=tenant_id))
