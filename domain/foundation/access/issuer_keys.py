"""The signing keys of an OIDC issuer, found by discovery and kept fresh."""

import asyncio
import math
import time
from typing import Any

import httpx
import jwt
import structlog

# Asymmetric only: with a shared-secret algorithm, whoever can read the key could sign.
ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA")
FRESH_SECONDS = 300

_FETCH_SECONDS = 5

log = structlog.get_logger()


class IssuerUnavailable(Exception):
    """The issuer's keys cannot be fetched, so the caller is told to try again rather than refused."""

    def __init__(self) -> None:
        super().__init__("The token cannot be checked, since its issuer's keys cannot be fetched. Try again.")


class IssuerKeys:
    def __init__(self, issuer: str, refetch_seconds: float) -> None:
        self._issuer, self._refetch_seconds = issuer, refetch_seconds
        self._keys: list[jwt.PyJWK] = []
        self._fetched_at = self._tried_at = -math.inf
        self._fetching: asyncio.Task[None] | None = None
        self._is_failing = False

    async def find(self, key_id: str | None) -> jwt.PyJWK | None:
        """An unknown id may be a new key, so it asks the issuer again, but never more often than allowed."""
        now, key = time.monotonic(), self._known(key_id)
        if key and now - self._fetched_at < FRESH_SECONDS:
            return key
        if self._fetching is None and now - self._tried_at >= self._refetch_seconds:
            self._tried_at = now
            self._fetching = asyncio.create_task(self._refresh())
        if self._fetching and not (key and self._is_failing):  # a known key does not wait out an outage
            await asyncio.shield(self._fetching)
        key = self._known(key_id)
        if key is None and self._is_failing:
            raise IssuerUnavailable
        return key

    def _known(self, key_id: str | None) -> jwt.PyJWK | None:
        if key_id is None and len(self._keys) == 1:
            return self._keys[0]
        return next((key for key in self._keys if key.key_id == key_id), None)

    async def _refresh(self) -> None:
        try:
            async with asyncio.timeout(_FETCH_SECONDS):
                self._keys = await self._fetch()
            self._fetched_at, self._is_failing = time.monotonic(), False
        except (httpx.HTTPError, httpx.InvalidURL, jwt.PyJWTError, TimeoutError, ValueError) as error:
            self._is_failing = True
            log.warning("oidc_keys_unavailable", issuer=self._issuer, cause=repr(error))
        finally:
            self._fetching = None

    async def _fetch(self) -> list[jwt.PyJWK]:
        is_secure = self._issuer.startswith("https://")  # otherwise it is on loopback, and needs no proxy
        # Making a client reads the certificate store, which would block the event loop.
        async with await asyncio.to_thread(httpx.AsyncClient, trust_env=is_secure) as client:
            found = await _object_at(client, f"{self._issuer.rstrip('/')}/.well-known/openid-configuration")
            if found.get("issuer") != self._issuer:
                raise ValueError(f"The issuer calls itself {found.get('issuer')}.")
            keys_url = str(found.get("jwks_uri"))
            if is_secure and not keys_url.startswith("https://"):
                raise ValueError("The issuer's jwks_uri is not an https URL.")
            published = jwt.PyJWKSet.from_dict(await _object_at(client, keys_url)).keys
        return [key for key in published if key.algorithm_name in ALGORITHMS and key.public_key_use != "enc"]


async def _object_at(client: httpx.AsyncClient, url: str) -> dict[str, Any]:
    found = (await client.get(url)).raise_for_status().json()
    if not isinstance(found, dict):
        raise ValueError(f"{url} is not a JSON object.")
    return found
