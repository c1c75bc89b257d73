"""With whose rights a schedule runs, and what revoking a key would do to that."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from db.core.session import Session
from db.model.access import CredentialRow
from db.model.codes import Role
from db.setup import credentials, schedules
from db.setup.schedules import ScheduleRow
from domain.foundation.access.caller import Caller


def acting_owner(schedule: ScheduleRow, valid: Iterable[CredentialRow]) -> Caller | None:
    """With the credential that saved the schedule or, once that has lapsed, the newest that may submit."""
    own = (credential for credential in valid if credential.user_id == schedule.owner_id)
    for credential in sorted(own, key=lambda each: (each.id != schedule.credential_id, -each.id)):
        owner = Caller.from_credential(credential)
        reach = owner.reach.within(schedule.scopes)
        if owner.has(Role.OPERATOR) and reach.places != () and reach.allows(schedule.conversion_key):
            return replace(owner, reach=reach)
    return None


async def load_acting_owner(session: Session, schedule: ScheduleRow) -> Caller | None:
    return acting_owner(schedule, await session.all(credentials.valid_of_users([schedule.owner_id])))


@dataclass(frozen=True, slots=True)
class Revocation:
    is_your_key: bool
    is_last_admin_key: bool
    stopping_schedules: list[ScheduleRow]
    continuing_schedules: list[ScheduleRow]


async def preview_revocation(session: Session, caller: Caller, key_id: int) -> Revocation | None:
    """None unless the key works now."""
    caller.require(Role.ADMIN)
    key = await session.first(credentials.valid_key(caller.tenant_id, key_id))
    if key is None:
        return None
    valid = await session.all(credentials.valid_of_users([key.user_id]))
    others = [each for each in valid if each.id != key.id]
    running = [
        schedule
        for schedule in await session.all(schedules.active_of_owner(caller.tenant_id, key.user_id))
        if (owner := acting_owner(schedule, valid)) and int(owner.credential_id) == key.id
    ]
    admin_keys = await session.one(credentials.count_admin_keys(caller.tenant_id))
    return Revocation(
        is_your_key=key.id == int(caller.credential_id),
        is_last_admin_key=key.role is Role.ADMIN and admin_keys == 1,
        stopping_schedules=[each for each in running if not acting_owner(each, others)],
        continuing_schedules=[each for each in running if acting_owner(each, others)],
    )
