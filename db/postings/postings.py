"""Postings, and the systems that they name. A document's lock guards its postings."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from db.core.rows import names
from db.core.statement import Rows, Statement, sql
from db.model.postings import Posting


def of_documents(document_ids: Sequence[int]) -> Statement[Posting]:
    return sql(
        f"select {names(Posting)} from postings where document_id = any($ids) order by document_id, system",
        ids=document_ids,
    ).returning(Posting)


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
    companies: list[str]  # those with a posting there
    position: int


def systems(tenant_id: int) -> Statement[System]:
    return sql(
        f"select {names(System)} from posting_systems where tenant_id = $tenant order by name",
        tenant=tenant_id,
    ).returning(System)


def name_system(tenant_id: int, name: str, companies: Collection[str]) -> Statement[Any]:
    return sql(
        """insert into posting_systems as s (tenant_id, name, companies) values ($tenant, $name, $companies)
        on conflict (tenant_id, name) do update
            set companies = array(select distinct unnest(s.companies || excluded.companies))""",
        tenant=tenant_id,
        name=name,
        companies=list(companies),
    )
