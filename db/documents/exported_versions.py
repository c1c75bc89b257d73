"""The last export of each shop order."""

from collections.abc import Sequence
from typing import Any

from db.core.rows import names
from db.core.statement import Rows, Statement, sql
from db.documents.documents import Key
from db.model.imports import ExportedVersion


def by_keys(tenant_id: int, keys: Sequence[Key]) -> Statement[ExportedVersion]:
    return sql(
        """select k.*, v.content, v.figures, v.total, v.refunded, v.doubt, v.details, v.paid_steps,
            v.shipments
        from $keys k join exported_versions v on v.number = any(array[k.number])
            and (v.tenant_id, v.kind, v.company) = ($tenant, k.kind, k.company)""",
        keys=Rows(Key, keys),
        tenant=tenant_id,
    ).returning(ExportedVersion)


def remember(tenant_id: int, versions: Sequence[ExportedVersion]) -> Statement[Any]:
    return sql(
        f"""insert into exported_versions (tenant_id, {names(ExportedVersion)})
        select $tenant::int, {names(ExportedVersion)} from $versions v
        on conflict (number, tenant_id, kind, company) do update
            set (content, figures, total, refunded, doubt)
            = (excluded.content, excluded.figures, excluded.total, excluded.refunded, excluded.doubt),
            details = coalesce(excluded.details, exported_versions.details),
            paid_steps = coalesce(excluded.paid_steps, exported_versions.paid_steps),
            shipments = coalesce(excluded.shipments, exported_versions.shipments)""",
        versions=Rows(ExportedVersion, versions),
        tenant=tenant_id,
    )
