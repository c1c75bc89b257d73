"""Setting a company's details."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from db.core.database import Database, Transaction, changes_setup
from db.model.activity import Action, Topic
from db.model.codes import Role
from db.model.setup import CompanyRow, RateAccounts
from db.setup import companies, logos
from db.setup.companies import Branch
from db.setup.logos import Logo
from domain.basics import checks, limits
from domain.basics.errors import invalid
from domain.basics.patch import Changes, patched
from domain.foundation.access.caller import Caller
from domain.foundation.activity import topics, wording
from domain.foundation.activity.recording import record, record_saved
from domain.foundation.setup.logos import read_logo_in_turn
from domain.foundation.setup.periods import close_period
from domain.foundation.setup.places import Places
from domain.foundation.setup.timing import follow_time_zones
from domain.foundation.setup.versions import check_expected


async def save_company(
    db: Database, caller: Caller, code: str, changes: Changes, expected: Mapping[str, Any] = {}
) -> CompanyRow:
    caller.require(Role.ADMIN)
    changes, logo = dict(changes), None
    branches = changes.pop("add_branches", None) or []
    limits.at_most(limits.BRANCHES_IN_SAVE, branches, "branches in one call", "input", "addBranches")
    if "logo" in changes:
        if encoded := changes.pop("logo"):  # It is read before the tenant's other writes are made to wait.
            logo = await read_logo_in_turn(encoded, "input", "logo")
        changes["logo_id"] = logo and logo.id
    seen = {name: value for name, value in expected.items() if name not in ("add_branches", "logo")}
    for argument, fields in (("input", changes), ("expected", seen)):
        if "accounts_by_rate" in fields:
            fields["accounts_by_rate"] = _by_rate(
                fields["accounts_by_rate"] or (), argument, "accountsByRate"
            )
    return await _save(db, caller, code, changes, seen, logo, branches)


def _by_rate(given: Sequence[Changes], *path: str) -> tuple[RateAccounts, ...] | None:
    limits.at_most(limits.ACCOUNTS_BY_RATE, given, "rates with accounts of their own", *path)
    checked = []
    for position, fields in enumerate(given):
        own = RateAccounts(**fields)
        own = replace(own, **checks.corrections(own, RateAccounts, *path, position))
        if not (own.revenue_account or own.tax_account):
            raise invalid("A rate needs a revenue account, a tax account or both.", *path, position)
        checked.append(own)
    return tuple(checked) or None


@changes_setup
async def _save(
    tx: Transaction,
    caller: Caller,
    code: str,
    changes: Changes,
    expected: Changes,
    logo: Logo | None,
    branches: Sequence[str],
) -> CompanyRow:
    checks.code(code, "input", "code")
    stored = {company.code: company for company in await tx.all(companies.visible(caller.reach))}
    places = Places(stored.values())
    places.check_company(code, "input", "code")
    for position, branch in enumerate(branches):
        path = ("input", "addBranches", position)
        places.admit(code, checks.code(branch, *path), *path)
    before = stored.get(code) or CompanyRow(code=code)
    check_expected(before, changes, expected, f"The company {code}", "expected")
    company = patched(before, changes)
    company = replace(company, **checks.corrections(company, CompanyRow, "input"))
    checks.time_zone(company.time_zone, "input", "timeZone")
    if logo:
        await tx.run(logos.add(caller.tenant_id, logo))
    await tx.run(companies.save(caller.tenant_id, company))
    await tx.run(*companies.name_branches(caller.tenant_id, {Branch(code, each) for each in branches}))
    await follow_time_zones(tx, caller.tenant_id)
    company = replace(company, branches=tuple(sorted({*company.branches, *branches})))
    edits = wording.changes(before, company, without=["closed_through", "branches"])
    topic = topics.of_company(code)
    record_saved(tx, caller, Action.COMPANY_SAVED, topic, f"company {code}", edits, is_new=code not in stored)
    for branch in sorted({*company.branches} - {*before.branches}):
        topic = Topic(code, branch).about("company", code, branch)
        record(tx, caller, Action.COMPANY_SAVED, topic, f"Added the branch {branch} to {code}.")
    await close_period(tx, caller, before, company)
    return company
