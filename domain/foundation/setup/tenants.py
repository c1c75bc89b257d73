"""Changing a tenant's settings."""

from db.core.database import Transaction, changes_setup
from db.model.activity import Action
from db.model.codes import Role
from db.setup import tenants
from db.setup.tenants import TenantRow
from domain.basics import checks
from domain.basics.patch import Changes, patched
from domain.foundation.access.caller import Caller
from domain.foundation.activity import topics, wording
from domain.foundation.activity.recording import record_saved
from domain.foundation.setup.timing import follow_time_zones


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
