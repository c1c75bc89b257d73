"""Documents."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, and_, any_, case, func, select

from db import scope
from db.codes import DocumentStatus
from db.rows import Json, columns, names
from db.scope import Reach
from db.statement import Compiled, Rows, Statement, sql
from db.tables import companies, documents


@dataclass(slots=True)
class DocumentRow:
    id: int
    kind: str
    company: str
    branch: str
    number: str
    status: DocumentStatus
    date: dt.date
    currency: str
    account: str | None
    account_name: str | None
    account_address: str | None
    account_tax_id: str | None
    buyer_reference: str | None
    payment_days: int | None
    attributes: Json
    line_count: int
    net: Decimal
    tax: Decimal
    taxes: Json
    source_updated_at: dt.datetime | None
    created_at: dt.datetime
    created_by: int | None
    is_held_here: bool
    batch_id: int | None
    batch_number: str | None
    conversion_key: str | None
    source_field: str | None
    stock_sign: int | None
    seller_name: str | None
    seller_address: str | None
    seller_tax_id: str | None


class Header(NamedTuple):
    """What is written of a document, whoever makes it."""

    id: int
    kind: str
    company: str
    branch: str
    number: str
    status: str
    date: dt.date
    currency: str
    account: str | None
    account_name: str | None
    account_address: str | None
    account_tax_id: str | None
    buyer_reference: str | None
    payment_days: int | None
    attributes: Json
    line_count: int
    net: Decimal
    tax: Decimal
    taxes: Json
    source_updated_at: dt.datetime | None = None


class Key(NamedTuple):
    kind: str
    company: str
    number: str


_HEADER = ", ".join(Header._fields)


def _seller(detail: str) -> ColumnElement[Any]:
    """A made document keeps its own copy of the seller. A saved one shows the company as it is now."""
    own = and_(companies.c.tenant_id == documents.c.tenant_id, companies.c.code == documents.c.company)
    present = select(companies.c[detail]).where(own).correlate(documents).scalar_subquery()
    return case((documents.c.batch_id.is_(None), present), else_=documents.c[f"seller_{detail}"])


row_columns = columns(
    DocumentRow,
    documents,
    **{f"seller_{detail}": _seller(detail) for detail in ("name", "address", "tax_id")},
)


def visible() -> Select[Any]:
    return select(*row_columns).where(scope.sees_document)


_BY_IDS = Compiled(visible().where(documents.c.id == any_(scope.ids)))
_NEWEST_ID = Compiled(select(func.coalesce(func.max(documents.c.id), 0)))


def by_ids(reach: Reach, ids: Sequence[int]) -> Statement[DocumentRow]:
    return _BY_IDS(**reach.values, ids=ids).returning(DocumentRow)


def newest_id() -> Statement[int]:
    return _NEWEST_ID().returning(int)


def lock(tenant_id: int, ids: Sequence[int]) -> Statement[int]:
    return sql(
        "select id from documents where id = any($ids) and tenant_id + 0 = $tenant order by id for update",
        ids=ids,
        tenant=tenant_id,
    ).returning(int)


def lock_by_keys(tenant_id: int, keys: Sequence[Key]) -> Statement[DocumentRow]:
    """Ignores scope, since a number is taken whoever can see it."""
    return sql(
        f"""select {names(DocumentRow)} from documents where id = any(array(
            select (select id from documents d where (d.number, d.company) = (k.number, k.company)
                and (d.tenant_id, d.kind) is not distinct from ($tenant::int, k.kind))
            from $keys k))
        order by id for update""",
        tenant=tenant_id,
        keys=Rows(Key, keys),
    ).returning(DocumentRow)


def new_ids_sql(count: str) -> str:
    return f"array(select nextval('documents_id_seq') from generate_series(1, {count}))"


def new_ids(count: int) -> Statement[list[int]]:
    return sql(f"select {new_ids_sql('$count')}", count=count).returning(list[int])


def insert_saved(tenant_id: int, user_id: int, headers: Sequence[Header]) -> Statement[Any]:
    return sql(
        f"insert into documents (tenant_id, created_by, {_HEADER}) select $tenant, $user, * from $headers h",
        tenant=tenant_id,
        user=user_id,
        headers=Rows(Header, headers),
    )


def replace(
    headers: Sequence[Header], edited_ids: Sequence[int], repriced_ids: Sequence[int]
) -> Statement[Any]:
    changes = ", ".join(f"{name} = h.{name}" for name in Header._fields[1:])
    return sql(
        f"""update documents d set {changes},
            edited_in = case when d.id = any($edited) then pg_current_xact_id() else edited_in end,
            repriced_in = case when d.id = any($repriced) then pg_current_xact_id() else repriced_in end
        from $headers h where d.id = any(array[h.id])""",
        edited=edited_ids,
        repriced=repriced_ids,
        headers=Rows(Header, headers),
    )


class Origin(NamedTuple):
    """Where a run of made documents comes from."""

    tenant_id: int
    created_by: int
    batch_id: int
    batch_number: str
    conversion_key: str
    source_field: str
    stock_sign: int
    series_run: str
    first_serial: int


_MADE = ", ".join(
    "coalesce(h.payment_days, c.payment_days)" if name == "payment_days" else f"h.{name}"
    for name in Header._fields
)
_INSERT_MADE = f"""
    insert into documents ({_HEADER}, tenant_id, created_by, batch_id, batch_number, conversion_key,
        source_field, stock_sign, series_run, serial, seller_name, seller_address, seller_tax_id)
    select {_MADE}, $tenant_id::int, $created_by, $batch_id, $batch_number, $conversion_key,
        $source_field, $stock_sign, $series_run,
        $first_serial::bigint + row_number() over (order by h.id) - 1, c.name, c.address, c.tax_id
    from $headers h left join companies c on c.tenant_id = $tenant_id::int and c.code = h.company"""


def insert_made(origin: Origin, headers: Sequence[Header]) -> Statement[Any]:
    """The ids must rise with the serials."""
    return sql(_INSERT_MADE, **origin._asdict(), headers=Rows(Header, headers))


def void(ids: Sequence[int]) -> Statement[Any]:
    return sql("update documents set status = 'VOID' where id = any($ids)", ids=ids)


def set_held(ids: Sequence[int], *, is_held: bool) -> Statement[Any]:
    """Moves between CONFIRMED and ON_HOLD only, so that a release never confirms a draft."""
    return sql(
        """update documents set is_held_here = $held, edited_in = default, status = case
            when status not in ('CONFIRMED', 'ON_HOLD') then status
            when $held then 'ON_HOLD' else 'CONFIRMED' end
        where id = any($ids)""",
        held=is_held,
        ids=ids,
    )


def delete(document_id: int) -> Statement[Any]:
    return sql("delete from documents where id = $id", id=document_id)


def remember_deletion(document_id: int) -> Statement[Any]:
    return sql(
        """insert into deleted_documents
        select number, tenant_id, kind, company, coalesce(source_updated_at, now())
        from documents where id = $id on conflict (number, tenant_id, kind, company)
        do update set source_updated_at = excluded.source_updated_at""",
        id=document_id,
    )


@dataclass(slots=True)
class Deletion:
    kind: str
    company: str
    number: str
    source_updated_at: dt.datetime


def deletions(tenant_id: int, keys: Sequence[Key]) -> Statement[Deletion]:
    return sql(
        """select k.*, d.source_updated_at from $keys k join deleted_documents d
        on d.number = any(array[k.number])
            and (d.tenant_id, d.kind, d.company) = ($tenant, k.kind, k.company)""",
        keys=Rows(Key, keys),
        tenant=tenant_id,
    ).returning(Deletion)


@dataclass(slots=True)
class Sized:
    id: int
    line_count: int


def standing_in_batch(batch_id: int, after_id: int, limit: int) -> Statement[Sized]:
    """The next documents that the batch made and that are not void."""
    return sql(
        """select id, line_count from documents where batch_id = $batch and id > $after and status <> 'VOID'
        order by id limit $limit""",
        batch=batch_id,
        after=after_id,
        limit=limit,
    ).returning(Sized)


def highest_serial(tenant_id: int, company: str, kind: str, pattern: str) -> Statement[Decimal]:
    """The largest number that the first group of the regular expression finds in a document's number."""
    return sql(
        """select coalesce(max(substring(number from $pattern::text)::numeric), 0) from documents
        where tenant_id = $tenant and kind = $kind and company = $company""",
        pattern=pattern,
        tenant=tenant_id,
        kind=kind,
        company=company,
    ).returning(Decimal)
