"""Who is calling, and whether they may call now."""

import time
from collections import Counter
from collections.abc import Awaitable, Callable

from starlette.exceptions import HTTPException
from starlette.requests import Request

from db.core.slots import Slots
from domain.foundation.access.caller import Caller
from domain.foundation.access.issuer_keys import IssuerUnavailable
from graph.transport import limits
from graph.transport.settings import TransportSettings

# From a bearer token to its caller; None when it is unknown, expired or revoked.
Authenticate = Callable[[str], Awaitable[Caller | None]]


def bearer_token(authorization: object) -> str:
    """The token in an Authorization value, or an empty string."""
    if not isinstance(authorization, str):
        return ""
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


class Gate:
    def __init__(self, authenticate: Authenticate, settings: TransportSettings) -> None:
        self.settings = settings
        self._authenticate = authenticate
        self._lookups = Slots(limits.RUNNING_OPERATIONS)
        self._requests: Counter[str] = Counter()  # by credential, in the current second
        self._second_ends_at = 0.0

    async def admit(self, request: Request) -> Caller:
        """The request's caller. Raises HTTPException 401, 429 or 503."""
        return await self.admit_token(bearer_token(request.headers.get("authorization")))

    async def admit_token(self, token: str) -> Caller:
        try:
            caller = await self.identify(token)
        except IssuerUnavailable as error:
            raise HTTPException(503, str(error), {"Retry-After": "5"}) from None
        if caller is None:
            raise HTTPException(
                401,
                "The credential is missing, unknown, expired or revoked. "
                'Send a valid one as "Authorization: Bearer <token>".',
                {"WWW-Authenticate": "Bearer"},
            )
        if self._count_request(caller.credential_id) > self.settings.requests_per_second:
            raise HTTPException(
                429,
                f"This credential is past its limit of {self.settings.requests_per_second:,} requests "
                "a second. Try again in a second.",
                {"Retry-After": "1"},
            )
        return caller

    async def identify(self, token: str) -> Caller | None:
        if not token or not token.isascii() or not token.isprintable():
            return None
        async with self._lookups.one_for(token):
            return await self._authenticate(token)

    def _count_request(self, credential_id: str) -> int:
        if (now := time.monotonic()) >= self._second_ends_at:
            self._requests.clear()
            self._second_ends_at = now + 1
        self._requests[credential_id] += 1
        return self._requests[credential_id]
