"""Writing a file's entries, a slice at a time, in one transaction."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

from db.core.database import Transaction, transactional
from db.documents import stock
from domain.access.caller import Caller
from domain.documents.saving.inputs import DocumentInput, StockInput
from domain.documents.saving.save import write_documents
from domain.errors import Fault
from domain.imports.entries import Entry
from domain.imports.errors import Problem
from domain.imports.reader import Reading
from domain.imports.report import FileHasProblems, Report
from domain.setup.stock import write_stock

# Small enough that neither other requests nor the open transaction wait long for one slice.
SLICE_ROWS = 2_000


class Written(NamedTuple):
    faults: Sequence[Fault]  # one for each value that was left out; its position is second in the path
    created: int
    changed: int
    ignored: Sequence[Fault] = ()


Write = Callable[[Transaction, Caller, Sequence[Any]], Awaitable[Written]]


@transactional
async def write_entries(
    tx: Transaction, caller: Caller, reading: Reading[Any], write: Write, *, skip_invalid: bool
) -> Report:
    report = Report(reading.total, reading.ignored_columns, list(reading.notes))
    entries = iter(reading)
    while piece := await asyncio.to_thread(_next_slice, entries):
        readable = [entry for entry in piece if not entry.problems]
        written = await write(tx, caller, [entry.value for entry in readable])
        for fault in written.faults:
            readable[int(fault.path[1])].problems = [_located(fault, readable)]
        report.ignore([_located(notice, readable) for notice in written.ignored])
        for entry in piece:
            if entry.problems:
                report.skip(entry.problems)
        report.created += written.created
        report.changed += written.changed
    if report.skipped and not skip_invalid:
        raise FileHasProblems(report)
    report.unchanged = report.total - report.created - report.changed - report.skipped
    return report


def _located(fault: Fault, entries: Sequence[Entry[Any]]) -> Problem:
    return entries[int(fault.path[1])].locate(replace(fault, path=fault.path[2:]))


def _next_slice(entries: Iterator[Entry[Any]]) -> list[Entry[Any]]:
    piece = []
    rows = 0
    for entry in entries:
        piece.append(entry)
        rows += len(entry.rows)
        if rows >= SLICE_ROWS:
            break
    return piece


async def write_document_slice(tx: Transaction, caller: Caller, given: Sequence[DocumentInput]) -> Written:
    saved = await write_documents(tx, caller, given)
    return Written(saved.faults, saved.created, saved.changed, saved.ignored)


async def write_stock_slice(tx: Transaction, caller: Caller, given: Sequence[StockInput]) -> Written:
    before = await _stock_on_hand(tx, caller, given)
    faults = await write_stock(tx, caller, given)
    refused = {fault.path[1] for fault in faults}
    created = changed = 0
    for position, level in enumerate(given):
        if position not in refused:
            old = before.get((level.company, level.branch, level.item))
            created += old is None
            changed += old not in (None, level.on_hand)
    return Written(faults, created, changed)


async def _stock_on_hand(
    tx: Transaction, caller: Caller, levels: Sequence[StockInput]
) -> dict[tuple[str, str, str], Decimal]:
    items = defaultdict(list)
    for level in levels:
        if "\0" not in level.company + level.branch + level.item:  # PostgreSQL would refuse the whole query
            items[level.company, level.branch].append(level.item)
    return {
        (company, branch, stored.item): stored.on_hand
        for (company, branch), wanted in items.items()
        for stored in await tx.all(stock.levels(caller.reach, company, branch, wanted))
    }
