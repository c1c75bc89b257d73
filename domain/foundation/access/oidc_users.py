"""The users that tokens have named. Their last-seen rights are kept, since schedules run without a token."""

import datetime as dt
from dataclasses import dataclass, replace

from db.core.database import Transaction, transactional
from db.core.paging import Listing
from db.core.session import Session
from db.model.access import Grant
from db.model.activity import Action
from db.model.codes import Role
from db.setup import credentials, tenants, users
from db.setup.credentials import OidcUserRow
from db.setup.tenants import TenantRow
from domain.basics import checks
from domain.basics.errors import invalid, not_found
from domain.foundation.access.caller import Caller
from domain.foundation.activity import topics
from domain.foundation.activity.recording import record, record_no_change

_NO_RIGHTS = Grant(Role.VIEWER, scopes=(), conversions=[])


@dataclass(frozen=True, slots=True)
class TokenUser:
    """The user that a verified token names."""

    tenant_name: str
    identity: str
    name: str
    issued_at: dt.datetime


def identity(issuer: str, subject: str) -> str:
    return f"oidc:{issuer}#{subject}"


def subject_of(user: OidcUserRow) -> str:
    return user.identity.partition("#")[2]


async def admit(session: Session, seen: TokenUser, grant: Grant, expires_at: dt.datetime) -> Caller:
    """The caller has the token's rights, even where a newer token has been seen with others."""
    lookup = credentials.oidc_user(seen.tenant_name, seen.identity)
    user = await session.first(lookup)
    if user is None:
        tenant = await tenant_named(session, seen.tenant_name)
        user_id = await session.one(users.name_user(tenant.id, seen.identity, seen.name))
        await session.run(credentials.remember_rights(tenant.id, user_id, grant, seen.issued_at))
        user = await session.one(lookup)
    if user.revoked_at:
        raise invalid("An admin has blocked this user.")
    if user.user_name != seen.name:
        await session.run(users.name_user(user.tenant_id, seen.identity, seen.name))
    await _remember(session, user, grant, seen.issued_at)
    granted = credentials.values_of(replace(grant, expires_at=expires_at))
    return Caller.from_credential(replace(user, user_name=seen.name, **granted))


async def withdraw_rights(session: Session, seen: TokenUser) -> None:
    if user := await session.first(credentials.oidc_user(seen.tenant_name, seen.identity)):
        await _remember(session, user, _NO_RIGHTS, seen.issued_at)


async def _remember(session: Session, user: OidcUserRow, grant: Grant, issued_at: dt.datetime) -> None:
    is_changed = replace(user, **credentials.values_of(grant)) != user
    if issued_at > user.token_issued_at or (is_changed and issued_at == user.token_issued_at):
        await session.run(credentials.remember_rights(user.tenant_id, user.user_id, grant, issued_at))


def list_oidc_users(caller: Caller) -> Listing[OidcUserRow]:
    caller.require(Role.ADMIN)
    return credentials.oidc_users(caller.tenant_id)


@transactional
async def set_blocked(tx: Transaction, caller: Caller, oidc_user_id: int, is_blocked: bool) -> None:
    caller.require(Role.ADMIN)
    user = await tx.first(credentials.lock(caller.tenant_id, oidc_user_id))
    if (
        user is None
        or await tx.first(credentials.set_blocked(caller.tenant_id, oidc_user_id, is_blocked)) is None
    ):
        raise not_found("This OIDC user", "oidcUserId")
    action, verb = (Action.USER_BLOCKED, "Blocked") if is_blocked else (Action.USER_UNBLOCKED, "Unblocked")
    if is_blocked == bool(user.revoked_at):
        record_no_change(tx)
    else:
        record(tx, caller, action, topics.ADMINS, f"{verb} the user {user.user_name}.")


async def tenant_named(session: Session, name: str) -> TenantRow:
    tenant = await session.first(tenants.by_name(name))
    if tenant is None:
        raise invalid(f"There is no tenant named {checks.quoted(name)}.", "name")
    return tenant
