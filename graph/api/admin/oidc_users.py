"""The users that OIDC tokens have named."""

import datetime as dt
from typing import Annotated

import strawberry

from db.model.codes import Role
from db.setup.users import UserRow
from domain.foundation.access import oidc_users
from graph import ids
from graph.context import Info
from graph.describe import argument, field
from graph.types.access import Scope, User
from graph.types.errors import Answer, UserError, answer, errors_field
from graph.types.pages import After, Connection, First, Pages, paged


@strawberry.type(description="Someone who has called with an OIDC token, with the rights last seen.")
class OidcUser:
    id: strawberry.ID = field("The id that setOidcUserBlocked takes.")
    user: User = field("Who they are.", lambda root: UserRow(root.user_id, root.user_name))
    subject: str = field("Their token's sub claim.", lambda root: oidc_users.subject_of(root))
    role: Role = field("What their schedules may do.")
    scopes: list[Scope] | None = field("Where. Null: the whole tenant.")
    conversions: list[str] | None = field("With which conversions. Null: all.")
    created_at: dt.datetime = field("When they first called.")
    revoked_at: dt.datetime | None = field("When an admin blocked them.", name="blockedAt")


@strawberry.type(description="The answer to setOidcUserBlocked.")
class OidcUserBlockedPayload:
    result: bool | None = field("Whether the user is blocked now.", name="blocked")
    errors: list[UserError] = errors_field()


def _oidc_users(info: Info, first: First = 50, after: After = None) -> Pages:
    return paged(info, oidc_users.list_oidc_users(info.context.caller), first, after)


async def _set_blocked(
    info: Info,
    oidc_user_id: Annotated[strawberry.ID, argument("The id of an entry of oidcUsers.")],
    blocked: Annotated[bool, argument("False lets them in again.")],
) -> Answer:
    setting = oidc_users.set_blocked(info.context.db, info.context.caller, ids.row_id(oidc_user_id), blocked)
    return await answer(setting, result=blocked)


@strawberry.type
class Query:
    oidc_users: Connection[OidcUser] = field(
        "The tenant's OIDC users, newest first. For admins.", _oidc_users
    )


@strawberry.type
class Mutation:
    set_oidc_user_blocked: OidcUserBlockedPayload = field(
        "Refuses an OIDC user's tokens and stops their schedules, at once. For admins.", _set_blocked
    )
