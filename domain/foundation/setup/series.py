"""Drawing numbers from a series, and setting one up."""

import datetime as dt
from dataclasses import asdict, dataclass, replace

from db.core.database import Transaction, changes_setup
from db.core.session import Session
from db.model.activity import Action
from db.model.codes import Reason, Role
from db.model.setup import ALL_YEARS, Clock, SeriesRow
from db.setup import companies, series, tenants
from domain.basics import checks
from domain.basics.days import local_day
from domain.basics.errors import invalid, refusal
from domain.basics.patch import Changes, patched
from domain.foundation.access.caller import Caller
from domain.foundation.activity import topics, wording
from domain.foundation.activity.recording import record, record_no_change
from domain.foundation.setup import numbering
from domain.foundation.setup.places import load_kinds, load_places
from domain.foundation.setup.series_starts import NextNumber, moved_in_year, starts_after_change
from domain.foundation.setup.versions import check_expected


@dataclass(slots=True)
class Draw:
    numbers: list[str]
    run: str  # serials have no gap within one run
    first_serial: int
    document_ids: list[int]


@dataclass(slots=True)
class SeriesYear:
    year: int
    next_number: int


@dataclass(slots=True, kw_only=True)
class SeriesToday(SeriesRow):
    next_number: int
    year: int | None
    other_years: list[SeriesYear]


async def draw(
    tx: Transaction, tenant_id: int, company: str, kind: str, *, day: dt.date, branch: str | None, count: int
) -> Draw:
    """The series stays locked until the commit, and a rollback gives the numbers back."""
    drawing = series.draw(tenant_id, company, kind, day, count, ids=0 if kind == numbering.BATCHES else count)
    drawn = await tx.first(drawing)
    if drawn is None:
        default = numbering.default_series(company, kind)
        default.first_number = (await _highest_taken(tx, tenant_id, default)).get(ALL_YEARS, 0) + 1
        await tx.run(series.create(tenant_id, default))
        drawn = await tx.one(drawing)
    return latest(drawn, count, day, branch)


def latest(row: series.WithIds, count: int, day: dt.date, branch: str | None) -> Draw:
    """The last `count` numbers that the series has issued."""
    period = numbering.period(row, day)
    end = numbering.next_serial(row, period)
    serials = range(end - count, end)
    numbers = numbering.numbers(row, serials, day, branch)
    return Draw(numbers, f"{row.edition}/{period}", serials[0], row.document_ids[:count])


async def _highest_taken(session: Session, tenant_id: int, row: SeriesRow) -> dict[str, int]:
    finding = series.highest_serials(tenant_id, row, numbering.as_regex(row), *numbering.groups(row))
    return dict(await session.all(finding))


async def list_series(session: Session, caller: Caller, *, with_unused: bool = False) -> list[SeriesToday]:
    caller.require(Role.ADMIN)
    clock = await session.one(tenants.clock(caller.tenant_id))
    rows = list(await session.all(series.of_tenant(caller.tenant_id)))
    if with_unused:
        made = (await load_kinds(session, caller.tenant_id)).made
        keys = {
            (each.code, kind) for each in await session.all(companies.visible(caller.reach)) for kind in made
        }
        keys.add((numbering.BATCHES, numbering.BATCHES))
        rows += [numbering.default_series(*key) for key in keys - {(row.company, row.kind) for row in rows}]
        rows.sort(key=lambda row: (row.company, row.kind))
    return [_as_of_today(row, clock) for row in rows]


def _today(row: SeriesRow, clock: Clock) -> dt.date:
    return local_day(clock.now, clock.zone(row.company))


def _as_of_today(row: SeriesRow, clock: Clock) -> SeriesToday:
    today = _today(row, clock)
    present, year = numbering.period(row, today), numbering.year_of(row, today)
    others = [
        SeriesYear(numbering.year_named(name, near=year), numbering.next_serial(row, name))
        for name in sorted((row.starts | row.issued).keys() - {present})
    ]
    return SeriesToday(
        **asdict(row),
        next_number=numbering.next_serial(row, present),
        year=year if row.yearly_restart else None,
        other_years=others,
    )


@changes_setup
async def save_series(
    tx: Transaction,
    caller: Caller,
    company: str | None,
    kind: str | None,
    changes: Changes,
    next_number: int | None,
    year: int | None,
    expected: Changes,
) -> SeriesToday:
    """A change begins a new edition, with counts of its own."""
    caller.require(Role.ADMIN)
    key = await _checked_key(tx, caller, company, kind)
    stored = {(row.company, row.kind): row for row in await tx.all(series.of_tenant(caller.tenant_id))}
    clock = await tx.one(tenants.clock(caller.tenant_id))
    before = stored.get(key) or numbering.default_series(*key)
    wanted, current = patched(before, changes), _as_of_today(before, clock)
    numbering.check_series(wanted)
    today = _today(wanted, clock)
    given = _checked_next(wanted, next_number, year, today)
    if key in stored and wanted == before and (given is None or _is_next(before, given)):
        record_no_change(tx)
        return current
    _check_as_seen(current, changes, expected)
    highest = await _highest_taken(tx, caller.tenant_id, wanted)
    starts = starts_after_change(before, wanted, given, today, highest)
    wanted = replace(wanted, starts=starts, issued={}, moved_in_year=moved_in_year(before, wanted, given))
    await tx.run(series.restart(caller.tenant_id, wanted))
    saved = _as_of_today(wanted, clock)
    record(
        tx,
        caller,
        Action.SERIES_SAVED,
        topics.ADMINS._replace(company=company).about("series", *key),
        _described(saved, current, next_number, year),
    )
    return saved


def _check_as_seen(current: SeriesToday, changes: Changes, expected: Changes) -> None:
    """With another year, `expected` has that year's next number, or none if it had none."""
    seen = dict(expected)
    year = seen.pop("year", current.year)
    if year != current.year:
        present = next((each.next_number for each in current.other_years if each.year == year), None)
        if seen.pop("next_number", None) != present:
            state = f"now goes on at {present}" if present else "has no next number"
            message = f"In {year} this series {state}, so nothing was saved. Open it again."
            raise refusal(Reason.VERSION_CHANGED, message, "expected")
    check_expected(current, changes, seen, "This series", "expected")


def _checked_next(row: SeriesRow, serial: int | None, year: int | None, today: dt.date) -> NextNumber | None:
    checks.between(serial, 1, numbering.LAST_START, "input", "nextNumber")
    checks.between(year, 1900, 9999, "input", "year")
    if year and not (serial and row.yearly_restart):
        raise invalid("A year needs its next number, and a series that restarts yearly.", "input", "year")
    return NextNumber(serial, numbering.first_day(row, year) if year else today) if serial else None


def _is_next(row: SeriesRow, given: NextNumber) -> bool:
    is_known = not numbering.unknown_next_number(row, given.day)
    return is_known and given.serial == numbering.next_serial(row, numbering.period(row, given.day))


def _described(saved: SeriesToday, before: SeriesToday, next_number: int | None, year: int | None) -> str:
    numbered = f"the {wording.kind_name(saved.kind)}s of {saved.company}" if saved.company else "batches"
    changes = wording.changes(
        before, saved, without=["starts", "issued", "moved_in_year", "year", "other_years"]
    )
    if year not in (None, saved.year):
        changes += f"{changes and ', '}next number of {year} to {next_number}"
    return f"Set the numbering of {numbered}{changes and ': '}{changes}."


async def _checked_key(
    tx: Transaction, caller: Caller, company: str | None, kind: str | None
) -> tuple[str, str]:
    if company is None and kind is None:
        return numbering.BATCHES, numbering.BATCHES
    if company is None or kind is None:
        raise invalid(
            "Give a company and a kind for document numbers, or neither for batch numbers.", "input"
        )
    (await load_kinds(tx, caller.tenant_id)).check_known(kind, "input", "kind")
    checks.code(company, "input", "company")
    (await load_places(tx, caller.tenant_id)).check_company(company, "input", "company")
    return company, kind
