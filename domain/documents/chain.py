"""A document's chain, from order to credit note, as far as the caller may see it."""

from decimal import Decimal
from typing import NamedTuple

from db.core.session import Session
from db.documents import chains, documents
from db.model.access import Reach
from db.model.documents import ZERO, Document

MOST_STEPS = 200
MOST_LINES = 20_000


class Step(NamedTuple):
    document: Document
    quantity: Decimal | None  # None: a credit of money alone
    dropped: Decimal


class Chain(NamedTuple):
    steps: list[Step]
    is_complete: bool


async def chain_of(session: Session, reach: Reach, document_id: int) -> Chain | None:
    if not await session.first(documents.by_ids(reach, [document_id])):
        return None
    origins = await session.all(chains.origins(document_id, MOST_LINES + 1))
    if not origins or origins[0][1] > MOST_LINES:
        return Chain([], is_complete=False)
    parts = await session.all(chains.parts([each for each, _ in origins], MOST_LINES + 1))
    if sum(each.lines for each in parts) > MOST_LINES:  # any of the sums may be short
        return Chain([], is_complete=False)
    figures: dict[int, tuple[Decimal | None, Decimal]] = {
        each.document_id: (each.quantity, each.dropped) for each in parts[: MOST_STEPS + 1]
    }
    for credit_id in await session.all(chains.credits_of_money(list(figures), MOST_STEPS + 1)):
        figures[credit_id] = None, ZERO
    seen = {row.id: row for row in await session.all(documents.by_ids(reach, list(figures)))}
    steps = [Step(seen[i], *figures[i]) for i in sorted(figures)[:MOST_STEPS] if i in seen]
    return Chain(steps, is_complete=len(figures) <= MOST_STEPS)
