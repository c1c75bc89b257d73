"""The import layouts that tenants have saved."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from db.core.rows import names
from db.core.statement import Statement, rows_from, sql
from db.model.fields import Json


@dataclass(slots=True)
class LayoutRow:
    key: str  # the name without the differences that matching ignores
    name: str
    subject: str
    headers: Sequence[str]
    options: Json


def of_tenant(tenant_id: int) -> Statement[LayoutRow]:
    return rows_from(LayoutRow, "import_layouts where tenant_id = $tenant order by key", tenant=tenant_id)


def save(tenant_id: int, row: LayoutRow) -> Statement[Any]:
    """Returns a row only if something changed."""
    return sql(
        f"""insert into import_layouts (tenant_id, {names(LayoutRow)})
        values ($tenant, $key, $name, $subject, $headers, $options)
        on conflict (tenant_id, key) do update set (name, subject, headers, options)
            = (excluded.name, excluded.subject, excluded.headers, excluded.options)
            where import_layouts is distinct from excluded returning key""",
        tenant=tenant_id,
        key=row.key,
        name=row.name,
        subject=row.subject,
        headers=row.headers,
        options=row.options,
    )


def delete(tenant_id: int, key: str) -> Statement[str]:
    return sql(
        "delete from import_layouts where tenant_id = $tenant and key = $key returning name",
        tenant=tenant_id,
        key=key,
    ).returning(str)


def prefixes_with(tenant_id: int, prefix: str) -> Statement[str]:
    """The number prefixes that imports have used, once this one is among them."""
    return sql(
        """with noted as (insert into number_prefixes select $tenant::int, $prefix::text where $prefix <> ''
            on conflict do nothing)
        select prefix from number_prefixes where tenant_id = $tenant""",
        tenant=tenant_id,
        prefix=prefix,
    ).returning(str)
