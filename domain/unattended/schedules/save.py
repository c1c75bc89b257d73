"""Creating, changing and deleting a repeating schedule."""

from dataclasses import replace

from db.core import locks
from db.core.database import Transaction, transactional
from db.model import relative_days
from db.model.activity import Action, Topic
from db.model.codes import Reason, Role
from db.model.conditions import DocumentFilter
from db.setup import schedules, tenants, waiting_runs
from db.setup.schedules import ScheduleRow
from domain.basics import checks
from domain.basics.errors import NO_ACCESS, invalid, not_found, refusal
from domain.basics.patch import Changes, patched
from domain.conversions import options, spelling
from domain.conversions.conditions import check_rules
from domain.conversions.filters import check_filter
from domain.conversions.usable import require_schedulable, usable
from domain.exchange.mail.availability import check_send_option
from domain.foundation.access.caller import Caller
from domain.foundation.activity import wording
from domain.foundation.activity.recording import record, record_saved
from domain.foundation.setup import timing
from domain.foundation.setup.versions import check_version, version_of
from domain.unattended.schedules.chains import check_after
from domain.unattended.schedules.owners import load_acting_owner


def version(schedule: ScheduleRow) -> str:
    """Of what can be edited. Neither a run nor a pause changes it."""
    s = schedule
    return version_of(
        s.conversion_key, s.label, s.after or s.cron, s.time_zone, s.filter, s.filter_rules, s.options or {}
    )


def edited(before: ScheduleRow | None, caller: Caller, key: str, changes: Changes) -> ScheduleRow:
    if before is None and "conversion_key" not in changes:  # as when it was deleted meanwhile
        raise invalid(f"This schedule {NO_ACCESS} A new one needs a conversion.", "input", "conversion")
    blank = ScheduleRow(caller.tenant_id, key, caller.user_id, int(caller.credential_id))
    schedule = patched(before or blank, {**changes, **_timing(changes)})
    if before is None or changes.get("filter") is not None:  # only a new filter takes the saver's scopes
        return replace(schedule, scopes=caller.reach.places)
    return schedule


def _timing(changes: Changes) -> Changes:
    """Giving either of cron and after takes away the other."""
    cron, after = changes.get("cron"), changes.get("after")
    if cron and after:
        raise invalid("A schedule runs by a cron or after a conversion. Give only one.", "input", "after")
    if after:
        return {"cron": ""}
    return {"after": None} if cron or "after" in changes else {}


@transactional
async def save_schedule(
    tx: Transaction,
    caller: Caller,
    key: str,
    changes: Changes,
    *,
    can_send: bool,
    expected_version: str | None = None,
) -> ScheduleRow:
    """Whoever edits a schedule becomes its owner, so nobody can borrow wider rights by editing one."""
    caller.require(Role.OPERATOR)
    checks.code(key, "input", "key")
    if changes.keys() & {"after", "conversion_key"}:
        await tx.run(locks.chains(caller.tenant_id))
    before = await tx.first(schedules.lock(caller.tenant_id, key))
    if before and await tx.first(schedules.by_key(caller.reach, key)) is None:
        raise refusal(Reason.FORBIDDEN, "This key cannot be used. Choose another.", "input", "key")
    check_version(expected_version, version(before) if before else None, "schedule")
    schedule = edited(before, caller, key, changes)
    only_switches = changes.keys() == {"active"}
    takes_over = not only_switches or (schedule.active and await load_acting_owner(tx, schedule) is None)
    if before and takes_over:
        await _require_editable(tx, caller, key, "input", "key")
    schedule = await _checked(tx, caller, schedule, is_new=before is None, can_send=can_send)
    follows_the_same = before is not None and before.after == schedule.after
    if schedule.after and not (
        before and follows_the_same and before.conversion_key == schedule.conversion_key
    ):
        await check_after(tx, caller.reach, schedule, schedule.after)

    clock = await tx.one(tenants.clock(caller.tenant_id))
    keeps_tick = before and timing.is_due(before, clock) and schedule.active and schedule.cron == before.cron
    schedule = schedule if keeps_tick else timing.rescheduled(schedule, clock)
    if takes_over:
        credential_id = int(caller.credential_id)
        schedule = replace(schedule, owner_id=caller.user_id, credential_id=credential_id, last_error=None)
    await tx.run(
        schedules.save(schedule) if before else schedules.create(schedule),
        (waiting_runs.try_again if follows_the_same else waiting_runs.forget)(caller.tenant_id, key),
    )
    await _record(tx, caller, before, schedule)
    return schedule


async def _require_editable(tx: Transaction, caller: Caller, key: str, *path: str) -> None:
    """With the caller's rights, or deleted, it would leave out the branches that are added later."""
    if not await tx.all(schedules.editable(caller.reach, [key])):
        message = (
            "This schedule is not limited to your companies and branches, so you can only pause it, "
            "and resume it while its owner may submit."
        )
        raise refusal(Reason.FORBIDDEN, message, *path)


async def _record(tx: Transaction, caller: Caller, before: ScheduleRow | None, after: ScheduleRow) -> None:
    old = before or ScheduleRow(after.tenant_id, after.key, after.owner_id, after.credential_id, options={})
    edits = wording.changes(old, after, without=["next_run_at", "last_error"])
    topic = await _topic(tx, after)
    record_saved(tx, caller, Action.SCHEDULE_SAVED, topic, f"schedule {after.key}", edits, is_new=not before)


async def _topic(tx: Transaction, schedule: ScheduleRow) -> Topic:
    """Whoever has every branch that it takes today sees the schedule, and so the entry."""
    taken = await tx.all(schedules.branches_taken(schedule.tenant_id, schedule.key))
    place = schedule.filter.company, schedule.filter.branch
    topic = Topic(*place, conversion_key=schedule.conversion_key, scopes=taken or schedule.scopes)
    return topic.about("schedule", schedule.key)


async def _checked(
    tx: Transaction, caller: Caller, schedule: ScheduleRow, *, is_new: bool, can_send: bool
) -> ScheduleRow:
    if not schedule.conversion_key:
        raise invalid("A schedule needs a conversion.", "input", "conversion")
    if not schedule.cron and not schedule.after:
        raise invalid("A schedule needs a cron, or a conversion to run after.", "input", "cron")
    checks.name(schedule.conversion_key, "input", "conversion")
    checks.text(schedule.label, "input", "label", longest=checks.LABEL_LENGTH)
    if schedule.cron:
        timing.check_cron(schedule.cron, "input", "cron")
    checks.time_zone(schedule.time_zone, "input", "timeZone")
    check_filter(schedule.filter, "input", "filter")
    _check_no_fixed_dates(schedule.filter)
    company, places = schedule.filter.company, caller.reach.places
    if company and places is not None and all(place.company != company for place in places):
        raise refusal(Reason.FORBIDDEN, f"You have no access to {company}.", "input", "filter", "company")
    check_rules(schedule.filter_rules or (), "input", "filterRules")
    given_options = checks.json_object(schedule.options, "input", "options")
    if given_options.get(options.DOCUMENT_DATE.key) is not None:
        message = (
            "A repeating schedule cannot have a document date: each run dates its documents on its own day."
        )
        raise invalid(message, "input", "options", options.DOCUMENT_DATE.key)
    if schedule.active or is_new:  # one whose conversion is gone can still be switched off
        definition = await usable(tx, caller.reach, schedule.conversion_key, "input", "conversion")
        require_schedulable(definition, "input", "conversion")
        chosen_options = options.checked(definition, given_options, "input", "options")
        check_send_option(definition, chosen_options, can_send, "input", "options")
        await spelling.check_place(tx, caller.reach, schedule.filter, "input", "filter")
        given = (*schedule.filter.where, *(schedule.filter_rules or ()))
        await spelling.check_attributes(tx, caller.reach, definition.source_kind, given, "input", "filter")
    return replace(schedule, options=given_options)


def _check_no_fixed_dates(wanted: DocumentFilter) -> None:
    on_date = any(map(relative_days.fixed_dates, wanted.where))
    for name, is_given in (("dateFrom", wanted.date_from), ("dateTo", wanted.date_to), ("where", on_date)):
        if is_given:
            message = (
                "A repeating schedule cannot have fixed dates. Give a date preset, such as last month, "
                "a date such as today+1, or no dates."
            )
            raise invalid(message, "input", "filter", name)


@transactional
async def delete_schedule(tx: Transaction, caller: Caller, key: str) -> None:
    caller.require(Role.OPERATOR)
    checks.code(key, "key")
    await tx.run(schedules.lock(caller.tenant_id, key))
    schedule = await tx.first(schedules.by_key(caller.reach, key))
    if schedule is None:
        raise not_found("This schedule", "key")
    await _require_editable(tx, caller, key, "key")
    record(tx, caller, Action.SCHEDULE_DELETED, await _topic(tx, schedule), f"Deleted schedule {key}.")
    await tx.run(schedules.delete(caller.tenant_id, key), waiting_runs.forget(caller.tenant_id, key))
