"""Setting a company's details."""

import asyncio
from dataclasses import replace

from db.core.database import Database, Transaction, changes_setup
from db.model.codes import Role
from db.model.setup import CompanyRow
from db.setup import companies, logos
from db.setup.logos import Logo
from domain import checks
from domain.access.caller import Caller
from domain.patch import Changes, patched
from domain.schedules.timing import follow_time_zones
from domain.setup.logos import read_logo
from domain.setup.places import Places


async def save_company(db: Database, caller: Caller, code: str, changes: Changes) -> CompanyRow:
    caller.require(Role.ADMIN)
    changes, logo = dict(changes), None
    if "logo" in changes:
        if encoded := changes.pop("logo"):  # It is read before the tenant's other writes are made to wait.
            logo = await asyncio.to_thread(read_logo, encoded, "input", "logo")
        changes["logo_id"] = logo and logo.id
    return await _save(db, caller, code, changes, logo)


@changes_setup
async def _save(
    tx: Transaction, caller: Caller, code: str, changes: Changes, logo: Logo | None
) -> CompanyRow:
    checks.code(code, "input", "code")
    stored = {company.code: company for company in await tx.all(companies.visible(caller.reach))}
    Places(stored.values()).check_company(code, "input", "code")
    company = patched(stored.get(code) or CompanyRow(code=code), changes)
    company = replace(company, **checks.corrections(company, CompanyRow, "input"))
    checks.time_zone(company.time_zone, "input", "timeZone")
    if logo:
        await tx.run(logos.add(caller.tenant_id, logo))
    await tx.run(companies.save(caller.tenant_id, company))
    await follow_time_zones(tx, caller.tenant_id)
    return company
