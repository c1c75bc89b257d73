"""Number series."""

from dataclasses import dataclass
from typing import Any

from db.core.rows import names
from db.core.statement import Statement, sql
from db.documents.documents import new_ids_sql
from db.model.setup import ALL_YEARS, SeriesRow


@dataclass(slots=True)
class Drawn(SeriesRow):
    """The series after a draw."""

    document_ids: list[int]


def of_tenant(tenant_id: int) -> Statement[SeriesRow]:
    return sql(
        f"select {names(SeriesRow)} from series where tenant_id = $tenant order by company, kind",
        tenant=tenant_id,
    ).returning(SeriesRow)


_PERIOD = f"case when yearly_restart then $year::text else '{ALL_YEARS}' end"
_DRAW = f"""
    update series set issued = issued
        || jsonb_build_object({_PERIOD}, coalesce((issued ->> {_PERIOD})::bigint, 0) + $count::int)
    where tenant_id = $tenant and company = $company and kind = $kind
    returning {names(SeriesRow)}, {new_ids_sql("$ids::int")}"""


def draw(tenant_id: int, company: str, kind: str, year: int, count: int, *, ids: int) -> Statement[Drawn]:
    """Take the next `count` numbers, and in the same round trip `ids` new document ids."""
    return sql(
        _DRAW, tenant=tenant_id, company=company, kind=kind, year=str(year), count=count, ids=ids
    ).returning(Drawn)


def _insert(tenant_id: int, row: SeriesRow, on_conflict: str) -> Statement[Any]:
    return sql(
        f"""insert into series (tenant_id, company, kind, pattern, width, first_number, yearly_restart)
        values ($tenant, $company, $kind, $pattern, $width, $first_number, $yearly_restart)
        on conflict (tenant_id, company, kind) do {on_conflict}""",
        tenant=tenant_id,
        company=row.company,
        kind=row.kind,
        pattern=row.pattern,
        width=row.width,
        first_number=row.first_number,
        yearly_restart=row.yearly_restart,
    )


def create(tenant_id: int, row: SeriesRow) -> Statement[Any]:
    return _insert(tenant_id, row, "nothing")


def restart(tenant_id: int, row: SeriesRow) -> Statement[Any]:
    return _insert(
        tenant_id,
        row,
        """update set pattern = excluded.pattern, width = excluded.width,
            first_number = excluded.first_number,
            yearly_restart = excluded.yearly_restart, edition = series.edition + 1, issued = '{}'""",
    )
