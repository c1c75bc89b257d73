"""The caller, and API keys."""

from typing import Annotated, Any

import strawberry

from domain.foundation.access import api_keys
from domain.foundation.access.caller import Caller
from domain.unattended.schedules.revoking import preview_revocation
from graph import ids
from graph.context import Info
from graph.describe import RequestKey, argument, field
from graph.types.access import ApiKey, ApiKeyInput, Viewer, to_grant
from graph.types.batches.schedules import Schedule
from graph.types.errors import Answer, DeletePayload, UserError, answer, errors_field, part_of_result
from graph.types.pages import After, Connection, First, Pages, paged

KeyId = Annotated[strawberry.ID, argument("The key.")]


def viewer(info: Info) -> Caller:
    return info.context.caller


def list_api_keys(info: Info, first: First = 50, after: After = None) -> Pages:
    return paged(info, api_keys.list_api_keys(info.context.caller), first, after)


async def create_api_key(
    info: Info,
    input: Annotated[ApiKeyInput, argument("The key's owner and rights.")],
    request_key: RequestKey = None,
) -> Answer:
    return await answer(
        api_keys.create_api_key(
            info.context.db, info.context.caller, input.user_name, to_grant(input), request_key
        )
    )


async def revoke_api_key(info: Info, api_key_id: KeyId) -> Answer:
    revoking = api_keys.revoke_api_key(info.context.db, info.context.caller, ids.row_id(api_key_id))
    return await answer(revoking, result=api_key_id)


def _preview_revocation(info: Info, api_key_id: KeyId) -> Any:
    return preview_revocation(info.context, info.context.caller, ids.row_id(api_key_id))


@strawberry.type(description="What revoking a key would do.")
class Revocation:
    is_your_key: bool = field("Whether you are calling with it.")
    is_last_admin_key: bool = field("Whether no other admin key works.")
    stopping_schedules: list[Schedule] = field("The active schedules that could no longer run.")
    continuing_schedules: list[Schedule] = field("Those that would go on with another key of the same user.")


@strawberry.type(description="The answer to createApiKey.")
class ApiKeyPayload:
    api_key_id: strawberry.ID | None = part_of_result("The new key's id.", "id")
    secret: str | None = part_of_result("The key itself. It is shown only this once.", "secret")
    errors: list[UserError] = errors_field()


@strawberry.type
class Query:
    viewer: Viewer = field("Whoever is calling.", viewer)
    api_keys: Connection[ApiKey] = field("The tenant's API keys, newest first. For admins.", list_api_keys)
    preview_revocation: Revocation | None = field(
        "What revokeApiKey would do. Null unless the key works. For admins.", _preview_revocation
    )


@strawberry.type
class Mutation:
    create_api_key: ApiKeyPayload = field("Makes an API key. For admins.", create_api_key)
    revoke_api_key: DeletePayload = field(
        "Stops an API key from working, at once. For admins.", revoke_api_key
    )
