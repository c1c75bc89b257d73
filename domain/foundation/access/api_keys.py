"""Creating, checking and revoking API keys."""

import hashlib
import secrets
from dataclasses import dataclass, replace

from db.core.database import Transaction, transactional
from db.core.paging import Listing
from db.core.session import Session
from db.model.access import CredentialRow, Grant
from db.model.activity import Action
from db.model.codes import Role
from db.setup import credentials, tenants, users
from domain.basics import checks, limits
from domain.basics.errors import invalid, not_found
from domain.foundation.access.caller import Caller
from domain.foundation.access.request_keys import did_arrive, earlier_outcome
from domain.foundation.activity import topics, wording
from domain.foundation.activity.recording import Author, record, record_no_change

PREFIX = "bw_"
_HINT_LENGTH = 4
_LONGEST_LIST = 1_000


@dataclass(frozen=True, slots=True)
class NewKey:
    id: int
    secret: str


def _digest(secret: str) -> bytes:
    # The secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).digest()


async def authenticate(session: Session, secret: str) -> Caller | None:
    credential = await session.first(credentials.valid_by_hash(_digest(secret)))
    return Caller.from_credential(credential) if credential else None


async def issue(tx: Transaction, by: Caller | Author, user_name: str, grant: Grant) -> NewKey:
    secret = PREFIX + secrets.token_urlsafe(32)
    user_id = await tx.one(users.name_user(by.tenant_id, f"key:{user_name}", user_name))
    key_id = await tx.one(
        credentials.create_key(by.tenant_id, user_id, _digest(secret), secret[-_HINT_LENGTH:], grant)
    )
    who = "Made" if by.user_id else "The server's operator made"
    summary = f"{who} key {key_id} for {user_name}, {_described(grant)}."
    record(tx, by, Action.KEY_CREATED, topics.ADMINS, summary)
    return NewKey(key_id, secret)


def _described(grant: Grant) -> str:
    parts = [f"with the role {wording.spoken(grant.role)}"]
    if grant.scopes is not None:
        places = [" ".join(filter(None, (place.company, place.branch))) for place in grant.scopes]
        parts.append(f"in {wording.several(places) or 'no company'}")
    if grant.conversions is not None:
        parts.append(f"for {wording.several(grant.conversions) or 'no conversion'}")
    if grant.expires_at:
        parts.append(f"until {wording.moment(grant.expires_at)}")
    return ", ".join(parts)


@transactional
async def create_api_key(
    tx: Transaction, caller: Caller, user_name: str, grant: Grant, request_key: str | None
) -> NewKey:
    caller.require(Role.ADMIN)
    checks.code(user_name, "input", "userName")
    checks.date(grant.expires_at, "input", "expiresAt")
    if grant.expires_at and grant.expires_at <= (await tx.one(tenants.clock(caller.tenant_id))).now:
        raise invalid("The time of expiry has already passed.", "input", "expiresAt")
    key = await issue(tx, caller, user_name, _checked(grant))
    outcome = {"user": user_name, "hint": key.secret[-_HINT_LENGTH:]}
    if earlier := await earlier_outcome(tx, caller, request_key, "create key", outcome):
        raise did_arrive(  # which rolls this one back
            f"made the key of {earlier['user']} that ends in {earlier['hint']}. No second one was made. "
            "A key cannot be shown again: if you never saw it, revoke it and make another."
        )
    return key


def _checked(grant: Grant) -> Grant:
    if grant.role is Role.ADMIN and (grant.scopes is not None or grant.conversions is not None):
        message = "An admin key always covers the whole tenant. Leave out scopes and conversions."
        raise invalid(message, "input", "role")
    limits.at_most(_LONGEST_LIST, grant.scopes or (), "scopes", "input", "scopes")
    limits.at_most(_LONGEST_LIST, grant.conversions or (), "conversions", "input", "conversions")
    for position, place in enumerate(grant.scopes or ()):
        checks.code(place.company, "input", "scopes", position, "company")
        if place.branch is not None:
            checks.code(place.branch, "input", "scopes", position, "branch")
    for position, key in enumerate(grant.conversions or ()):
        checks.name(key, "input", "conversions", position)
    return replace(
        grant,
        default_company=checks.optional_code(grant.default_company, "input", "defaultCompany"),
        default_branch=checks.optional_code(grant.default_branch, "input", "defaultBranch"),
    )


@transactional
async def revoke_api_key(tx: Transaction, caller: Caller, key_id: int) -> None:
    caller.require(Role.ADMIN)
    key = await tx.first(credentials.lock(caller.tenant_id, key_id))
    if key is None or await tx.first(credentials.revoke(caller.tenant_id, key_id)) is None:
        raise not_found("This API key", "apiKeyId")
    if key.revoked_at:
        record_no_change(tx)
    else:
        record(tx, caller, Action.KEY_REVOKED, topics.ADMINS, f"Revoked key {key_id} of {key.user_name}.")


def list_api_keys(caller: Caller) -> Listing[CredentialRow]:
    caller.require(Role.ADMIN)
    return credentials.api_keys(caller.tenant_id)
