"""With whose rights a schedule runs."""

from collections.abc import Iterable
from dataclasses import replace

from db.core.session import Session
from db.model.access import CredentialRow
from db.model.codes import Role
from db.setup import credentials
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
