"""What a run of a schedule would take now."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from db.core.session import Session
from db.model.codes import Role
from db.model.conditions import Condition, Match
from db.search import finding, tallies
from db.setup import schedules, tenants
from domain.basics import checks
from domain.basics.patch import Changes
from domain.batches.submit.submission import Submission
from domain.conversions import rules, spelling
from domain.conversions.filters import check_filter
from domain.conversions.usable import converting
from domain.foundation.access.caller import Caller
from domain.foundation.setup import timing
from domain.unattended.schedules.save import edited


@dataclass(frozen=True, slots=True)
class RulePreview:
    rule: Condition
    records: int | None = None
    without_value: int | None = None
    error: str | None = None


@dataclass(frozen=True, slots=True)
class SchedulePreview:
    records: int | None
    rules: Sequence[RulePreview]


async def preview_schedule(session: Session, caller: Caller, key: str, changes: Changes) -> SchedulePreview:
    """As if the caller had saved these changes, and the schedule were due."""
    caller.require(Role.OPERATOR)
    checks.code(key, "input", "key")
    schedule = edited(await session.first(schedules.by_key(caller.reach, key)), caller, key, changes)
    check_filter(schedule.filter, "input", "filter")
    checks.time_zone(schedule.time_zone, "input", "timeZone")
    reach = caller.reach.within(schedule.scopes)
    conversion = await converting(session, reach, schedule.conversion_key, "input", "conversion")
    definition = conversion.definition
    await spelling.check_attributes(session, reach, definition.source_kind, schedule.filter.where, "input")
    given = definition.filter_rules if schedule.filter_rules is None else schedule.filter_rules
    errors = rules.errors_of(given)
    valid = [rule for rule in given if rule not in errors]

    clock = await session.one(tenants.clock(caller.tenant_id))
    wanted = timing.filter_for(schedule, clock, clock.now, clock.now)
    run = Submission(replace(caller, reach=reach), conversion, timing.as_shown(schedule, clock), key, {})
    ruled = run.leaving_later_sources(rules.for_repeating_run(wanted, valid))
    found = finding.sources_of(reach, definition, Match(wanted, latest=ruled.latest, due=ruled.due))
    together, *counts = await session.one(tallies.count_admitted(found, valid, ruled.lenient))
    each = {rule: RulePreview(rule, counts[2 * n], counts[2 * n + 1]) for n, rule in enumerate(valid)}
    return SchedulePreview(
        None if errors else together,
        [each.get(rule) or RulePreview(rule, error=errors[rule]) for rule in given],
    )
