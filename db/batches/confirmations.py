"""Confirmations. Their source's lock guards them.

Whether a reference is in use is read off its batch lines and its targets. So nothing that fails, cancels,
deletes or voids has to free it.
"""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from db.core.rows import assignments, names
from db.core.statement import Rows, Statement, rows_from, sql
from db.model.codes import Task
from db.model.confirmations import ConfirmationRow

# These read a confirmation as `c`.
_STANDING_TARGET = """(select number from documents
    where id = any(c.target_ids) and (status <> 'VOID') is true order by id limit 1)"""
_IS_WAITING = """(select true from jsonb_object_keys(c.quantities) line(id), lateral (
        select from batch_lines bl where bl.status = 'PENDING' and (bl.line_id, bl.batch_id)
            between (line.id::bigint, c.batch_id) and (line.id::bigint, c.batch_id) offset 0) bl
    limit 1) is not null"""
IS_IN_USE = f"(c.batch_id is null or {_STANDING_TARGET} is not null or {_IS_WAITING})"


class Named(NamedTuple):
    number: str
    company: str | None


def source_ids(tenant_id: int, kind: str, named: Sequence[Named]) -> Statement[int]:
    """Ignores scope."""
    return sql(
        """select d.id from $named given, lateral (
            select id from documents where number = given.number
                and (tenant_id, kind) is not distinct from ($tenant::int, $kind::text)
                and coalesce(company = given.company, true) offset 0) d""",
        named=Rows(Named, named),
        tenant=tenant_id,
        kind=kind,
    ).returning(int)


class Dated(NamedTuple):
    source_id: int
    number: str
    date: dt.date


def latest_orders(note_ids: Sequence[int]) -> Statement[Dated]:
    """Of the documents that each delivery note was made from."""
    return sql(
        """select distinct on (l.document_id) l.document_id, o.number, o.date from document_lines l
        join document_lines s on s.id = any(array[l.source_line_id])
        join documents o on o.id = any(array[s.document_id])
        where l.document_id = any($ids) order by l.document_id, o.date desc, o.id""",
        ids=note_ids,
    ).returning(Dated)


class Key(NamedTuple):
    source_id: int
    folded_reference: str


@dataclass(slots=True)
class InUse:
    source_id: int
    folded_reference: str
    quantities: dict[str, str]
    rest: dict[str, str]
    target_number: str | None = None
    batch_number: str | None = None
    batch_task: Task | None = None


def in_use(conversion_key: str, keys: Sequence[Key]) -> Statement[InUse]:
    return sql(
        f"""select c.source_id, c.folded_reference, c.quantities, c.rest, {_STANDING_TARGET},
            b.number, b.task
        from $keys given cross join lateral (
            select * from confirmations where (source_id, conversion_key, folded_reference)
                = (given.source_id, $conversion, given.folded_reference) offset 0) c
        left join batches b on b.id = any(array[c.batch_id]) where {IS_IN_USE}""",
        keys=Rows(Key, keys),
        conversion=conversion_key,
    ).returning(InUse)


def put(conversion_key: str, field: str, rows: Sequence[ConfirmationRow]) -> Statement[Any]:
    """Their references must not be in use. One that an earlier batch had is taken from it."""
    return sql(
        f"""insert into confirmations (conversion_key, field, {names(ConfirmationRow)})
        select $conversion, $field, * from $rows given
        on conflict (source_id, conversion_key, folded_reference) do update
            set {assignments(ConfirmationRow, "excluded")}, field = excluded.field, target_ids = default""",
        conversion=conversion_key,
        field=field,
        rows=Rows(ConfirmationRow, rows),
    )


def of_batch(batch_id: int, ids: Sequence[int]) -> Statement[ConfirmationRow]:
    """At most one for each of these sources."""
    return rows_from(
        ConfirmationRow,
        "confirmations where source_id = any($ids) and batch_id = $batch",
        ids=ids,
        batch=batch_id,
    )


class _Made(NamedTuple):
    source_id: int
    target_id: int


def note_targets(batch_id: int, made: Sequence[tuple[int, int]]) -> Statement[Any]:
    """Each pair is a source and a target of it."""
    return sql(
        """update confirmations c set target_ids = given.ids
        from (select source_id, array_agg(target_id order by target_id) as ids from $made m group by 1) given
        where c.source_id = any(array[given.source_id]) and c.batch_id = $batch""",
        made=Rows(_Made, made),
        batch=batch_id,
    )


def note_rejected(field: str, ids: Sequence[int]) -> Statement[Any]:
    return sql(
        """insert into rejected_confirmations (source_id, field)
        select unnest($ids::bigint[]), $field::text on conflict do nothing""",
        ids=ids,
        field=field,
    )


def forget_rejected(field: str, ids: Sequence[int]) -> Statement[int]:
    """Returns those that had been noted."""
    return sql(
        """delete from rejected_confirmations where source_id = any($ids) and field = $field
        returning source_id""",
        ids=ids,
        field=field,
    ).returning(int)
