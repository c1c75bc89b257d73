"""Voiding made documents: their quantity and stock go back, and their numbers stay."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from math import inf

from db.core.database import Transaction, transactional
from db.core.session import Session
from db.documents import (
    credit_notes,
    document_lines,
    documents,
    drops,
    lineage,
    open_documents,
    originals,
    pools,
    stock,
)
from db.documents.stock import Amount, Store
from db.model.access import Reach
from db.model.activity import Action
from db.model.codes import DocumentStatus, EventType, Reason, Role
from db.model.documents import Document
from db.model.kinds import CREDIT_NOTE, traits
from db.outbox import events, mails
from db.postings import counts, postings, unposted
from domain.basics import checks
from domain.basics.errors import Fault, Refusal
from domain.documents import rebilling, void_obstacles
from domain.documents.corrections.handing_back import hand_back_refunds
from domain.documents.corrections.review import review_edited
from domain.documents.credits.voiding import Rooms, makes_room
from domain.documents.dropping.rests import Restoring
from domain.documents.hold import switch_hold
from domain.documents.loading import check_line_count, named_documents, with_lines
from domain.documents.saving.save import Saved
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import Log, logged
from domain.foundation.setup.places import read_places

Quantities = dict[str, Decimal]  # by item


@transactional
async def void_documents(
    tx: Transaction, caller: Caller, ids: Sequence[int], *, hold_sources: bool, reason: str | None = None
) -> Saved:
    caller.require(Role.OPERATOR)
    reason = checked_reason(reason)
    rows = await named_documents(tx, caller.reach, ids)
    check_line_count(rows)
    not_own = list(filter(None, map(caller.barred_from, rows)))
    with logged(tx, caller, reason=reason) as log:
        faults = not_own or await void_where_allowed(
            tx, log, caller.tenant_id, ids, hold_sources=hold_sources
        )
    if faults:
        raise Refusal(*(replace(f, path=("documentIds", ids.index(f.document_id))) for f in faults))
    return Saved(list(ids), ignored=await not_held(tx, ids) if hold_sources else [])


async def not_held(session: Session, ids: Sequence[int] = (), batch_id: int | None = None) -> list[Fault]:
    """What was void already holds nothing, or a resent call would undo a release."""
    return [
        Fault(Reason.SAVE_IGNORED, f"{source} was not put on hold, since {made} was void already.", (), own)
        for own, source, made in await session.all(lineage.unheld_sources_of_void(ids, batch_id))
    ]


def checked_reason(reason: str | None) -> str | None:
    return checks.text(reason and reason.strip(), "reason")


async def void_where_allowed(
    tx: Transaction, log: Log, tenant_id: int, ids: Sequence[int], *, hold_sources: bool
) -> list[Fault]:
    """Voids what it may, and returns why not for the others."""
    source_ids = await tx.all(lineage.source_document_ids(ids))  # a made document's lines never change
    may_rebill = await tx.one(documents.any_of_kind(ids, CREDIT_NOTE))  # by the time that it is locked
    invoice_ids = await tx.all(credit_notes.credited_invoice_ids(ids))
    credited = [*invoice_ids, *source_ids] if may_rebill else invoice_ids
    with_rests = {each.document_id for each in await tx.all(drops.of_targets(ids))}
    further = [*credited, *with_rests]  # the sources of these may change too
    order_ids = await tx.all(lineage.source_document_ids(further)) if further else []
    everything = list({*ids, *source_ids, *order_ids, *invoice_ids})
    await tx.run(documents.lock(tenant_id, everything))
    needed = everything if may_rebill or hold_sources else ids
    rows = {row.id: row for row in await tx.all(documents.by_ids(Reach(tenant_id), needed))}
    standing = [
        rows[i] for i in dict.fromkeys(ids) if i in rows and rows[i].status is not DocumentStatus.VOID
    ]
    standing.sort(key=lambda row: -row.id if makes_room(row) else -inf)  # after those that used the room
    rooms = await Rooms.load(tx, tenant_id, standing)
    await tx.run(mails.lock_of_documents(ids))
    obstacle = await _load_rule(tx, tenant_id, ids)

    returns = await _stock_to_return(tx, standing)
    rests = await Restoring.load(tx, tenant_id, ids if with_rests else [])
    for row in standing:
        for item, quantity in rests.stock_moves(row).items():
            returns[row.id][item] += quantity
    before = await _lock_stock(tx, tenant_id, standing, returns)
    on_hand = {store: dict(levels) for store, levels in before.items()}
    faults: list[Fault] = []
    voided: list[Document] = []
    for row in standing:
        levels = on_hand[Store(tenant_id, row.company, row.branch)]
        fault = obstacle(row, returns[row.id], levels, rests.obstacle(row, levels))
        fault = fault or rooms.obstacle(row, voided)
        if fault := fault or (await _undo_rebilling(tx, tenant_id, row, rows) if row.rebills else None):
            faults.append(fault)
            continue
        voided.append(row)
        log.document(Action.DOCUMENT_VOIDED, "Voided {}", row)
        for item, quantity in returns[row.id].items():
            levels[item] += quantity

    for store, levels in on_hand.items():
        await tx.run(
            stock.move(store, [Amount(item, now - before[store][item]) for item, now in levels.items()])
        )
    for field in {row.source_field or "" for row in voided}:
        await tx.run(pools.give_back(field, [row.id for row in voided if row.source_field == field]))
    await hand_back_refunds(tx, tenant_id, voided)
    void_ids = [row.id for row in voided]
    if invoice_ids:
        await tx.run(credit_notes.give_back_goods(void_ids))
    touched = [events.Touched(row.id, row.company, row.branch) for row in voided]
    await tx.run(
        documents.void(void_ids),
        mails.withdraw(void_ids),
        unposted.remove_void(void_ids),
        counts.refit([*source_ids, *invoice_ids]),
        events.add_by_place(tenant_id, EventType.DOCUMENTS_VOIDED, touched),
    )
    await rests.write(tx, log, voided)
    if invoice_ids:
        await _cancel_one_step_returns(tx, log, tenant_id, void_ids, rows)
    await tx.run(open_documents.refresh(everything))
    await review_edited(tx, tenant_id, [*source_ids, *order_ids])
    if hold_sources:
        held_ids = set(await tx.all(lineage.source_document_ids(void_ids))) - set(void_ids)
        held = [rows[i] for i in sorted(held_ids) if not traits(rows[i].kind).is_booked]
        await switch_hold(tx, log, tenant_id, held, on_hold=True)
    return faults


async def _cancel_one_step_returns(
    tx: Transaction, log: Log, tenant_id: int, void_ids: Sequence[int], rows: Mapping[int, Document]
) -> None:
    """Nobody has asked for such a return, so it must not be credited again with the others."""
    ids = await tx.all(originals.one_step_among(await tx.all(lineage.source_document_ids(void_ids))))
    touched = [events.Touched(i, rows[i].company, rows[i].branch) for i in ids]
    for i in ids:
        log.document(Action.DOCUMENT_CANCELLED, "Cancelled {}, since its credit note is void", rows[i])
    await tx.run(documents.cancel(ids), events.add_by_place(tenant_id, EventType.DOCUMENTS_SAVED, touched))


async def obstacles(session: Session, tenant_id: int, rows: Sequence[Document]) -> dict[int, Fault | None]:
    """What `void_where_allowed` would find for each alone."""
    standing = {row.id: row for row in rows if row.status is not DocumentStatus.VOID}
    obstacle = await _load_rule(session, tenant_id, list(standing))
    adding = [row for row in standing.values() if row.stock_sign == 1]  # only they would take stock back
    returns = await _stock_to_return(session, adding)
    rests = await Restoring.load(session, tenant_id, [i for i, row in standing.items() if row.reference])
    with_rests = rests.source_ids
    on_hand: defaultdict[int | None, Quantities] = defaultdict(dict)
    for document_id, item, level in await session.all(stock.of_documents([*returns, *with_rests.values()])):
        on_hand[document_id][item] = level
    faults = {
        i: obstacle(row, returns.get(i, {}), on_hand[i], rests.obstacle(row, on_hand[with_rests.get(i)]))
        for i, row in standing.items()
    }
    rooms = await Rooms.load(session, tenant_id, list(standing.values()))
    faults = {i: fault or rooms.obstacle(standing[i]) for i, fault in faults.items()}
    credits = [row for row in standing.values() if row.rebills and not faults[row.id]]
    taken = await rebilling.taken_again(session, tenant_id, credits)
    return faults | {credit.id: void_obstacles.of_rebilling(credit) for credit in taken}


async def _load_rule(
    session: Session, tenant_id: int, ids: Sequence[int]
) -> Callable[[Document, Quantities, Quantities, Fault | None], Fault | None]:
    sums = await session.all(pools.summed_by_field(ids))
    in_use = {p.document_id for p in sums if p.converted or p.held or p.taken_back}
    with_drops = {p.document_id for p in sums if p.dropped}
    sent = set(await session.all(mails.handed_over(ids)))
    posted = {p.document_id: p for p in await session.all(postings.of_documents(ids)) if not p.error}
    places = await read_places(session, tenant_id)
    return lambda row, returns, on_hand, of_its_rest: (
        void_obstacles.of_delivery(row, posted.get(row.id), is_sent=row.id in sent)
        or void_obstacles.of_state(row, places.company(row.company), is_in_use=row.id in in_use)
        or (void_obstacles.of_drops(row) if row.id in with_drops else of_its_rest)
        or void_obstacles.of_stock(row, returns, on_hand)
    )


async def _undo_rebilling(
    tx: Transaction, tenant_id: int, credit: Document, rows: dict[int, Document]
) -> Fault | None:
    if await rebilling.taken_again(tx, tenant_id, [credit]):
        return void_obstacles.of_rebilling(credit)
    (invoice_id,) = await tx.all(lineage.source_document_ids([credit.id]))
    credit, invoice = await with_lines(tx, [replace(row, lines=[]) for row in (credit, rows[invoice_id])])
    await rebilling.move(tx, tenant_id, [(credit, invoice)], 1)
    return None


async def _stock_to_return(session: Session, rows: Sequence[Document]) -> dict[int, Quantities]:
    returns: dict[int, Quantities] = {row.id: defaultdict(Decimal) for row in rows}
    signs = {row.id: row.stock_sign for row in rows if row.stock_sign}
    for document_id, item, quantity in await session.all(document_lines.stocked(list(signs))):
        returns[document_id][item] -= signs[document_id] * quantity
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
