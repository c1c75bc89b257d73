"""Access tokens for logging in to the mail server."""

import asyncio
from dataclasses import dataclass, field

import httpx


class NoToken(Exception):
    """Its message quotes no secret."""


@dataclass(frozen=True, slots=True)
class OAuthClient:
    token_url: str
    client_id: str
    client_secret: str = field(repr=False)
    scope: str | None
    refresh_token: str | None = field(repr=False)  # without one, the client acts in its own name

    async def access_token(self) -> str:
        """A new one for each login, since logins are rare."""
        form = {
            "grant_type": "refresh_token" if self.refresh_token else "client_credentials",
            "client_id": self.client_id,
            "client_secret": self.client_secret,
            "scope": self.scope,
            "refresh_token": self.refresh_token,
        }
        is_secure = self.token_url.startswith("https://")  # otherwise it is on loopback, and needs no proxy
        try:
            # Making a client reads the certificate store, which would block the event loop.
            async with await asyncio.to_thread(httpx.AsyncClient, trust_env=is_secure) as client:
                response = await client.post(self.token_url, data={k: v for k, v in form.items() if v})
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise NoToken(f"its endpoint could not be reached ({type(error).__name__})") from None
        try:
            answer = response.json()
        except ValueError:
            answer = None
        match answer:
            case {"access_token": str(token)} if response.is_success:
                return token
            case {"error": str(error_code)}:
                raise NoToken(f"its endpoint answered {error_code}")
        raise NoToken(f"its endpoint answered {response.status_code}, without a token")
