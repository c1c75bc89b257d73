"""Checking OIDC bearer tokens."""

import datetime as dt
from dataclasses import dataclass, field

import jwt
import structlog

from db.core.session import Session
from domain.basics import checks
from domain.basics.errors import Refusal, invalid
from domain.foundation.access import api_keys, oidc_users
from domain.foundation.access.caller import Caller
from domain.foundation.access.claims import ClaimMapping, Claims
from domain.foundation.access.issuer_keys import ALGORITHMS, IssuerKeys

LONGEST_TOKEN = 32_768

_ISSUER_CLOCK_AHEAD = dt.timedelta(minutes=1)

log = structlog.get_logger()


@dataclass(frozen=True)
class OidcSettings:
    issuer: str
    audience: str
    refetch_seconds: float
    mapping: ClaimMapping = field(default_factory=ClaimMapping)


class Oidc:
    def __init__(self, session: Session, settings: OidcSettings) -> None:
        self._session, self._settings = session, settings
        self._keys = IssuerKeys(settings.issuer, settings.refetch_seconds)

    async def authenticate(self, token: str) -> Caller | None:
        """Takes API keys too."""
        if token.startswith(api_keys.PREFIX):
            return await api_keys.authenticate(self._session, token)
        try:
            return await self._caller(await self._verified(token))
        except (jwt.PyJWTError, Refusal) as error:
            log.info("token_refused", cause=str(error)[: checks.TEXT_LENGTH])
            return None

    async def _verified(self, token: str) -> Claims:
        if len(token) > LONGEST_TOKEN:
            raise invalid(f"The token is longer than {LONGEST_TOKEN:,} characters.")
        key = await self._keys.find(jwt.get_unverified_header(token).get("kid"))
        if key is None:
            raise invalid("The token's signing key is not one of the issuer's.")
        return jwt.decode(
            token,
            key,
            ALGORITHMS,
            options={"require": ["exp", "sub"]},
            audience=self._settings.audience,
            issuer=self._settings.issuer,
            leeway=_ISSUER_CLOCK_AHEAD,
        )

    async def _caller(self, claims: Claims) -> Caller:
        now, mapping = dt.datetime.now(dt.UTC), self._settings.mapping
        expires_at = _moment(claims, "exp")
        if expires_at <= now:  # the leeway is only for a token that seems not to be valid yet
            raise invalid("The token has expired.")
        user = oidc_users.TokenUser(
            mapping.tenant_of(claims),
            oidc_users.identity(self._settings.issuer, checks.code(claims["sub"], "sub", longest=255)),
            mapping.name_of(claims),
            _moment(claims, "iat") if "iat" in claims else now,
        )
        mapping.require_claims_of_rights(claims)  # first, so that a cut-off token withdraws no rights
        try:
            grant = mapping.grant_of(claims)
        except Refusal:
            await oidc_users.withdraw_rights(self._session, user)
            raise
        return await oidc_users.admit(self._session, user, grant, expires_at)


def _moment(claims: Claims, name: str) -> dt.datetime:
    try:
        return dt.datetime.fromtimestamp(claims[name], dt.UTC)
    except (OverflowError, OSError, TypeError, ValueError):
        raise invalid(f"The claim {name} is not a time.") from None
