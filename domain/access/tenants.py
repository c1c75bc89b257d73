"""Creating a tenant and changing its settings."""

from db.core.database import Database, Transaction, changes_setup
from db.core.session import Session
from db.model.access import Grant
from db.model.activity import Action
from db.model.codes import Role
from db.setup import conversions, tenants
from db.setup.tenants import TenantRow
from domain import checks
from domain.access import api_keys
from domain.access.caller import Caller
from domain.activity import topics, wording
from domain.activity.recording import Author, record, record_saved
from domain.conversions.built_in import BUILT_IN
from domain.errors import invalid
from domain.patch import Changes, patched
from domain.schedules.timing import follow_time_zones

FIRST_USER = "admin"


async def create_tenant(db: Database, name: str, time_zone: str = "UTC") -> str:
    """Returns the secret of the tenant's first admin key."""
    checks.code(name, "name")
    checks.time_zone(time_zone, "time zone")
    async with db.transaction() as tx:
        tenant_id = await tx.first(tenants.create(name, time_zone))
        if tenant_id is None:
            raise invalid(f"A tenant named {checks.quoted(name)} exists already.", "name")
        await tx.run(*(conversions.save(tenant_id, conversion) for conversion in BUILT_IN))
        summary = f"The server's operator created the tenant {name}, in the time zone {time_zone}."
        record(tx, Author(tenant_id), Action.TENANT_SAVED, topics.EVERYONE, summary)
        return (await api_keys.issue(tx, Author(tenant_id), FIRST_USER, Grant(Role.ADMIN))).secret


async def tenant_named(session: Session, name: str) -> TenantRow:
    tenant = await session.first(tenants.by_name(name))
    if tenant is None:
        raise invalid(f"There is no tenant named {checks.quoted(name)}.", "name")
    return tenant


async def issue_admin_key(db: Database, name: str) -> str:
    """For an operator of the server whose tenant has lost its admin keys."""
    tenant = await tenant_named(db, name)
    async with db.transaction() as tx:
        return (await api_keys.issue(tx, Author(tenant.id), FIRST_USER, Grant(Role.ADMIN))).secret


@changes_setup
async def save_tenant(tx: Transaction, caller: Caller, changes: Changes) -> TenantRow:
    caller.require(Role.ADMIN)
    before = await tx.one(tenants.by_id(caller.tenant_id))
    tenant = patched(before, changes)
    checks.time_zone(tenant.time_zone, "input", "timeZone")
    await tx.run(tenants.save(tenant))
    await follow_time_zones(tx, caller.tenant_id)
    record_saved(
        tx, caller, Action.TENANT_SAVED, topics.EVERYONE, "the tenant", wording.changes(before, tenant)
    )
    return tenant
