"""Tenants."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from db.core.statement import Statement, rows_from, sql
from db.model.setup import Clock


@dataclass(slots=True)
class TenantRow:
    id: int
    name: str
    time_zone: str
    conversions_enabled: bool


def by_id(tenant_id: int) -> Statement[TenantRow]:
    return rows_from(TenantRow, "tenants where id = $id", id=tenant_id)


def by_name(name: str) -> Statement[TenantRow]:
    return rows_from(TenantRow, "tenants where name = $name", name=name)


def create(name: str, time_zone: str) -> Statement[int]:
    """Returns nothing if the name is taken."""
    return sql(
        "insert into tenants (name, time_zone) values ($name, $zone) on conflict do nothing returning id",
        name=name,
        zone=time_zone,
    ).returning(int)


def save(tenant: TenantRow) -> Statement[Any]:
    return sql(
        "update tenants set time_zone = $zone, conversions_enabled = $enabled where id = $id",
        zone=tenant.time_zone,
        enabled=tenant.conversions_enabled,
        id=tenant.id,
    )


def note_turn(tenant_id: int) -> Statement[Any]:
    # Skipped when locked: whoever has the row is noting a turn too, or will soon let go.
    return sql(
        """update tenants set last_turn_at = clock_timestamp()
        where id = (select id from tenants where id = $id for no key update skip locked)""",
        id=tenant_id,
    )


def claim_reconcile(interval: dt.timedelta) -> Statement[int]:
    """One tenant that has not been reconciled for `interval`."""
    return sql(
        """update tenants set reconciled_at = now() where id = (select id from tenants
            where reconciled_at < now() - $interval::interval limit 1 for no key update skip locked)
        returning id""",
        interval=interval,
    ).returning(int)


def backdate_reconcile(tenant_id: int, age: dt.timedelta) -> Statement[Any]:
    return sql(
        "update tenants set reconciled_at = now() - $age::interval where id = $id", age=age, id=tenant_id
    )


def clock(tenant_id: int) -> Statement[Clock]:
    return sql(
        """select clock_timestamp(), t.time_zone,
            (select coalesce(jsonb_object_agg(code, coalesce(c.time_zone, t.time_zone)), '{}')
            from companies c where c.tenant_id = t.id),
            (select coalesce(jsonb_object_agg(code, closed_through), '{}')
            from companies c where c.tenant_id = t.id and closed_through is not null)
        from tenants t where t.id = $id""",
        id=tenant_id,
    ).returning(Clock)
