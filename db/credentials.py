"""Users and their credentials."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import BigInteger, LargeBinary, and_, func, or_, select

from db import scope
from db.codes import Role
from db.paging import Listing
from db.rows import columns
from db.scope import Place
from db.statement import Compiled, Statement, sql
from db.tables import credentials, users


@dataclass(frozen=True, slots=True)
class Grant:
    """What a credential allows."""

    role: Role
    scopes: tuple[Place, ...] | None = None
    conversions: Sequence[str] | None = None
    default_company: str | None = None
    default_branch: str | None = None
    expires_at: dt.datetime | None = None


@dataclass(frozen=True, slots=True)
class CredentialRow:
    id: int
    tenant_id: int
    user_id: int
    user_name: str
    role: Role
    scopes: tuple[Place, ...] | None
    conversions: Sequence[str] | None
    default_company: str | None
    default_branch: str | None
    expires_at: dt.datetime | None
    hint: str | None
    created_at: dt.datetime
    revoked_at: dt.datetime | None


_ROWS = select(*columns(CredentialRow, credentials, user_name=users.c.name)).select_from(
    credentials.join(users)
)
_VALID = _ROWS.where(
    credentials.c.revoked_at.is_(None),
    or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > func.now()),
)
_BY_HASH = Compiled(_VALID.where(credentials.c.secret_hash == scope.parameter("hash", LargeBinary)))
_OF_USER = Compiled(
    _VALID.where(credentials.c.user_id == scope.parameter("user", BigInteger)).order_by(
        credentials.c.id.desc()
    )
)


def valid_by_hash(secret_hash: bytes) -> Statement[CredentialRow]:
    return _BY_HASH(hash=secret_hash).returning(CredentialRow)


def valid_of_user(user_id: int) -> Statement[CredentialRow]:
    """Newest first."""
    return _OF_USER(user=user_id).returning(CredentialRow)


def api_keys(tenant_id: int) -> Listing[CredentialRow]:
    query = _ROWS.where(and_(credentials.c.tenant_id == tenant_id, credentials.c.secret_hash.is_not(None)))
    return Listing(query, CredentialRow, [credentials.c.id], descending=True)


def create_key(tenant_id: int, user_id: int, secret_hash: bytes, hint: str, grant: Grant) -> Statement[int]:
    return sql(
        """insert into credentials (tenant_id, user_id, secret_hash, hint, role, scopes, conversions,
            default_company, default_branch, expires_at)
        values ($tenant, $user, $hash, $hint, $role, $scopes, $conversions, $company, $branch, $expires_at)
        returning id""",
        tenant=tenant_id,
        user=user_id,
        hash=secret_hash,
        hint=hint,
        role=grant.role,
        scopes=grant.scopes,
        conversions=grant.conversions,
        company=grant.default_company,
        branch=grant.default_branch,
        expires_at=grant.expires_at,
    ).returning(int)


def revoke(tenant_id: int, credential_id: int) -> Statement[int]:
    return sql(
        """update credentials set revoked_at = coalesce(revoked_at, now())
        where tenant_id = $tenant and id = $id and secret_hash is not null returning id""",
        tenant=tenant_id,
        id=credential_id,
    ).returning(int)


@dataclass(slots=True)
class UserRow:
    id: int
    name: str


def name_user(tenant_id: int, identity: str, name: str) -> Statement[int]:
    """The user with this identity, who comes to exist when first named."""
    return sql(
        """insert into users (tenant_id, identity, name) values ($tenant, $identity, $name)
        on conflict (tenant_id, identity) do update set name = excluded.name returning id""",
        tenant=tenant_id,
        identity=identity,
        name=name,
    ).returning(int)


def users_by_ids(tenant_id: int, ids: Sequence[int]) -> Statement[UserRow]:
    return sql(
        "select id, name from users where tenant_id = $tenant and id = any($ids)", tenant=tenant_id, ids=ids
    ).returning(UserRow)
