"""Writing a file's entries, a slice at a time, in one transaction."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from pydantic.alias_generators import to_camel

from db.core.database import Transaction, transactional
from db.documents import stock
from db.model.access import Place
from db.model.setup import AccountRow
from db.model.tidying import tidy
from db.setup import layouts
from domain.basics.limits import LISTED_FAULTS
from domain.basics.patch import Changes
from domain.conversions.stock import write_stock
from domain.documents.saving.inputs import StockInput
from domain.exchange.imports.entries import Entry, place_faults
from domain.exchange.imports.errors import Note
from domain.exchange.imports.layouts.saved import keep_layout, keep_payments
from domain.exchange.imports.options import Mode
from domain.exchange.imports.prefixing import keep_earlier_numbers
from domain.exchange.imports.reading.reader import Reading
from domain.exchange.imports.reading.slices import Slices
from domain.exchange.imports.report import Change, FileHasNewPlaces, FileHasProblems, Move, Rehearsed, Report
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import Log, logged
from domain.foundation.setup.accounts import write_accounts

# Small enough that neither other requests nor the open transaction wait long for one slice.
SLICE_ROWS = 2_000
_NOT_KEPT = "To keep what these payment methods mean, save a layout with a key that has no limits."

# Counts what it has written, and gives each entry that it refuses its problems.
Write = Callable[[Transaction, Caller, Log, Sequence[Entry[Any]], Slices[Any], Report], Awaitable[None]]


@transactional
async def write_entries(
    tx: Transaction, caller: Caller, reading: Reading[Any], write: Write, mode: Mode
) -> Report:
    report = Report(reading.total, reading.mapping.ignored, reading.layout.name, mode)
    for note in reading.notes:
        report.note(note)
    if mode.save_layout is not None:
        await keep_layout(tx, caller, reading.as_layout(mode.save_layout))
    elif (header := reading.answered_column) and not await keep_payments(tx, caller, reading.layout, header):
        report.note(Note(None, header, _NOT_KEPT))
    prefix = reading.layout.options.number_prefix or ""
    other_prefixes = {"", *await tx.all(layouts.prefixes_with(caller.tenant_id, prefix))} - {prefix}
    with logged(tx, caller, means=" by import") as log:
        async with aclosing(Slices(reading, SLICE_ROWS)) as slices:
            async for piece in slices:
                if other_prefixes:
                    await keep_earlier_numbers(tx, caller.tenant_id, piece, prefix, other_prefixes)
                await write(tx, caller, log, piece, slices, report)
                await tx.write_activity()
                for entry in piece:
                    if entry.problems:
                        report.skip(entry.problems)
    if report.has_problems:
        raise FileHasProblems(report)
    if report.has_unwanted_places:
        raise FileHasNewPlaces(report)
    if mode.dry_run:
        raise Rehearsed(report)
    return report


async def write_account_slice(
    tx: Transaction,
    caller: Caller,
    log: Log,
    piece: Sequence[Entry[Changes]],
    _: Slices[Changes],
    report: Report,
) -> None:
    saved = await write_accounts(tx, caller, log, [entry.value for entry in piece if entry.value])
    place_faults(saved.faults, [entry for entry in piece if entry.value])
    report.created += saved.created
    report.changed += saved.changed
    report.places.update(Place(each.value["company"]) for each in piece if each.value and not each.problems)
    report.new_places += saved.new_places
    for before, after in saved.changed_accounts[: LISTED_FAULTS - len(report.changes)]:
        report.change(_account_change(before, after))


def _account_change(before: AccountRow, after: AccountRow) -> Change:
    old, new = ({k: "" if v is None else str(v) for k, v in asdict(x).items()} for x in (before, after))
    moves = {to_camel(name): Move(old[name], new[name]) for name in new if old[name] != new[name]}
    return Change(after.code, list(moves), None, None, None, moves)


async def write_stock_slice(
    tx: Transaction,
    caller: Caller,
    log: Log,
    piece: Sequence[Entry[StockInput]],
    _: Slices[StockInput],
    report: Report,
) -> None:
    given = [entry.value for entry in piece if entry.value]
    before = await _stock_on_hand(tx, caller, given)
    saved = await write_stock(tx, caller, log, given)
    place_faults(saved.faults, [entry for entry in piece if entry.value])
    report.new_places += saved.new_places
    for entry in piece:
        if (level := entry.value) and not entry.problems:
            old = before.get((level.company, level.branch, tidy(level.item)))
            report.places[Place(level.company, level.branch)] += 1
            report.created += old is None
            report.changed += old not in (None, level.on_hand)


async def _stock_on_hand(
    tx: Transaction, caller: Caller, levels: Sequence[StockInput]
) -> dict[tuple[str, str, str], Decimal]:
    items = defaultdict(list)
    for level in levels:
        if "\0" not in level.company + level.branch + level.item:  # PostgreSQL would refuse the whole query
            items[level.company, level.branch].append(tidy(level.item))
    return {
        (company, branch, stored.item): stored.on_hand
        for (company, branch), wanted in items.items()
        for stored in await tx.all(stock.levels(caller.reach, company, branch, wanted))
    }
