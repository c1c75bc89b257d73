"""API keys, and the rights that OIDC users last had."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import BigInteger, LargeBinary, Text, any_, func, or_, select

from db.core import scope
from db.core.paging import Listing
from db.core.rows import columns, names
from db.core.statement import Compiled, Statement, sql
from db.core.whole_rows import insert
from db.model.access import CredentialRow, Grant
from db.model.codes import Role
from db.tables import credentials, tenants, users

_GRANTED = names(Grant)
_GRANTED_VALUES = ", ".join(f"${field.name}" for field in fields(Grant))


def values_of(grant: Grant) -> dict[str, Any]:
    return {field.name: getattr(grant, field.name) for field in fields(Grant)}


_ROWS = select(*columns(CredentialRow, credentials, user_name=users.c.name)).select_from(
    credentials.join(users)
)
_VALID = _ROWS.where(
    credentials.c.revoked_at.is_(None),
    or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > func.now()),
)
_BY_HASH = Compiled(_VALID.where(credentials.c.secret_hash == scope.parameter("hash", LargeBinary)))
_OF_USERS = Compiled(_VALID.where(credentials.c.user_id == any_(scope.ids)))
_VALID_KEYS = _VALID.where(credentials.c.tenant_id == scope.tenant_id, credentials.c.secret_hash.is_not(None))
_KEY = Compiled(_VALID_KEYS.where(credentials.c.id == scope.parameter("id", BigInteger)))
_ADMIN_KEYS = Compiled(_VALID_KEYS.where(credentials.c.role == Role.ADMIN).with_only_columns(func.count()))


def valid_by_hash(secret_hash: bytes) -> Statement[CredentialRow]:
    return _BY_HASH(hash=secret_hash).returning(CredentialRow)


def valid_of_users(user_ids: Sequence[int]) -> Statement[CredentialRow]:
    return _OF_USERS(ids=user_ids).returning(CredentialRow)


def valid_key(tenant_id: int, key_id: int) -> Statement[CredentialRow]:
    return _KEY(tenant_id=tenant_id, id=key_id).returning(CredentialRow)


def count_admin_keys(tenant_id: int) -> Statement[int]:
    """Of those that work."""
    return _ADMIN_KEYS(tenant_id=tenant_id).returning(int)


def api_keys(tenant_id: int) -> Listing[CredentialRow]:
    query = _ROWS.where(credentials.c.tenant_id == tenant_id, credentials.c.secret_hash.is_not(None))
    return Listing(query, CredentialRow, [credentials.c.id], descending=True)


def create_key(tenant_id: int, user_id: int, secret_hash: bytes, hint: str, grant: Grant) -> Statement[int]:
    key = {"tenant_id": tenant_id, "user_id": user_id, "secret_hash": secret_hash, "hint": hint}
    return insert(credentials, grant, returning="id", **key).returning(int)


_LOCK = Compiled(
    _ROWS.where(
        credentials.c.tenant_id == scope.tenant_id, credentials.c.id == scope.parameter("id", BigInteger)
    ).with_for_update(of=credentials, key_share=True)
)


def lock(tenant_id: int, credential_id: int) -> Statement[CredentialRow]:
    return _LOCK(tenant_id=tenant_id, id=credential_id).returning(CredentialRow)


def revoke(tenant_id: int, credential_id: int) -> Statement[int]:
    return sql(
        """update credentials set revoked_at = coalesce(revoked_at, now())
        where tenant_id = $tenant and id = $id and secret_hash is not null returning id""",
        tenant=tenant_id,
        id=credential_id,
    ).returning(int)


@dataclass(frozen=True, slots=True)
class OidcUserRow(CredentialRow):
    identity: str
    token_issued_at: dt.datetime


_OIDC_USERS = _ROWS.add_columns(users.c.identity, credentials.c.token_issued_at).where(
    credentials.c.secret_hash.is_(None)
)
_OIDC_USER = Compiled(
    _OIDC_USERS.join(tenants, tenants.c.id == users.c.tenant_id).where(
        tenants.c.name == scope.parameter("tenant", Text),
        users.c.identity == scope.parameter("identity", Text),
    )
)


def oidc_user(tenant_name: str, identity: str) -> Statement[OidcUserRow]:
    return _OIDC_USER(tenant=tenant_name, identity=identity).returning(OidcUserRow)


def oidc_users(tenant_id: int) -> Listing[OidcUserRow]:
    query = _OIDC_USERS.where(credentials.c.tenant_id == tenant_id)
    return Listing(query, OidcUserRow, [credentials.c.id], descending=True)


def remember_rights(tenant_id: int, user_id: int, grant: Grant, issued_at: dt.datetime) -> Statement[Any]:
    """Changes nothing if the stored rights came from a newer token."""
    return sql(
        f"""insert into credentials (tenant_id, user_id, token_issued_at, {_GRANTED})
        values ($tenant, $user, $issued_at, {_GRANTED_VALUES})
        on conflict (user_id) where secret_hash is null do update
            set token_issued_at = $issued_at, ({_GRANTED}) = ({_GRANTED_VALUES})
            where credentials.token_issued_at <= $issued_at""",
        tenant=tenant_id,
        user=user_id,
        issued_at=issued_at,
        **values_of(grant),
    )


def set_blocked(tenant_id: int, credential_id: int, is_blocked: bool) -> Statement[int]:
    return sql(
        """update credentials set revoked_at = case when $blocked then coalesce(revoked_at, now()) end
        where tenant_id = $tenant and id = $id and secret_hash is null returning id""",
        blocked=is_blocked,
        tenant=tenant_id,
        id=credential_id,
    ).returning(int)
