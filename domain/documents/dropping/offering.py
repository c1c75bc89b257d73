"""Whether all that is available of a document may be dropped, and all that is dropped of it restored."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from db.core.session import Session
from db.documents import drops, pools
from db.model.access import Reach
from db.model.codes import Reason
from db.model.confirmations import Drop
from db.model.documents import Document
from db.model.drops import NO_POOL
from db.model.kinds import traits
from db.setup import conversions
from domain.basics.errors import Fault, Refusal
from domain.documents.dropping import by_hand, rules
from domain.documents.dropping.ledger import Ledger
from domain.documents.dropping.sending_back import by_document
from domain.foundation.access.caller import Caller


@dataclass(slots=True)
class Offer:
    conversion: str | None = None
    has_available: bool = False
    has_dropped: bool = False
    undroppable: Fault | None = None
    unrestorable: Fault | None = None


async def offers(session: Session, caller: Caller, rows: Sequence[Document]) -> dict[int, Offer]:
    """In the pool of the caller's first conversion of its kind. An active one goes before others."""
    definitions = await session.all(conversions.visible(Reach(caller.tenant_id)))
    own = [x for x in definitions if x.pending_quantity_field and caller.reach.allows(x.key)]
    keys = {x.source_kind: x.key for x in sorted(own, key=lambda x: (not x.active, x.key), reverse=True)}
    found = {row.id: Offer(keys.get(row.kind)) for row in rows}
    by_pool: defaultdict[tuple[str, str], list[Document]] = defaultdict(list)
    for row in rows:
        offer = found[row.id]
        try:
            field = by_hand.pool_of(
                definitions, caller.reach, row.kind, offer.conversion, is_made=bool(row.batch_id)
            )
            fault = caller.barred_from(row) if field == NO_POOL else None
        except Refusal as refused:
            fault = refused.faults[0]
        offer.undroppable, offer.unrestorable = fault or by_hand.obstacle(row, Drop()), fault
        if not (offer.undroppable or traits(row.kind).is_booked):
            by_pool[row.kind, field].append(row)
    for (kind, field), alike in by_pool.items():
        numbers = {row.id: row.number for row in alike}
        for sums in await session.all(pools.summed_quantities(kind, field, list(numbers))):
            offer = found[sums.id]
            offer.has_available, offer.has_dropped = sums.available > 0, sums.dropped > 0
            if not offer.has_available:
                code = Reason.HELD_BY_ANOTHER_BATCH if sums.pending > 0 else Reason.NOTHING_PENDING
                offer.undroppable = Fault(code, f"{numbers[sums.id]} has nothing available to drop.")
        if ids := [i for i in numbers if found[i].has_dropped]:
            for i, fault in (await _unrestorable(session, caller.tenant_id, kind, field, ids)).items():
                found[i].unrestorable = fault
    return found


async def _unrestorable(
    session: Session, tenant_id: int, kind: str, field: str, ids: Sequence[int]
) -> dict[int, Fault]:
    ledger = await Ledger.load(session, tenant_id, kind, field, ids)
    rows = by_document(row for row in await session.all(drops.of_documents(ids)) if row.field == field)
    for i, source in list(ledger.sources.items()):
        ledger.note(i, rules.restoring(source, rows[i], {line.id for line in source.lines}))
    return await ledger.obstacles(session, lock=False, each_alone=True)
