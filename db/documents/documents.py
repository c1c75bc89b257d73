"""Documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, Text, and_, any_, cast, func, literal_column, select

from db.core import scope
from db.core.plans import looked_up, unindexed
from db.core.rows import assignments, columns
from db.core.statement import PROVISOS_HOLD, Compiled, Rows, Statement, rows_from, sql
from db.model.access import Reach
from db.model.corrections import Corrections
from db.model.documents import Deletion, Document, Seller
from db.model.fields import declared
from db.tables import accounts, companies, documents


class Key(NamedTuple):
    kind: str
    company: str
    number: str


# With the plain tenant, the planner might read all documents in its order, ready for a merge join.
own_account = and_(
    looked_up(accounts.c.code, documents.c.account),
    accounts.c.tenant_id == unindexed(documents.c.tenant_id),
    accounts.c.company == documents.c.company,
)


def company_as(shape: type[Seller]) -> ColumnElement[str]:
    """A document's company as JSON."""
    fields = ", ".join(field.name for field in declared(shape) if field.name in companies.c)
    return literal_column(
        f"""(select row_to_json(own)::text from (select {fields} from companies
            where tenant_id = documents.tenant_id and code = documents.company) own)"""
    )


# A made document keeps its own copy of the seller. A saved one shows the company as it is now.
row_columns = columns(
    Document,
    documents,
    seller=func.coalesce(cast(documents.c.seller, Text), company_as(Seller)),
    account=func.coalesce(documents.c.stated_account, documents.c.account),
)


def visible() -> Select[Any]:
    return select(*row_columns).where(scope.sees_document)


_BY_IDS = Compiled(visible().where(documents.c.id == any_(scope.ids)))
_NEWEST_ID = Compiled(select(func.coalesce(func.max(documents.c.id), 0)))


def by_ids(reach: Reach, ids: Sequence[int]) -> Statement[Document]:
    return _BY_IDS(**reach.values, ids=ids).returning(Document)


def newest_id() -> Statement[int]:
    return _NEWEST_ID().returning(int)


def any_of_kind(ids: Sequence[int], kind: str) -> Statement[bool]:
    return sql(
        "select count(*) > 0 from documents where id = any($ids) and kind is not distinct from $kind",
        ids=ids,
        kind=kind,
    ).returning(bool)


def lock(tenant_id: int, ids: Sequence[int]) -> Statement[int]:
    return sql(
        "select id from documents where id = any($ids) and tenant_id + 0 = $tenant order by id for update",
        ids=ids,
        tenant=tenant_id,
    ).returning(int)


def lock_by_keys(tenant_id: int, keys: Sequence[Key]) -> Statement[Document]:
    """Ignores scope, since a number is taken whoever can see it."""
    return rows_from(
        Document,
        """documents where id = any(array(
            select (select id from documents d where (d.number, d.company) = (k.number, k.company)
                and (d.tenant_id, d.kind) is not distinct from ($tenant::int, k.kind))
            from $keys k))
        order by id for update""",
        tenant=tenant_id,
        keys=Rows(Key, keys),
    )


def new_ids_sql(count: str) -> str:
    return f"array(select nextval('documents_id_seq') from generate_series(1, {count}))"


def new_ids(count: int) -> Statement[list[int]]:
    return sql(f"select {new_ids_sql('$count')}", count=count).returning(list[int])


_WRITTEN = ", ".join(field.name for field in declared(Document) if field.name != "created_at")


def insert(tenant_id: int, new: Sequence[Document]) -> Statement[Any]:
    return sql(
        f"""insert into documents (tenant_id, {_WRITTEN})
        select $tenant, {_WRITTEN} from $new d where {PROVISOS_HOLD}""",
        tenant=tenant_id,
        new=Rows(Document, new),
    )


def replace(
    changed: Sequence[Document], edited_ids: Sequence[int], repriced_ids: Sequence[int]
) -> Statement[Any]:
    return sql(
        f"""update documents d set {assignments(Document, "given")},
            stated_account = case when d.account = given.account then stated_account end,
            edited_in = case when d.id = any($edited) then pg_current_xact_id() else edited_in end,
            repriced_in = case when d.id = any($repriced) then pg_current_xact_id() else repriced_in end
        from $changed given where d.id = any(array[given.id])""",
        edited=edited_ids,
        repriced=repriced_ids,
        changed=Rows(Document, changed),
    )


def count_lines(ids: Sequence[int]) -> Statement[Any]:
    return sql(
        """update documents d set line_count = (select count(*) from document_lines where document_id = d.id)
        where id = any($ids)""",
        ids=ids,
    )


class Corrected(NamedTuple):
    id: int
    corrections: Corrections | None


def correct(orders: Sequence[Corrected]) -> Statement[Any]:
    return sql(
        """update documents d set corrections = given.corrections
        from $orders given where d.id = any(array[given.id])""",
        orders=Rows(Corrected, orders),
    )


def set_restocked(credit_ids: Sequence[int], restocked_ids: Sequence[int]) -> Statement[Any]:
    """The others among the credit notes then count as having moved no stock."""
    return sql(
        "update documents set stock_sign = (id = any($restocked))::int where id = any($ids)",
        restocked=restocked_ids,
        ids=credit_ids,
    )


def rebill(credit_ids: Sequence[int]) -> Statement[Any]:
    return sql("update documents set rebills = true where id = any($ids)", ids=credit_ids)


def void(ids: Sequence[int]) -> Statement[Any]:
    return sql("update documents set status = 'VOID' where id = any($ids)", ids=ids)


def cancel(ids: Sequence[int]) -> Statement[Any]:
    return sql(
        """update documents set saved_status = status, status = 'CANCELLED', edited_in = default
        where id = any($ids)""",
        ids=ids,
    )


def reopen(reopened: Sequence[Document]) -> Statement[Any]:
    return sql(
        """update documents d set status = given.status, saved_status = null, edited_in = default
        from unnest($ids::bigint[], $statuses::text[]) given(id, status) where d.id = any(array[given.id])""",
        ids=[each.id for each in reopened],
        statuses=[each.status for each in reopened],
    )


def set_held(ids: Sequence[int], *, is_held: bool) -> Statement[Any]:
    """Moves between CONFIRMED and ON_HOLD only, so that a release never confirms a draft."""
    return sql(
        """update documents set is_on_manual_hold = $held, edited_in = default, status = case
            when status not in ('CONFIRMED', 'ON_HOLD') then status
            when $held then 'ON_HOLD' else 'CONFIRMED' end,
            hold_reason = case when $held or saved_status is not null then hold_reason end
        where id = any($ids)""",
        held=is_held,
        ids=ids,
    )


def delete(document_id: int) -> Statement[Any]:
    return sql("delete from documents where id = $id", id=document_id)


def remember_deletion(document_id: int, content: bytes, buyer_marks: str) -> Statement[Any]:
    return sql(
        """insert into deleted_documents
        select number, tenant_id, kind, company, coalesce(source_updated_at, now()), $content, branch, date,
            $marks, status = 'CANCELLED'
        from documents where id = $id on conflict (number, tenant_id, kind, company)
        do update set source_updated_at = excluded.source_updated_at, content = excluded.content,
            branch = excluded.branch, date = excluded.date, buyer_marks = excluded.buyer_marks,
            was_cancelled = excluded.was_cancelled""",
        content=content,
        marks=buyer_marks,
        id=document_id,
    )


def deletions(tenant_id: int, keys: Sequence[Key]) -> Statement[Deletion]:
    return sql(
        """select k.*, d.source_updated_at, d.content, d.branch, d.date, d.buyer_marks, d.was_cancelled
        from $keys k join deleted_documents d on d.number = any(array[k.number])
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
