"""Requests to print. The PDF is made when its URL is fetched."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import any_, func, select

from db.core import scope
from db.core.statement import Compiled, Statement, rows_from, sql
from db.core.whole_rows import insert
from db.model.access import Reach
from db.model.kinds import BOUGHT
from db.tables import documents, prints


@dataclass(frozen=True, slots=True)
class PrintRow:
    token: str
    tenant_id: int
    conversion_key: str
    document_ids: list[int]
    name: str
    typeset: int = 0


def add(row: PrintRow) -> Statement[Any]:
    return insert(prints, row)


def by_token(tenant_id: int, token: str) -> Statement[PrintRow]:
    return rows_from(
        PrintRow, "prints where token = $token and tenant_id = $tenant", token=token, tenant=tenant_id
    )


_COUNT_VISIBLE = Compiled(select(func.count()).where(documents.c.id == any_(scope.ids), scope.sees_document))


def count_visible(reach: Reach, ids: Sequence[int]) -> Statement[int]:
    return _COUNT_VISIBLE(**reach.values, ids=ids).returning(int)


def others_in_batch(batch_id: int, ids: Sequence[int]) -> Statement[tuple[str, str]]:
    """The number and status of each document that the batch made besides these."""
    return sql(
        """select number, status from (select id, number, status from documents where batch_id = $batch
            except select id, number, status from documents where id = any($ids)) others order by id""",
        batch=batch_id,
        ids=ids,
    )


def note_progress(token: str, typeset: int) -> Statement[Any]:
    return sql("update prints set typeset = $typeset where token = $token", token=token, typeset=typeset)


def prune(tenant_id: int, age: dt.timedelta) -> Statement[Any]:
    return sql(
        "delete from prints where tenant_id = $tenant and created_at < now() - $age::interval",
        tenant=tenant_id,
        age=age,
    )


# Of a row of `documents`: its account's, or else its company's.
PRESENT_LANGUAGE = """coalesce(
    (select language from accounts a where (a.code, a.tenant_id, a.company)
        = (documents.account, documents.tenant_id, documents.company) and documents.kind <> all($bought)),
    (select language from companies c
        where (c.tenant_id, c.code) = (documents.tenant_id, documents.company)))"""


def languages(tenant_id: int, ids: Sequence[int]) -> Statement[tuple[int, str | None]]:
    """A document that has its own copy of the seller has its own language too, so it is left out."""
    return sql(
        f"""select id, {PRESENT_LANGUAGE} from documents
        where id = any($ids) and tenant_id + 0 = $tenant and seller is null""",
        ids=ids,
        tenant=tenant_id,
        bought=BOUGHT,
    )
