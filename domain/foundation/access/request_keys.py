"""Recognising a call that is repeated because its answer was lost. A refused call leaves its key free."""

from collections.abc import Sequence

from db.core import locks
from db.core.database import Transaction
from db.model.codes import Reason
from db.model.fields import Json
from db.setup import request_keys
from domain.basics import checks
from domain.basics.digests import digest
from domain.basics.errors import Refusal, refusal
from domain.foundation.access.caller import Caller


async def earlier_outcome(
    tx: Transaction, caller: Caller, key: str | None, work: str, outcome: Json
) -> Json | None:
    """What this `work` came to under the key. The first time there is none, and `outcome` is kept."""
    if key is None:
        return None
    name = _name(key, work)
    if await tx.all(request_keys.add(caller.user_id, [name], outcome)):
        return None
    return await tx.one(request_keys.outcome_of(caller.user_id, name))


async def outcome_if_done(tx: Transaction, caller: Caller, key: str | None, work: str) -> Json | None:
    """For work whose outcome is known only at its end, when it calls `keep_outcome`. A repeat waits here."""
    if key is None:
        return None
    name = _name(key, work)
    await tx.run(locks.submission_key(caller.user_id, name.hex()))
    return await tx.first(request_keys.outcome_of(caller.user_id, name))


async def keep_outcome(tx: Transaction, caller: Caller, key: str | None, work: str, outcome: Json) -> None:
    if key is not None:
        await tx.run(request_keys.add(caller.user_id, [_name(key, work)], outcome))


async def not_yet_done(
    tx: Transaction, caller: Caller, key: str | None, work: str, ids: Sequence[int]
) -> Sequence[int]:
    """Those that get this `work` under the key for the first time. So a repeat finishes what broke off."""
    if key is None:
        return ids
    by_name = {_name(key, work, each): each for each in ids}
    return [by_name[name] for name in await tx.all(request_keys.add(caller.user_id, list(by_name), {}))]


def did_arrive(what_it_did: str) -> Refusal:
    message = f"Your earlier request did arrive, and {what_it_did}"
    return refusal(Reason.REQUEST_KEY_REUSED, message, "requestKey")


def _name(key: str, *work: object) -> bytes:
    return digest(checks.code(key, "requestKey"), *work)
