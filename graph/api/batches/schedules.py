"""Repeating schedules."""

import datetime as dt
from typing import Annotated, Any

import strawberry

from db.setup import schedules
from domain.basics import checks
from domain.foundation.setup import timing
from domain.unattended.schedules.preview import preview_schedule
from domain.unattended.schedules.save import delete_schedule, save_schedule
from graph.context import Info
from graph.describe import argument, field, filled
from graph.types.batches.schedules import (
    Count,
    Schedule,
    ScheduleInput,
    SchedulePreset,
    SchedulePreview,
    clock,
    to_changes,
    upcoming,
)
from graph.types.errors import Answer, DeletePayload, Payload, answer, answer_with
from graph.types.pages import Connection, pages_of

Key = Annotated[str, argument("The schedule's key.")]


def _schedule(info: Info, key: Key) -> Any:
    return info.context.first(schedules.by_key(info.context.reach, key))


async def _cron_runs(
    info: Info,
    cron: Annotated[str, argument("Five cron fields.")],
    time_zone: Annotated[str | None, argument("Left out: the tenant's.")] = None,
    count: Count = 5,
) -> list[dt.datetime]:
    timing.check_cron(cron, "cron")
    checks.time_zone(time_zone, "timeZone")
    now = await clock(info)
    return upcoming(cron, time_zone or now.tenant_zone, count, now.now)


def _preview(info: Info, input: Annotated[ScheduleInput, argument("As for saveSchedule.")]) -> Any:
    return preview_schedule(info.context, info.context.caller, input.key, to_changes(input))


async def _save(info: Info, input: Annotated[ScheduleInput, argument("The schedule.")]) -> Answer:
    changes, expected = to_changes(input), filled(input).get("expected_version")
    return await answer(
        info, save_schedule, input.key, changes, can_send=info.context.can_send, expected_version=expected
    )


async def _delete(info: Info, key: Key) -> Answer:
    return await answer_with(key, info, delete_schedule, key)


@strawberry.type(description="The answer to saveSchedule.")
class SchedulePayload(Payload):
    result: Schedule | None = field("The schedule as it is now.", name="schedule")


@strawberry.type
class Query:
    schedules: Connection[Schedule] = field(
        "The schedules that take only what is in your scope.",
        pages_of(lambda caller: schedules.visible(caller.reach)),
    )
    schedule: Schedule | None = field("One schedule.", _schedule)
    schedule_presets: list[SchedulePreset] = field(
        "Common ways to repeat.", lambda: list(timing.PRESETS.items())
    )
    preview_schedule: SchedulePreview = field(
        "What a run would take now, had you saved this. For operators.", _preview
    )
    cron_runs: list[dt.datetime] = field("When a cron expression would next fire.", _cron_runs)


@strawberry.type
class Mutation:
    save_schedule: SchedulePayload = field(
        "Creates or changes a schedule, and makes you its owner. Pausing or resuming does not.", _save
    )
    delete_schedule: DeletePayload = field("Removes a schedule. Its batches stay.", _delete)
