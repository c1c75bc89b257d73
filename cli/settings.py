"""Settings, from BATCHWRIGHT_… environment variables."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, IPvAnyNetwork, ValidationInfo, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from redis.asyncio.connection import parse_url

from db.core.connections.address import Address
from db.core.signals import check_redis_url
from db.model.codes import Role
from domain.exchange.mail.oauth import OAuthClient
from domain.exchange.mail.server import MailServer, parse_sender, parse_smtp_url
from domain.exchange.webhooks.policy import DEFAULT_POLICY, WebhookPolicy
from domain.foundation.access.claims import ClaimMapping
from domain.foundation.access.oidc import OidcSettings
from domain.foundation.outbox.retries import Retries
from graph.transport.limits import REQUESTS_PER_SECOND

PREFIX = "BATCHWRIGHT_"

_CLAIMS = ClaimMapping()
_NEEDS_ESCAPING = "is not a valid URL. Percent-encode any / ? # @ [ ] or , in its password"


def _words(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Words = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_words)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)

    database_url: str | None = Field(default=None, repr=False)
    redis_url: str | None = Field(default=None, repr=False)
    data_dir: Path = user_data_path("batchwright")
    lease_seconds: float = Field(default=30, ge=1, le=3_600)
    backoff_seconds: float = Field(default=120, gt=0, le=3_600)
    allowed_origins: Words = ()
    requests_per_second: int = Field(default=REQUESTS_PER_SECOND, ge=1)
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    metrics_port: int | None = Field(default=None, ge=0, le=65_535)
    metrics_host: str = "127.0.0.1"

    webhook_allowed_networks: Annotated[tuple[IPvAnyNetwork, ...], NoDecode, BeforeValidator(_words)] = ()
    webhook_backoff_seconds: float = Field(default=DEFAULT_POLICY.backoff_seconds, ge=0.01, le=3_600)
    webhook_timeout_seconds: float = Field(default=DEFAULT_POLICY.timeout_seconds, ge=1, le=120)

    smtp_oauth_token_url: str | None = None  # before smtp_url, whose check reads it
    smtp_oauth_client_id: str | None = None
    smtp_oauth_client_secret: str | None = Field(default=None, repr=False)
    smtp_oauth_scope: str | None = None
    smtp_oauth_refresh_token: str | None = Field(default=None, repr=False)
    smtp_url: str | None = Field(default=None, repr=False)
    smtp_sender: str | None = None
    smtp_backoff_seconds: float = Field(default=30, ge=0.01, le=3_600)
    smtp_timeout_seconds: float = Field(default=60, ge=1, le=600)
    smtp_mails_per_minute: float | None = Field(default=None, ge=0.1, le=1_000_000)

    oidc_issuer: str | None = None
    oidc_audience: str | None = None
    oidc_refetch_seconds: float = Field(default=10, gt=0, le=300)
    oidc_tenant: str | None = None
    oidc_tenant_claim: str = _CLAIMS.tenant_claim
    oidc_role_claim: str = _CLAIMS.role_claim
    oidc_scopes_claim: str = _CLAIMS.scopes_claim
    oidc_conversions_claim: str = _CLAIMS.conversions_claim
    oidc_company_claim: str = _CLAIMS.company_claim
    oidc_branch_claim: str = _CLAIMS.branch_claim
    oidc_name_claim: str = _CLAIMS.name_claim
    oidc_roles: Annotated[dict[str, Role], NoDecode] = dict(_CLAIMS.roles)
    oidc_default_scopes: Words = ()
    oidc_default_conversions: Words = ()

    @property
    def database_name(self) -> str:
        """Without a password."""
        if self.database_url is None:
            return f"the embedded database in {self.data_dir.resolve()}"
        return f"the database {Address(self.database_url).name}"

    @property
    def webhooks(self) -> WebhookPolicy:
        return WebhookPolicy(**self._prefixed("webhook_", WebhookPolicy))

    @property
    def mail_server(self) -> MailServer | None:
        if self.smtp_url is None or self.smtp_sender is None:
            return None
        retries = Retries(**self._prefixed("smtp_", Retries))
        oauth = (
            OAuthClient(**self._prefixed("smtp_oauth_", OAuthClient)) if self.smtp_oauth_token_url else None
        )
        url = parse_smtp_url(self.smtp_url, uses_oauth=bool(oauth))
        return MailServer(url, self.smtp_sender, retries, self.smtp_mails_per_minute, oauth)

    @property
    def oidc(self) -> OidcSettings | None:
        if self.oidc_issuer is None or self.oidc_audience is None:
            return None
        mapping = ClaimMapping(**self._prefixed("oidc_", ClaimMapping))
        return OidcSettings(self.oidc_issuer, self.oidc_audience, self.oidc_refetch_seconds, mapping)

    def _prefixed(self, prefix: str, shape: type[Any]) -> dict[str, Any]:
        return {field.name: getattr(self, prefix + field.name) for field in fields(shape)}

    # The drivers' own complaints about these two URLs can quote a part of the password.
    @field_validator("database_url")
    @classmethod
    def _is_postgres_url(cls, url: str | None) -> str | None:
        if url is not None:
            if not url.startswith(("postgresql://", "postgres://")):
                raise ValueError("must start with postgresql://")
            try:
                parts = urlsplit(url)
                for server in parts.netloc.split("@", 1)[-1].split(","):
                    _ = urlsplit(f"//{server}").port
            except ValueError:
                raise ValueError(_NEEDS_ESCAPING) from None
            if parts.netloc.count("@") > 1 or "@" in parts.path + parts.fragment:
                raise ValueError(_NEEDS_ESCAPING)
            Address(url)
        return url

    @field_validator("redis_url")
    @classmethod
    def _is_redis_url(cls, url: str | None) -> str | None:
        if url is not None:
            if not url.startswith(("redis://", "rediss://", "unix://")):
                raise ValueError("must start with redis://, rediss:// or unix://")
            try:
                parse_url(url)
            except ValueError:
                raise ValueError(_NEEDS_ESCAPING) from None
            check_redis_url(url)
        return url

    @field_validator("smtp_url")
    @classmethod
    def _is_smtp_url(cls, url: str | None, info: ValidationInfo) -> str | None:
        if url is not None:
            # A token URL that was refused is missing here.
            parse_smtp_url(url, uses_oauth=info.data.get("smtp_oauth_token_url", "") is not None)
        return url

    @field_validator("smtp_sender")
    @classmethod
    def _is_address(cls, sender: str | None) -> str | None:
        return sender and parse_sender(sender)

    @field_validator("oidc_issuer", "smtp_oauth_token_url")
    @classmethod
    def _is_safe_url(cls, text: str | None) -> str | None:
        if text is not None:
            url = urlsplit(text)
            is_local = url.scheme == "http" and url.hostname in ("localhost", "127.0.0.1", "::1")
            if not (url.scheme == "https" or is_local) or not url.hostname or url.query or url.fragment:
                raise ValueError("must be an https URL with no query, or an http URL on loopback")
        return text

    @field_validator("oidc_roles", mode="before")
    @classmethod
    def _pairs(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        pairs = [pair.rpartition("=") for pair in value.split(",")]
        if not all(name.strip() for name, _, _ in pairs):
            raise ValueError("must be pairs such as billing-clerks=OPERATOR,auditors=VIEWER")
        return {name.strip(): role.strip() for name, _, role in pairs}

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if (self.database_url is None) != (self.redis_url is None):
            raise ValueError(
                f"set both {PREFIX}DATABASE_URL and {PREFIX}REDIS_URL, or neither for embedded servers"
            )
        if (self.smtp_url is None) != (self.smtp_sender is None):
            raise ValueError(f"set both {PREFIX}SMTP_URL and {PREFIX}SMTP_SENDER, or neither")
        needed = self.smtp_oauth_token_url, self.smtp_oauth_client_id, self.smtp_oauth_client_secret
        if any(self._prefixed("smtp_oauth_", OAuthClient).values()) and not all(needed):
            raise ValueError(
                f"an OAuth login needs {PREFIX}SMTP_OAUTH_TOKEN_URL, {PREFIX}SMTP_OAUTH_CLIENT_ID "
                f"and {PREFIX}SMTP_OAUTH_CLIENT_SECRET"
            )
        if (self.oidc_issuer is None) != (self.oidc_audience is None):
            raise ValueError(f"set both {PREFIX}OIDC_ISSUER and {PREFIX}OIDC_AUDIENCE, or neither")
        return self
