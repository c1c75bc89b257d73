"""Repeating schedules."""

import datetime as dt
from itertools import islice
from typing import Annotated, Any

import strawberry
from strawberry.scalars import JSON

from db.model.codes import Role
from db.model.setup import Clock
from db.setup import credentials, schedules, tenants, waiting_runs
from db.setup.schedules import ScheduleRow
from domain.basics import checks
from domain.foundation.setup import timing
from domain.unattended.schedules import save
from domain.unattended.schedules.owners import acting_owner
from graph import lookups
from graph.context import Info
from graph.describe import argument, field, given, optional
from graph.types.access import Scope, User
from graph.types.batches.batches import Batch
from graph.types.filters import (
    Condition,
    ConditionInput,
    DocumentFilter,
    SavedFilter,
    to_conditions,
    to_filter,
)

Count = Annotated[int, argument("How many, 100 at most.")]
Since = Annotated[dt.datetime | None, argument("Left out: now.")]


async def clock(info: Info) -> Clock:
    async def load_all(keys: list[None]) -> list[Clock]:
        return [await info.context.one(tenants.clock(info.context.caller.tenant_id))] * len(keys)

    return await info.context.load("clock", None, load_all)


def upcoming(cron: str, zone: str, count: int, after: dt.datetime) -> list[dt.datetime]:
    checks.between(count, 0, 100, "count")
    checks.date(after, "after")
    return list(islice(timing.ticks(cron, zone, after), count))


async def _time_zone(root: ScheduleRow, info: Info) -> str:
    return timing.zone_of(root, await clock(info))


async def _next_runs(
    root: ScheduleRow, info: Info, count: Count = 5, after: Since = None
) -> list[dt.datetime]:
    now = await clock(info)
    return (
        upcoming(root.cron, timing.zone_of(root, now), count, after or now.now)
        if timing.has_ticks(root)
        else []
    )


async def _owner_may_submit(root: ScheduleRow, info: Info) -> bool:
    valid = await info.context.children("user_id", root.owner_id, credentials.valid_of_users)
    return acting_owner(root, valid) is not None


def _can_edit(root: ScheduleRow, info: Info) -> Any:
    async def load_all(keys: list[str]) -> list[bool]:
        editable = set(await info.context.all(schedules.editable(info.context.reach, keys)))
        return [key in editable for key in keys]

    return info.context.caller.has(Role.OPERATOR) and info.context.load("editable", root.key, load_all)


def _in_words(root: ScheduleRow) -> str:
    return f"After each batch of {root.after}" if root.after else timing.in_words(root.cron)


def _waiting_runs(root: ScheduleRow, info: Info) -> Any:
    async def load_all(keys: list[str]) -> list[int]:
        backlogs = dict(await info.context.all(waiting_runs.backlogs(root.tenant_id, keys)))
        return [backlogs.get(key, 0) for key in keys]

    return info.context.load("waiting runs", root.key, load_all) if root.after else 0


def _scopes(root: ScheduleRow, info: Info) -> Any:
    return None if root.scopes is None else info.context.reach.within(root.scopes).places


def _last_batches(root: ScheduleRow, info: Info) -> Any:
    ids = root.last_batch_ids
    return None if ids is None else [lookups.batch(info, each) for each in ids]


@strawberry.type(description="A select-all that is submitted again and again.")
class Schedule:
    key: str = field("Identifies it within the tenant.")
    conversion_key: str = field("The conversion that it submits.")
    label: str | None = field("The label of its batches.")
    cron: str = field("When it fires, as five cron fields. Empty if it has `after`.")
    after: str | None = field("The conversion that it follows: it runs each time a batch of that ends.")
    cron_text: str = field("When it fires, in English.", _in_words)
    waiting_runs: int = field("Ends of batches that it has yet to run after.", _waiting_runs)
    time_zone: str = field("The zone of its cron fields, and of its documents' dates.", _time_zone)
    has_own_time_zone: bool = field(
        "False if it follows its company's, or the tenant's.", lambda root: root.time_zone is not None
    )
    version: str = field("Changes when it is edited. See expectedVersion.", lambda root: save.version(root))
    active: bool = field("Whether it fires.")
    filter: SavedFilter = field("What each run takes.")
    filter_rules: list[Condition] | None = field("Its own rules. Null if it follows the definition's.")
    scopes: list[Scope] | None = field(
        "Those of whoever last set its filter, as far as they are yours. Null: the whole tenant.",
        _scopes,
    )
    options: JSON = field("The options of its batches.", lambda root: root.options or {})
    owner: User = field(
        "Who edited it last. It runs with their rights.", lookups.follow(lookups.user, "owner_id")
    )
    owner_may_submit: bool = field(
        "False once its owner has no credential that it could run with.", _owner_may_submit
    )
    can_edit: bool = field("Whether you may edit, take over or delete it. Pausing needs less.", _can_edit)
    next_runs: list[dt.datetime] = field(
        "When it will fire. Empty while it is inactive, or has `after`.", _next_runs
    )
    last_run_at: dt.datetime | None = field("When it last fired.")
    last_error: str | None = field("Why its last run could not submit.")
    last_batches: list[Batch | None] | None = field(
        "What its last run started, with null for a deleted one. Null unless that run submitted.",
        _last_batches,
    )


@strawberry.input(description="Creates the schedule, or changes only the fields given.")
class ScheduleInput:
    key: str = field("Identifies it within the tenant.")
    conversion_key: str | None = optional(
        "The key of a SCHEDULE conversion. Needed when new.", name="conversion"
    )
    label: str | None = optional("A label for its batches.")
    cron: str | None = optional("Minute, hour, day of month, month and day of week. It replaces `after`.")
    after: str | None = optional(
        "The key of a conversion, in place of `cron`. As each of its batches ends, this takes what it made."
    )
    time_zone: str | None = optional("Left out when new, or null: that of the filter's company.")
    active: bool | None = optional("True when new.")
    filter: DocumentFilter | None = optional(
        "What each run takes. It may have a datePreset or dates such as today+1, but no fixed dates."
    )
    filter_rules: list[ConditionInput] | None = optional("Left out when new, or null: the definition's.")
    options: JSON | None = optional("An object with values for the conversion's options.")
    expected_version: str | None = optional(
        "Refuse the save unless it has this version. Empty: unless it is new."
    )


def to_changes(input_: ScheduleInput) -> dict[str, Any]:
    changes = given(input_, without=("key", "expected_version"))
    if changes.get("filter") is not None:
        changes["filter"] = to_filter(input_.filter)
    if changes.get("filter_rules") is not None:
        changes["filter_rules"] = to_conditions(input_.filter_rules)
    return changes


@strawberry.type(description="A common way to repeat.")
class SchedulePreset:
    label: str = field("In words.", lambda root: root[0])
    cron: str = field("As five cron fields.", lambda root: root[1])


@strawberry.type(description="What one filter rule lets into a repeating run.")
class RulePreview:
    rule: Condition = field("The rule.")
    records: int | None = field("How many a run with only this rule would take. Null if it is invalid.")
    without_value: int | None = field("How many of those have no value in the rule's field.")
    error: str | None = field("Why it is invalid.")


@strawberry.type(description="What a run of a schedule would take now.")
class SchedulePreview:
    records: int | None = field("How many. Null if a rule is invalid.")
    rules: list[RulePreview] = field("Its rules, or else the definition's.")
