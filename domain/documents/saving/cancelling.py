"""Cancelling a document undoes nothing that was made from it, so the answer says what still stands."""

from collections.abc import Sequence

from db.core.session import Session
from db.documents import lineage
from db.model.codes import Reason
from db.model.kinds import INVOICE
from domain.basics.errors import Fault, Path

_NAMED = 5


async def what_still_stands(session: Session, cancelled: dict[int, Path]) -> list[Fault]:
    """`cancelled` has each document's id, with its place in the input."""
    found = await session.all(lineage.standing_targets(list(cancelled))) if cancelled else []
    return [
        Fault(Reason.ALREADY_CONVERTED, _message(each.numbers, each.kinds), cancelled[each.id], each.id)
        for each in found
    ]


def _message(numbers: Sequence[str], kinds: Sequence[str]) -> str:
    more = f" and {len(numbers) - _NAMED:,} more" if len(numbers) > _NAMED else ""
    stand, them = ("stands", "it") if len(numbers) == 1 else ("stand", "them")
    remedy = "Void or credit" if INVOICE in kinds else "Void"
    return f"It is cancelled, but {', '.join(numbers[:_NAMED])}{more} still {stand}. {remedy} {them}."
