"""Filling a draft in the background, one slice a turn."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby
from operator import attrgetter

from db.batches import batch_lines, batches, job_runs, picks
from db.batches.picks import PickRow
from db.core.database import Transaction, transactional
from db.documents import document_lines, unsigned_rests
from db.model.access import Place, Reach
from db.model.batches import BatchRow
from db.model.codes import Reason
from db.model.documents import ZERO
from db.model.kinds import DELIVERY_NOTE
from db.model.sources import OpenLine, SourceHead
from db.search import finding
from domain.basics import slicing
from domain.basics.errors import Fault
from domain.basics.wording import counted
from domain.batches.finishing import finish
from domain.batches.lease import lock_leased
from domain.batches.submit import drafts, picking, preview_token
from domain.batches.submit.select_all import NOTHING_MATCHED
from domain.batches.submit.selection import Choice, Picked
from domain.conversions.usable import usable

RECORDS_IN_SLICE = 2_000  # a slice of small orders then takes about as long as a turn of converting

_NOTHING_LEFT = "Since the preview, another batch has taken the records, or they no longer match."


@transactional
async def stage_slice(tx: Transaction, leased: BatchRow) -> None:
    reach = Reach(leased.tenant_id, places=(Place(leased.company or "", leased.branch),))
    definition = await usable(tx, reach, leased.conversion_key)
    lookup = await tx.one(batches.lookup(leased.id))
    if lookup.matching and not lookup.is_done:
        found = finding.sources_of(reach, definition, lookup.matching)
        await tx.run(picks.add_found([leased], found))
        await lock_leased(tx, leased)  # only now, so that a long lookup delays no cancel
        await tx.run(batches.end_lookup(leased.id))
        return

    waiting = await tx.all(picks.oldest(leased.id, RECORDS_IN_SLICE + 1))
    taken = next(slicing.slices(waiting, [pick.line_count for pick in waiting], RECORDS_IN_SLICE), [])
    heads = await picking.load_heads(tx, reach, definition, [pick.document_id for pick in taken], lock=True)
    parts = taken
    if lookup.matching and definition.source_kind == DELIVERY_NOTE:  # one may be confirmed since the lookup
        unsigned = set(await tx.all(unsigned_rests.among(list(heads), leased.pending_quantity_field)))
        parts = [pick for pick in taken if pick.document_id not in unsigned]
    batch = await lock_leased(tx, leased)
    for _, own in groupby(sorted(parts, key=attrgetter("part")), attrgetter("part")):
        await _stage_part(tx, batch, list(own), heads, is_select_all=lookup.matching is not None)

    done = [picks.remove_through(batch.id, taken[-1])] if taken else []
    if len(waiting) > len(taken):
        await batches.save(tx, batch, *done)
        return
    await tx.run(job_runs.end(batch.job_run_id, f"Staged {counted(batch.last_sequence, 'line')}."), *done)
    if batch.last_sequence:
        await drafts.hand_over(tx, batch, needs_staging=False)
    else:
        await finish(tx, batch, _NOTHING_LEFT if batch.previewed else NOTHING_MATCHED)


async def _stage_part(
    tx: Transaction,
    batch: BatchRow,
    part: Sequence[PickRow],
    heads: dict[int, SourceHead],
    *,
    is_select_all: bool,
) -> None:
    field = batch.pending_quantity_field
    records = [_picked(pick, heads[pick.document_id]) for pick in part if pick.document_id in heads]
    changed = await preview_token.changed_since(tx, batch.previewed, field, records, [batch.id])
    has_faults = bool(changed) or len(records) < len(part)
    if is_select_all and not (batch.previewed and has_faults):
        await drafts.fill_whole(tx, batch, [record for record in records if record.head.meets_criteria])
        return
    is_only_part = batch.payload.get("totalParts") == 1
    if is_only_part and not has_faults and await picking.are_taken_whole(tx, field, records):
        await drafts.fill_whole(tx, batch, records)
        return
    chosen = await picking.choose_lines(tx, field, records, joining=[batch.id])
    if is_select_all:  # nobody picked these, so what cannot be converted is simply not a match
        chosen.choices = [
            choice
            for choice in chosen.choices
            if choice.record.head.id in changed or (choice.record.head.meets_criteria and not choice.fault)
        ]
    else:
        items = {int(i): item for pick in part for i, item in pick.items.items()}
        chosen.choices = [c for c in chosen.choices if items.get(c.line.id, c.line.item) == c.line.item]
    chosen.choices += await _lost(tx, batch, part, heads, {choice.line.id for choice in chosen.choices})
    for choice in chosen.choices:
        if fault := changed.get(choice.record.head.id):
            choice.quantity, choice.fault = ZERO, fault
    await drafts.fill(tx, batch, chosen)


def _picked(pick: PickRow, head: SourceHead) -> Picked:
    quantities = {
        int(i): None if quantity is None else Decimal(quantity) for i, quantity in pick.lines.items()
    }
    return Picked(head, pick.whole, quantities)


async def _lost(
    tx: Transaction,
    batch: BatchRow,
    part: Sequence[PickRow],
    heads: dict[int, SourceHead],
    found_ids: set[int],
) -> list[Choice[OpenLine]]:
    """A stand-in for each picked line that is gone, and for each record that is gone and had none picked."""
    lines = [(pick, int(i)) for pick in part for i in pick.lines if int(i) not in found_ids]
    records = [pick for pick in part if pick.document_id not in heads and not pick.lines]
    if not lines and not records:
        return []
    joined = {
        line.line_id for line in await tx.all(batch_lines.already_in([batch.id], [i for _, i in lines]))
    }
    lines += zip(records, await tx.all(document_lines.unused_ids(len(records))), strict=True)
    return [_stand_in(pick, i, pick.document_id in heads) for pick, i in lines if i not in joined]


def _stand_in(pick: PickRow, line_id: int, has_record: bool) -> Choice[OpenLine]:
    what = "lost a picked line, or its item," if has_record else "was deleted or moved to another branch"
    head = SourceHead(pick.document_id, pick.document_number, "", "", "", pick.date, 0, meets_criteria=False)
    line = OpenLine(line_id, pick.document_id, 0, "", None, ZERO, ZERO, ZERO)
    fault = Fault(Reason.NOT_FOUND, f"{pick.document_number} {what} after it was submitted.")
    return Choice(Picked(head), line, ZERO, fault)
