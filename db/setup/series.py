"""Number series."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from db.core.rows import names
from db.core.statement import Proviso, Statement, rows_from, sql
from db.documents.documents import new_ids_sql
from db.model.setup import ALL_YEARS, SeriesRow


@dataclass(slots=True)
class WithIds(SeriesRow):
    """A series, and new ids for the documents that it is to number."""

    document_ids: list[int] = field(default_factory=list)


class Highest(NamedTuple):
    period: str
    serial: int


def of_tenant(tenant_id: int) -> Statement[SeriesRow]:
    return rows_from(SeriesRow, "series where tenant_id = $tenant order by company, kind", tenant=tenant_id)


def moved_into(tenant_id: int, kind: str | None) -> Statement[SeriesRow]:
    return rows_from(
        SeriesRow,
        "series where tenant_id = $tenant and kind = $kind and moved_in_year is not null",
        tenant=tenant_id,
        kind=kind,
    )


# A draw must find its period without reading the series first, so this repeats `numbering.period`.
_YEAR = "($year::int - ($month::int < year_start_month)::int)::text"
_PERIOD = f"""case when not yearly_restart then '{ALL_YEARS}'
    when strpos(pattern, '{{year}}') > 0 then {_YEAR} else right({_YEAR}, 2) end"""


def _advancing(period: str) -> str:
    return f"""update series set issued = issued
            || jsonb_build_object({period}, coalesce((issued ->> {period})::bigint, 0) + $count::int)
        where tenant_id = $tenant and company = $company and kind = $kind"""


_DRAW = f"{_advancing(_PERIOD)} returning {names(SeriesRow)}, {new_ids_sql('$ids::int')}"


def draw(
    tenant_id: int, company: str, kind: str, day: dt.date, count: int, *, ids: int
) -> Statement[WithIds]:
    """Take the next `count` numbers, and in the same round trip `ids` new document ids."""
    return sql(
        _DRAW,
        tenant=tenant_id,
        company=company,
        kind=kind,
        year=day.year,
        month=day.month,
        count=count,
        ids=ids,
    ).returning(WithIds)


def peek(tenant_id: int, company: str, kind: str, ids: int) -> Statement[WithIds]:
    """Takes no lock. The ids keep in step with the numbers for as long as `advance` holds."""
    return sql(
        f"""select {names(SeriesRow)}, {new_ids_sql("$ids::int")} from series
        where tenant_id = $tenant and company = $company and kind = $kind""",
        tenant=tenant_id,
        company=company,
        kind=kind,
        ids=ids,
    ).returning(WithIds)


def advance(tenant_id: int, row: SeriesRow, period: str, count: int) -> Proviso:
    """Takes `count` numbers, provided that the series then stands as `row` has it."""
    advancing = sql(
        f"""{_advancing("$period::text")}
        returning edition = $edition and (issued ->> $period::text)::bigint = $issued as holds""",
        tenant=tenant_id,
        company=row.company,
        kind=row.kind,
        edition=row.edition,
        period=period,
        issued=row.issued[period],
        count=count,
    )
    return Proviso(advancing, 1)


def highest_serials(
    tenant_id: int, row: SeriesRow, regex: str, serial_group: int, period_group: int | None
) -> Statement[Highest]:
    """Each period's last serial among the numbers that match. No count ever gets to 19 digits."""
    numbers = "documents where kind = $kind and company = $company and" if row.kind else "batches where"
    return sql(
        f"""select coalesce(parts[$period::int], '{ALL_YEARS}'), max(parts[$serial::int]::bigint)
        from (select number from {numbers} tenant_id = $tenant) taken, regexp_match(number, $regex) parts
        where length(parts[$serial::int]) < 19 group by 1""",
        tenant=tenant_id,
        regex=regex,
        serial=serial_group,
        period=period_group,
        **({"company": row.company, "kind": row.kind} if row.kind else {}),
    ).returning(Highest)


_SETTINGS = (
    "pattern",
    "width",
    "first_number",
    "yearly_restart",
    "year_start_month",
    "starts",
    "moved_in_year",
)


def _insert(tenant_id: int, row: SeriesRow, on_conflict: str) -> Statement[Any]:
    values = {name: getattr(row, name) for name in ("company", "kind", *_SETTINGS)}
    return sql(
        f"""insert into series (tenant_id, {", ".join(values)}) values ($tenant, ${", $".join(values)})
        on conflict (tenant_id, company, kind) do {on_conflict}""",
        tenant=tenant_id,
        **values,
    )


def create(tenant_id: int, row: SeriesRow) -> Statement[Any]:
    return _insert(tenant_id, row, "nothing")


def restart(tenant_id: int, row: SeriesRow) -> Statement[Any]:
    settings = ", ".join(f"{name} = excluded.{name}" for name in _SETTINGS)
    return _insert(tenant_id, row, f"update set {settings}, edition = series.edition + 1, issued = '{{}}'")
