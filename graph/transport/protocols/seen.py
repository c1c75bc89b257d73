"""The header with which a read learns the newest activity entry, and a write says that it rests on it."""

import re
from dataclasses import replace

from starlette.exceptions import HTTPException
from starlette.requests import Request

from db.activity import unseen
from db.core.session import Session
from domain.foundation.access.caller import Caller

HEADER = "Batchwright-Seen"
_ASKING = "ask"


def having_seen(caller: Caller, request: Request) -> Caller:
    given = request.headers.get(HEADER, _ASKING)
    if given == _ASKING:
        return caller
    if not re.fullmatch("[0-9]{1,18}", given):
        raise HTTPException(400, f"{HEADER} must be {_ASKING}, or the number that an earlier answer gave.")
    return replace(caller, seen_activity_id=int(given))


async def answer_headers(session: Session, caller: Caller, request: Request) -> dict[str, str]:
    if HEADER not in request.headers:
        return {}
    return {HEADER: str(await session.one(unseen.newest_id(caller.tenant_id)))}
