"""Postings, and the systems that they name. A document's lock guards its postings."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import select

from db.core import scope
from db.core.statement import Compiled, Rows, Statement, rows_from, sql
from db.model.access import Reach
from db.model.postings import Posting
from db.tables import posting_places


def of_documents(document_ids: Sequence[int]) -> Statement[Posting]:
    return rows_from(
        Posting, "postings where document_id = any($ids) order by document_id, system", ids=document_ids
    )


def save(changed: Sequence[Posting]) -> Statement[Any]:
    return sql(
        """insert into postings (document_id, system, external_id, error, in_progress)
        select document_id, system, external_id, error, in_progress from $changed p
        on conflict (document_id, system) do update set external_id = excluded.external_id,
            error = excluded.error, in_progress = excluded.in_progress, recorded_at = now()""",
        changed=Rows(Posting, changed),
    )


@dataclass(slots=True)
class System:
    name: str
    position: int


def systems(tenant_id: int) -> Statement[System]:
    return rows_from(System, "posting_systems where tenant_id = $tenant order by name", tenant=tenant_id)


class SystemPlace(NamedTuple):
    """The system has a posting of this branch and kind."""

    system: str
    company: str
    branch: str
    kind: str


_VISIBLE_PLACES = Compiled(
    select(*(posting_places.c[name] for name in SystemPlace._fields)).where(
        posting_places.c.tenant_id == scope.tenant_id, scope.sees(posting_places)
    )
)


def visible_places(reach: Reach) -> Statement[SystemPlace]:
    return _VISIBLE_PLACES(**reach.values).returning(SystemPlace)


def add_places(tenant_id: int, places: Collection[SystemPlace]) -> list[Statement[Any]]:
    return [
        sql(
            """insert into posting_systems (tenant_id, name) select $tenant, unnest($names::text[])
            on conflict do nothing""",
            tenant=tenant_id,
            names=sorted({place.system for place in places}),
        ),
        sql(
            "insert into posting_places select $tenant, p.* from $places p on conflict do nothing",
            tenant=tenant_id,
            places=Rows(SystemPlace, sorted(places)),
        ),
    ]
