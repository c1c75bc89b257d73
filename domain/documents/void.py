"""Voiding made documents: their quantity and stock go back, and their numbers stay."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from db.core.database import Transaction, transactional
from db.documents import document_lines, documents, open_documents, pools, stock
from db.documents.stock import Amount, Store
from db.model.access import Reach
from db.model.codes import DocumentStatus, EventType, Reason, Role
from db.model.documents import EXACT, Document, Line
from db.outbox import events
from domain.access.caller import Caller
from domain.documents import money
from domain.documents.hold import switch_hold
from domain.documents.loading import check_line_count, named_documents
from domain.errors import Fault, Refusal
from domain.wording import plain

Quantities = dict[str, Decimal]  # by item


@transactional
async def void_documents(tx: Transaction, caller: Caller, ids: Sequence[int], *, hold_sources: bool) -> None:
    caller.require(Role.OPERATOR)
    rows = await named_documents(tx, caller.reach, ids)
    check_line_count(rows)
    not_own = [
        Fault(Reason.FORBIDDEN, f"None of your conversions made {row.number}.", document_id=row.id)
        for row in rows
        if not caller.reach.allows(row.conversion_key)
    ]
    if faults := not_own or await void_where_allowed(tx, caller.tenant_id, ids, hold_sources=hold_sources):
        raise Refusal(*(replace(f, path=("documentIds", ids.index(f.document_id))) for f in faults))


async def void_where_allowed(
    tx: Transaction, tenant_id: int, ids: Sequence[int], *, hold_sources: bool
) -> list[Fault]:
    """Voids what it may, and returns why not for the others."""
    lines: defaultdict[int, list[Line]] = defaultdict(list)
    for line in await tx.all(document_lines.of_documents(ids)):  # a made document's lines never change
        lines[line.document_id].append(line)
    source_line_ids = [line.source_line_id or 0 for own in lines.values() for line in own]
    source_of = {o.line_id: o.document_id for o in await tx.all(document_lines.owners(source_line_ids))}
    everything = list({*ids, *source_of.values()})
    await tx.run(documents.lock(tenant_id, everything))
    rows = {row.id: row for row in await tx.all(documents.by_ids(Reach(tenant_id), everything))}
    in_use = {p.document_id for p in await tx.all(pools.of_documents(ids)) if p.converted or p.held}

    standing = [
        rows[i] for i in dict.fromkeys(ids) if i in rows and rows[i].status is not DocumentStatus.VOID
    ]
    returns = {row.id: _stock_to_return(row, lines[row.id]) for row in standing}
    before = await _lock_stock(tx, tenant_id, standing, returns)
    on_hand = {store: dict(levels) for store, levels in before.items()}
    faults, voided = [], []
    for row in standing:
        levels = on_hand[Store(tenant_id, row.company, row.branch)]
        if fault := _obstacle(row, row.id in in_use, returns[row.id], levels):
            faults.append(fault)
            continue
        voided.append(row)
        for item, quantity in returns[row.id].items():
            levels[item] += quantity

    for store, levels in on_hand.items():
        await tx.run(
            stock.move(store, [Amount(item, now - before[store][item]) for item, now in levels.items()])
        )
    for field, shifts in _pool_shifts(voided, lines).items():
        await tx.run(pools.shift(field, shifts))
    touched = [events.Touched(row.id, row.company, row.branch) for row in voided]
    await tx.run(
        documents.void([row.id for row in voided]),
        events.add_by_place(tenant_id, EventType.DOCUMENTS_VOIDED, touched),
    )
    await tx.run(open_documents.refresh(everything))
    if hold_sources:
        void_ids = {row.id for row in voided}
        sources = {source_of.get(line.source_line_id or 0) for i in void_ids for line in lines[i]} - void_ids
        await switch_hold(tx, tenant_id, [row for row in rows.values() if row.id in sources], on_hold=True)
    return faults


def _stock_to_return(document: Document, lines: Sequence[Line]) -> Quantities:
    returns: Quantities = defaultdict(Decimal)
    for line in lines:
        if line.stocked and document.stock_sign:
            returns[line.item] -= document.stock_sign * line.quantity
    return returns


async def _lock_stock(
    tx: Transaction, tenant_id: int, rows: Sequence[Document], returns: dict[int, Quantities]
) -> dict[Store, Quantities]:
    items: defaultdict[Store, set[str]] = defaultdict(set)
    for row in rows:
        items[Store(tenant_id, row.company, row.branch)].update(returns[row.id])
    return {
        store: {level.item: level.on_hand for level in await tx.all(stock.lock(store, list(items[store])))}
        for store in sorted(items)
    }


def _obstacle(document: Document, in_use: bool, returns: Quantities, on_hand: Quantities) -> Fault | None:
    def refused(code: Reason, why: str) -> Fault:
        return Fault(code, f"{document.number} cannot be voided: {why}", document_id=document.id)

    if document.batch_id is None:
        return refused(Reason.INVALID_INPUT, "no batch made it. Save it as CANCELLED, or delete it.")
    if in_use:
        return refused(Reason.DOCUMENT_LOCKED, "it is itself converted or held. Void or cancel that first.")
    for item, quantity in returns.items():
        if on_hand[item] + quantity < 0:
            why = f"it added {plain(-quantity)} of {item} to stock, and only {plain(on_hand[item])} is left."
            return refused(Reason.NO_STOCK, why)
    return None


def _pool_shifts(voided: Sequence[Document], lines: dict[int, list[Line]]) -> dict[str, list[pools.Shift]]:
    less = EXACT.subtract
    shifts: defaultdict[str, dict[int, pools.Shift]] = defaultdict(dict)
    for row in voided:
        by_line = shifts[row.source_field or ""]
        for line in lines[row.id]:
            source_id = line.source_line_id or 0
            so_far = by_line.get(source_id) or pools.Shift(source_id, Decimal(0))
            amount = money.line_amount(line)
            by_line[source_id] = so_far._replace(
                converted=so_far.converted - line.quantity,
                billed_amount=less(so_far.billed_amount, amount),
                billed_net=less(so_far.billed_net, line.net),
            )
    return {field: list(by_line.values()) for field, by_line in shifts.items()}
