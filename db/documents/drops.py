"""Drops, and what they have sent back. Their document's lock guards them."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from db.core.rows import assignments, names
from db.core.statement import Rows, Statement, rows_from, sql
from db.model.drops import NO_POOL, DropRow, SentBack


def of_documents(document_ids: Sequence[int]) -> Statement[DropRow]:
    return rows_from(DropRow, "drops where document_id = any($ids)", ids=document_ids)


def of_targets(target_ids: Sequence[int]) -> Statement[DropRow]:
    return rows_from(DropRow, "drops where target_id = any($ids)", ids=target_ids)


def add(rows: Sequence[DropRow]) -> Statement[Any]:
    """Those with the same `id` get a new one. It is drawn like a line's, to tell what was made later."""
    own = names(DropRow).removesuffix(", id")
    return sql(
        f"""with drawn as materialized (select id as turn, nextval('document_lines_id_seq') as id
            from (select distinct id from $rows given order by 1) turns)
        insert into drops ({own}, id) select {own}, drawn.id
        from $rows given join drawn on turn = given.id""",
        rows=Rows(DropRow, rows),
    )


def reduce(changes: Sequence[DropRow]) -> list[Statement[Any]]:
    own = "d.line_id = any(array[c.line_id]) and d.id = c.id"
    return [
        sql(text, changes=Rows(DropRow, changes))
        for text in (
            f"delete from drops d using $changes c where {own} and d.quantity + c.quantity = 0",
            f"""update drops d set quantity = d.quantity + c.quantity
            from $changes c where {own} and d.quantity + c.quantity > 0""",
        )
    ]


def follow_pools(document_ids: Sequence[int]) -> Statement[Any]:
    """After an edit has lowered what is dropped, or removed its line. The newest drops give way."""
    return sql(
        """with kept as (
            select d.line_id, d.id, d.quantity as was, least(d.quantity, coalesce(p.dropped, 0) + d.quantity
                - sum(d.quantity) over (partition by d.line_id, d.field order by d.id)) as quantity
            from drops d left join pools p
                on p.line_id = any(array[d.line_id]) and p.field is not distinct from d.field
            where d.document_id = any($ids)),
        gone as (delete from drops d using kept k
            where d.line_id = any(array[k.line_id]) and d.id = k.id and k.quantity <= 0)
        update drops d set quantity = k.quantity from kept k
        where d.line_id = any(array[k.line_id]) and d.id = k.id and k.quantity > 0 and k.quantity < k.was""",
        ids=document_ids,
    )


def move_into_pool(tenant_id: int, kind: str, field: str) -> Statement[Any]:
    """What was dropped while no conversion took the kind stays dropped for the first that does."""
    return sql(
        """with moved as (update drops set field = $field where field = $none and (
                select (tenant_id, kind) = ($tenant::int, $kind::text) from documents where id = document_id)
            returning line_id, document_id),
        sent as (update sent_back set field = $field
            where document_id = any(array(select document_id from moved)))
        update pools set field = $field
        where line_id = any(array(select line_id from moved)) and field is not distinct from $none""",
        tenant=tenant_id,
        kind=kind,
        field=field,
        none=NO_POOL,
    )


def giving_fields(document_ids: Sequence[int]) -> Statement[tuple[int, str]]:
    """The pool in which each of the documents has undone stock or sent something back, if it has."""
    return sql(
        """select document_id, field from drops where document_id = any($ids) and stock_sign <> 0
        union select document_id, field from sent_back where document_id = any($ids)""",
        ids=document_ids,
    )


def sent_by(document_ids: Sequence[int]) -> Statement[SentBack]:
    return rows_from(SentBack, "sent_back where document_id = any($ids)", ids=document_ids)


def put_sent(parts: Sequence[SentBack]) -> Statement[Any]:
    return sql(
        f"""insert into sent_back ({names(SentBack)}) select * from $parts given
        on conflict (document_id) do update set {assignments(SentBack, "excluded")}""",
        parts=Rows(SentBack, parts),
    )


def delete_sent(document_ids: Sequence[int]) -> Statement[Any]:
    return sql("delete from sent_back where document_id = any($ids)", ids=document_ids)


def wholly_dropped(source_ids: Sequence[int]) -> Statement[int]:
    """Those of the documents whose standing targets have dropped all that they took of them."""
    return sql(
        """select s.document_id from document_lines s
        join document_lines t on t.source_line_id = any(array[s.id])
        join documents m on m.id = any(array[t.document_id])
        where s.document_id = any($ids) and (m.status <> 'VOID') is true
        group by 1 having bool_and(
            exists(select from pools p where p.line_id = t.id and p.dropped = t.quantity))""",
        ids=source_ids,
    ).returning(int)


class Origin(NamedTuple):
    """A line of a made document's source, as it is now in the pool that the document was made from."""

    document_id: int  # the made one
    source_id: int
    source_number: str
    line_id: int
    free: Decimal  # pending and not held
    last_made: int  # the id of its newest standing target line


def origins(document_ids: Sequence[int]) -> Statement[Origin]:
    """Every line of every source of these documents."""
    return sql(
        """select d.id, o.id, o.number, s.id, s.quantity - coalesce((
                select converted + elsewhere + dropped + held from pools p
                where p.line_id = s.id and p.field is not distinct from d.source_field), 0),
            (select coalesce(max(t.id + 0), 0) from document_lines t
                join documents m on m.id = any(array[t.document_id]) where t.source_line_id = s.id
                and (m.status <> 'VOID' and m.source_field = d.source_field) is true)
        from documents d, lateral (select distinct document_id + 0 as id from document_lines
            where id = any(array(select source_line_id from document_lines where document_id = d.id))) own
        join documents o on o.id = any(array[own.id])
        join document_lines s on s.document_id = any(array[o.id])
        where d.id = any($ids)""",
        ids=document_ids,
    ).returning(Origin)
