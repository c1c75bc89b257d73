"""Creating and changing accounts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from db.core.database import Transaction, transactional
from db.model.access import Place
from db.model.activity import Action
from db.model.codes import Reason, Role
from db.model.kinds import SALES_ORDER
from db.model.setup import AccountRow
from db.setup import accounts, companies
from db.setup.accounts import Key
from domain.basics import checks, limits
from domain.basics.errors import Fault, Refusal, invalid, refusal
from domain.basics.patch import Changes
from domain.foundation.access.caller import Caller
from domain.foundation.activity import topics, wording
from domain.foundation.activity.bulk import Log, logged
from domain.foundation.setup.account_codes import with_tidy_codes
from domain.foundation.setup.places import load_kinds, load_places
from domain.foundation.setup.versions import check_expected


@dataclass(slots=True)
class SavedAccounts:
    faults: list[Fault] = field(default_factory=list)
    created: int = 0
    changed: int = 0
    new_places: list[Place] = field(default_factory=list)


@transactional
async def save_accounts(
    tx: Transaction, caller: Caller, given: Sequence[Changes], expected: Sequence[Changes] = ()
) -> SavedAccounts:
    caller.require(Role.OPERATOR)
    limits.at_most(limits.ACCOUNTS_IN_SAVE, given, "accounts in one call", "accounts")
    limits.at_most(limits.ACCOUNTS_IN_SAVE, expected, "accounts in one call", "expected")
    with logged(tx, caller) as log:
        saved = await write_accounts(tx, caller, log, given, expected)
    if saved.faults:
        raise Refusal(*saved.faults[: limits.LISTED_FAULTS])
    return saved


async def write_accounts(
    tx: Transaction, caller: Caller, log: Log, given: Sequence[Changes], expected: Sequence[Changes] = ()
) -> SavedAccounts:
    """Changes only the fields given. Writes the sound accounts and reports the others."""
    (await load_kinds(tx, caller.tenant_id)).check_writable(caller.reach, SALES_ORDER, "accounts")
    saved, checked = SavedAccounts(), {}
    for position, changes in enumerate(await with_tidy_codes(tx, caller.tenant_id, given)):
        try:
            checked[position] = {
                **changes,
                **checks.corrections(AccountRow(**changes), AccountRow, "accounts", position),
            }
        except Refusal as refused:
            saved.faults += refused.faults
    named = {(changes["company"], None) for changes in checked.values()}
    places = await load_places(tx, caller.tenant_id, named)
    covered = {company for company, _ in await tx.all(companies.covered(caller.reach, named))}
    sound: dict[Key, Changes] = {}
    for position, changes in checked.items():
        key, path = Key(changes["company"], changes["code"]), ("accounts", position)
        try:
            if key.company not in covered:
                message = f"Accounts need access to every branch of {key.company}."
                raise refusal(Reason.FORBIDDEN, message, *path, "company")
            if key in sound:
                raise invalid(f"Account {checks.quoted(key.code)} is given twice.", *path, "code")
            places.admit(key.company, None, *path)
            sound[key] = changes
        except Refusal as refused:
            saved.faults += refused.faults

    await tx.run(companies.name_companies(caller.tenant_id, {key.company for key in sound}))
    saved.new_places = places.new_among((key.company, None) for key in sound)
    expected = await with_tidy_codes(tx, caller.tenant_id, expected)
    changed, seen = [], {Key(each["company"], each["code"]): each for each in expected}
    for before in await tx.all(accounts.lock_creating(caller.tenant_id, list(sound))):
        if (key := Key(before.company, before.code)) in seen:
            check_expected(before, sound[key], seen[key], f"The account {key.code}", "expected")
        after = replace(before, **sound[key])
        is_new = before == AccountRow(company=before.company, code=before.code)
        if after != before:
            changed.append(after)
            saved.created += is_new
        if after != before or is_new:
            phrase, detail = ("Created {}", "") if is_new else ("Changed {}", wording.changes(before, after))
            log.thing(
                Action.ACCOUNT_SAVED, phrase, topics.of_accounts(after.company), "account", after.code, detail
            )
    await tx.run(accounts.replace(caller.tenant_id, changed))
    saved.changed = len(changed) - saved.created
    saved.faults.sort(key=lambda fault: fault.path[1])
    return saved
