"""Creating a tenant and changing its settings."""

from db.core.database import Database
from db.model.access import Grant
from db.model.activity import Action
from db.model.codes import Role
from db.setup import conversions, tenants
from domain.basics import checks
from domain.basics.errors import invalid
from domain.conversions.built_in import BUILT_IN
from domain.foundation.access import api_keys
from domain.foundation.access.oidc_users import tenant_named
from domain.foundation.activity import topics
from domain.foundation.activity.recording import Author, record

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


async def issue_admin_key(db: Database, name: str) -> str:
    """For an operator of the server whose tenant has lost its admin keys."""
    tenant = await tenant_named(db, name)
    async with db.transaction() as tx:
        return (await api_keys.issue(tx, Author(tenant.id), FIRST_USER, Grant(Role.ADMIN))).secret
