"""Setting a company's details."""

from dataclasses import replace

from db.core.database import Transaction, changes_setup
from db.model.codes import Role
from db.model.setup import CompanyRow
from db.setup import companies
from domain import checks
from domain.access.caller import Caller
from domain.patch import Changes, patched
from domain.schedules.timing import follow_time_zones
from domain.setup.places import Places


@changes_setup
async def save_company(tx: Transaction, caller: Caller, code: str, changes: Changes) -> CompanyRow:
    caller.require(Role.ADMIN)
    checks.code(code, "input", "code")
    stored = {company.code: company for company in await tx.all(companies.visible(caller.reach))}
    Places(stored.values()).check_company(code, "input", "code")
    company = patched(stored.get(code) or CompanyRow(code=code), changes)
    company = replace(company, **checks.corrections(company, CompanyRow, "input"))
    checks.time_zone(company.time_zone, "input", "timeZone")
    await tx.run(companies.save(caller.tenant_id, company))
    await follow_time_zones(tx, caller.tenant_id)
    return company
