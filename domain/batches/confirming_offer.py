"""How a caller can confirm one document, and drop what is left of it."""

from typing import NamedTuple

from db.core.session import Session
from db.documents import documents, pools
from db.model.codes import Role
from db.model.confirmations import Drop
from db.model.conversions import ConversionRow
from db.model.documents import Document
from db.model.kinds import CREDIT_NOTE
from db.setup import conversions
from domain.batches.submit import picking
from domain.conversions.usable import is_usable
from domain.documents.dropping import by_hand
from domain.documents.dropping.fates import DROPS, RestFate
from domain.foundation.access.caller import Caller


class DropChoice(NamedTuple):
    fate: RestFate
    how: Drop


class Offer(NamedTuple):
    conversions: list[ConversionRow]
    drops: list[DropChoice]


async def offer_for(session: Session, caller: Caller, document_id: int) -> Offer | None:
    if (row := await session.first(documents.by_ids(caller.reach, [document_id]))) is None:
        return None
    if not caller.has(Role.SUBMITTER):
        return Offer([], [])
    definitions = await session.all(conversions.visible(caller.reach))
    return Offer(
        [each for each in definitions if await _takes(session, caller, each, row)],
        [DropChoice(fate, how) for fate, how in DROPS.items() if not by_hand.obstacle(row, how)],
    )


async def _takes(session: Session, caller: Caller, definition: ConversionRow, row: Document) -> bool:
    field = definition.pending_quantity_field
    if not (field and is_usable(definition) and definition.source_kind == row.kind):
        return False
    if definition.target_kind == CREDIT_NOTE:  # crediting has an action of its own
        return False
    heads = await picking.load_heads(session, caller.reach, definition, [row.id], lock=False)
    sums = await session.first(pools.summed_quantities(row.kind, field, [row.id]))
    return any(head.meets_criteria for head in heads.values()) and sums is not None and sums.available > 0
