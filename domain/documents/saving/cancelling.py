"""Cancelling a document undoes nothing that was made from it, so the answer says what still stands."""

from db.core.session import Session
from db.documents import lineage
from db.model.codes import Reason
from db.model.kinds import INVOICE
from domain.basics.errors import Fault, Path

_NAMED = 5


async def what_still_stands(session: Session, cancelled: dict[int, Path]) -> list[Fault]:
    """`cancelled` has each document's id, with its place in the input."""
    found = await session.all(lineage.standing_targets(list(cancelled))) if cancelled else []
    return [Fault(Reason.ALREADY_CONVERTED, _message(each), cancelled[each.id], each.id) for each in found]


def _message(targets: lineage.Targets) -> str:
    numbers = targets.numbers
    more = f" and {len(numbers) - _NAMED:,} more" if len(numbers) > _NAMED else ""
    stand, them = ("stands", "it") if len(numbers) == 1 else ("stand", "them")
    remedy = f"Void or credit {them}" if INVOICE in targets.kinds else f"Void {them}"
    if targets.any_is_merged and INVOICE in targets.kinds:
        remedy = "Other orders are billed with it, so credit only this one's lines"
    return f"It is cancelled, but {', '.join(numbers[:_NAMED])}{more} still {stand}. {remedy}."
