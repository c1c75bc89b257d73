"""Filling a draft in the background, one slice a turn."""

from decimal import Decimal

from db import batches, finding, job_runs, picks
from db.batch_row import BatchRow
from db.database import Transaction, transactional
from db.picks import PickRow
from db.scope import Place, Reach
from db.sources import OpenLine, SourceHead
from domain import slicing
from domain.batches import opening, picking
from domain.batches.ending import finish
from domain.batches.lease import lock_leased
from domain.batches.select_all import NOTHING_MATCHED
from domain.batches.selection import Picked
from domain.conversions.usable import usable
from domain.wording import counted


@transactional
async def stage_slice(tx: Transaction, leased: BatchRow) -> None:
    reach = Reach(leased.tenant_id, places=(Place(leased.company or "", leased.branch),))
    definition = await usable(tx, reach, leased.conversion_key)
    lookup = await tx.one(batches.lookup(leased.id))
    if lookup.matching and not lookup.is_done:
        found = finding.sources_of(reach, definition, lookup.matching)
        await tx.run(picks.add_found(leased.id, found))
        await lock_leased(tx, leased)  # only now, so that a long lookup delays no cancel
        await tx.run(batches.end_lookup(leased.id))
        return

    waiting = await tx.all(picks.oldest(leased.id, slicing.RECORDS_IN_SLICE + 1))
    taken = next(slicing.slices(waiting, [pick.line_count for pick in waiting]), [])
    heads = await picking.load_heads(tx, reach, definition, [pick.document_id for pick in taken], lock=True)
    records = _merged([pick for pick in taken if pick.document_id in heads], heads)
    batch = await lock_leased(tx, leased)
    chosen = await picking.choose_lines(
        tx, OpenLine, batch.pending_quantity_field, records, joining=[batch.id]
    )
    choices = chosen.choices
    if lookup.matching:  # nobody picked these, so what cannot be converted is simply not a match
        choices = [choice for choice in choices if choice.record.head.meets_criteria and not choice.fault]
    await opening.reserve(tx, batch, choices)
    await opening.lower(tx, batch, chosen.lowered)

    if taken:
        await tx.run(picks.remove_through(batch.id, taken[-1]))
    if len(waiting) > len(taken):
        await batches.save(tx, batch)
        return
    await tx.run(job_runs.end(batch.job_run_id, f"Staged {counted(batch.last_sequence, 'line')}."))
    if batch.last_sequence:
        await opening.hand_over(tx, batch, needs_staging=False)
    else:
        await finish(tx, batch, NOTHING_MATCHED)


def _merged(taken: list[PickRow], heads: dict[int, SourceHead]) -> list[Picked]:
    """Several parts may have picked from one record."""
    records: dict[int, Picked] = {}
    for pick in taken:
        record = records.setdefault(pick.document_id, Picked(heads[pick.document_id], whole=False))
        record.whole |= pick.whole
        quantities = {
            int(i): None if quantity is None else Decimal(quantity) for i, quantity in pick.lines.items()
        }
        record.lines = {**quantities, **record.lines}
    return list(records.values())
