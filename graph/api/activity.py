"""Reading the activity log."""

from typing import Annotated

import strawberry

from db.activity import histories, lists
from db.setup import users
from domain.basics import checks
from graph import ids
from graph.context import Info
from graph.describe import argument, field, filled, optional
from graph.types.activity import Activity
from graph.types.pages import After, Connection, First, Pages, paged


@strawberry.input(description="Which entries. All that is given must hold.")
class ActivityFilter:
    document_id: strawberry.ID | None = optional("This document's history, also once it is deleted.")
    batch_id: strawberry.ID | None = optional("What was done to this batch, and to the documents it made.")
    user_id: strawberry.ID | None = optional("What this user did.")
    user_name: str | None = optional("What any user of exactly this name did.")


async def _to_filter(info: Info, given: ActivityFilter) -> lists.ActivityFilter:
    values = filled(given)
    name = checks.text(values.pop("user_name", None), "filter", "userName")
    row_ids = {key: ids.row_id(each) for key, each in values.items()}
    user_ids = [row_ids.pop("user_id")] if "user_id" in row_ids else None
    if name:
        named = await info.context.all(users.named(info.context.caller.tenant_id, name))
        user_ids = [each for each in named if user_ids is None or each in user_ids]
    return lists.ActivityFilter(**row_ids, user_ids=user_ids)


async def _activity(
    info: Info,
    filter: Annotated[ActivityFilter | None, argument("Which entries. Left out: all.")] = None,
    first: First = 50,
    after: After = None,
) -> Pages:
    caller, wanted = info.context.caller, await _to_filter(info, filter or ActivityFilter())
    if wanted.document_id is not None:
        return paged(info, histories.matching(caller.reach, wanted), first, after)
    return paged(info, lists.newest_first(caller.reach, caller.roles, wanted), first, after)


@strawberry.type
class Query:
    activity: Connection[Activity] = field("Who did what, when and why. Newest first.", _activity)
