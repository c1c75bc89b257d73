"""The versions of documents that are known and not stored."""

from collections.abc import Sequence
from typing import Any

from db.core.statement import Rows, Statement, sql
from db.documents.documents import Key
from db.model.documents import UnsavedVersion


def by_keys(tenant_id: int, keys: Sequence[Key]) -> Statement[UnsavedVersion]:
    return sql(
        """select k.*, v.date, v.source_updated_at, v.is_cancelled, v.branch, v.buyer_marks
        from $keys k join unsaved_versions v on v.number = any(array[k.number])
            and (v.tenant_id, v.kind, v.company) = ($tenant, k.kind, k.company)""",
        keys=Rows(Key, keys),
        tenant=tenant_id,
    ).returning(UnsavedVersion)


def remember(tenant_id: int, versions: Sequence[UnsavedVersion]) -> Statement[Any]:
    """Keeps the newest of each document, and of two that are equally new the cancelled one."""
    return sql(
        """insert into unsaved_versions as known
            (number, tenant_id, kind, company, date, source_updated_at, is_cancelled, branch, buyer_marks)
        select distinct on (number, kind, company, date, branch) number, $tenant::int, kind, company, date,
            coalesce(source_updated_at, now()), is_cancelled, branch, buyer_marks
        from $versions v order by number, kind, company, date, branch, 6 desc, 7 desc
        on conflict (number, tenant_id, kind, company, date, branch) do update
            set source_updated_at = excluded.source_updated_at, is_cancelled = excluded.is_cancelled,
                buyer_marks = excluded.buyer_marks
            where (excluded.source_updated_at, excluded.is_cancelled)
                > (known.source_updated_at, known.is_cancelled)""",
        versions=Rows(UnsavedVersion, versions),
        tenant=tenant_id,
    )
