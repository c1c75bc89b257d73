"""The caller, API keys, and the users that OIDC tokens have named."""

import datetime as dt
from typing import Annotated, Any

import strawberry

from db.model.codes import Role
from db.setup.users import UserRow
from domain.foundation.access import api_keys
from domain.foundation.access.api_keys import list_api_keys
from domain.foundation.access.caller import Caller
from domain.foundation.access.oidc_users import list_oidc_users, set_blocked, subject_of
from domain.unattended.schedules.owners import preview_revocation
from graph import ids
from graph.context import Info
from graph.describe import RequestKey, argument, field
from graph.types.access import ApiKey, ApiKeyInput, Scope, User, Viewer, to_grant
from graph.types.batches.schedules import Schedule
from graph.types.errors import Answer, DeletePayload, Payload, answer, answer_with, part_of_result
from graph.types.pages import Connection, pages_of

KeyId = Annotated[strawberry.ID, argument("The key.")]


def viewer(info: Info) -> Caller:
    return info.context.caller


async def create_api_key(
    info: Info,
    input: Annotated[ApiKeyInput, argument("The key's owner and rights.")],
    request_key: RequestKey = None,
) -> Answer:
    return await answer(info, api_keys.create_api_key, input.user_name, to_grant(input), request_key)


async def revoke_api_key(info: Info, api_key_id: KeyId) -> Answer:
    return await answer_with(api_key_id, info, api_keys.revoke_api_key, ids.row_id(api_key_id))


def _preview_revocation(info: Info, api_key_id: KeyId) -> Any:
    return preview_revocation(info.context, info.context.caller, ids.row_id(api_key_id))


@strawberry.type(description="What revoking a key would do.")
class Revocation:
    is_your_key: bool = field("Whether you are calling with it.")
    is_last_admin_key: bool = field("Whether no other admin key works.")
    stopping_schedules: list[Schedule] = field("The active schedules that could no longer run.")
    continuing_schedules: list[Schedule] = field("Those that would go on with another key of the same user.")


@strawberry.type(description="The answer to createApiKey.")
class ApiKeyPayload(Payload):
    api_key_id: strawberry.ID | None = part_of_result("The new key's id.", "id")
    secret: str | None = part_of_result("The key itself. It is shown only this once.", "secret")


@strawberry.type(description="Someone who has called with an OIDC token, with the rights last seen.")
class OidcUser:
    id: strawberry.ID = field("The id that setOidcUserBlocked takes.")
    user: User = field("Who they are.", lambda root: UserRow(root.user_id, root.user_name))
    subject: str = field("Their token's sub claim.", lambda root: subject_of(root))
    role: Role = field("What their schedules may do.")
    scopes: list[Scope] | None = field("Where. Null: the whole tenant.")
    conversions: list[str] | None = field("With which conversions. Null: all.")
    created_at: dt.datetime = field("When they first called.")
    revoked_at: dt.datetime | None = field("When an admin blocked them.", name="blockedAt")


@strawberry.type(description="The answer to setOidcUserBlocked.")
class OidcUserBlockedPayload(Payload):
    result: bool | None = field("Whether the user is blocked now.", name="blocked")


async def _set_blocked(
    info: Info,
    oidc_user_id: Annotated[strawberry.ID, argument("The id of an entry of oidcUsers.")],
    blocked: Annotated[bool, argument("False lets them in again.")],
) -> Answer:
    return await answer_with(blocked, info, set_blocked, ids.row_id(oidc_user_id), blocked)


@strawberry.type
class Query:
    viewer: Viewer = field("Whoever is calling.", viewer)
    api_keys: Connection[ApiKey] = field(
        "The tenant's API keys, newest first. For admins.", pages_of(list_api_keys)
    )
    preview_revocation: Revocation | None = field(
        "What revokeApiKey would do. Null unless the key works. For admins.", _preview_revocation
    )
    oidc_users: Connection[OidcUser] = field(
        "The tenant's OIDC users, newest first. For admins.", pages_of(list_oidc_users)
    )


@strawberry.type
class Mutation:
    create_api_key: ApiKeyPayload = field("Makes an API key. For admins.", create_api_key)
    revoke_api_key: DeletePayload = field(
        "Stops an API key from working, at once. For admins.", revoke_api_key
    )
    set_oidc_user_blocked: OidcUserBlockedPayload = field(
        "Refuses an OIDC user's tokens and stops their schedules, at once. For admins.", _set_blocked
    )
