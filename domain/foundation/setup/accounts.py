"""Creating and changing accounts."""

from collections.abc import Sequence
from dataclasses import replace

from db.core.database import Transaction, transactional
from db.model.activity import Action
from db.model.codes import Role
from db.model.setup import AccountRow
from db.setup import accounts
from db.setup.accounts import Key
from domain.basics import checks, limits
from domain.basics.errors import Refusal, invalid
from domain.basics.patch import Changes
from domain.foundation.access.caller import Caller
from domain.foundation.activity import topics, wording
from domain.foundation.activity.bulk import Log, logged
from domain.foundation.setup.account_codes import with_tidy_codes
from domain.foundation.setup.versions import check_expected
from domain.foundation.setup.whole_companies import SavedList, whole_companies


@transactional
async def save_accounts(
    tx: Transaction, caller: Caller, given: Sequence[Changes], expected: Sequence[Changes] = ()
) -> SavedList:
    caller.require(Role.OPERATOR)
    limits.at_most(limits.ACCOUNTS_IN_SAVE, given, "accounts in one call", "accounts")
    limits.at_most(limits.ACCOUNTS_IN_SAVE, expected, "accounts in one call", "expected")
    with logged(tx, caller) as log:
        saved = await write_accounts(tx, caller, log, given, expected)
    saved.refuse_if_faulty()
    return saved


async def write_accounts(
    tx: Transaction, caller: Caller, log: Log, given: Sequence[Changes], expected: Sequence[Changes] = ()
) -> SavedList:
    """Changes only the fields given. Writes the sound accounts and reports the others."""
    saved, checked = SavedList(), {}
    for position, changes in enumerate(await with_tidy_codes(tx, caller.tenant_id, given)):
        try:
            checked[position] = {
                **changes,
                **checks.corrections(AccountRow(**changes), AccountRow, "accounts", position),
            }
        except Refusal as refused:
            saved.faults += refused.faults
    owners = await whole_companies(tx, caller, {each["company"] for each in checked.values()}, "accounts")
    sound: dict[Key, Changes] = {}
    for position, changes in checked.items():
        key, path = Key(changes["company"], changes["code"]), ("accounts", position)
        try:
            owners.admit(key.company, "Accounts", *path)
            if key in sound:
                raise invalid(f"Account {checks.quoted(key.code)} is given twice.", *path, "code")
            sound[key] = changes
        except Refusal as refused:
            saved.faults += refused.faults

    saved.new_places = await owners.create(tx, {key.company for key in sound})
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
            if not is_new:
                saved.changed_accounts.append((before, after))
        if after != before or is_new:
            phrase, detail = ("Created {}", "") if is_new else ("Changed {}", wording.changes(before, after))
            topic = topics.of_whole_company(after.company)
            log.thing(Action.ACCOUNT_SAVED, phrase, topic, "account", after.code, detail)
    await tx.run(accounts.replace(caller.tenant_id, changed))
    saved.changed = len(changed) - saved.created
    saved.faults.sort(key=lambda fault: fault.path[1])
    return saved
