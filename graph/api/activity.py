"""Reading the activity log."""

from typing import Annotated

import strawberry

from db.activity import histories, lists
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


def _activity(
    info: Info,
    filter: Annotated[ActivityFilter | None, argument("Which entries. Left out: all.")] = None,
    first: First = 50,
    after: After = None,
) -> Pages:
    caller, given = info.context.caller, filled(filter) if filter else {}
    wanted = lists.ActivityFilter(**{name: ids.row_id(each) for name, each in given.items()})
    if wanted.document_id is not None:
        return paged(info, histories.matching(caller.reach, wanted), first, after)
    return paged(info, lists.newest_first(caller.reach, caller.roles, wanted), first, after)


@strawberry.type
class Query:
    activity: Connection[Activity] = field("Who did what, when and why. Newest first.", _activity)
