"""The names that people give to what becomes of a rest."""

from enum import auto

from db.model.codes import Code
from db.model.confirmations import Drop


class RestFate(Code):
    KEEP = auto()
    LOST = auto()
    REFUSED = auto()
    REDELIVER = auto()


DROPS = {
    RestFate.LOST: Drop(reason="lost"),
    RestFate.REFUSED: Drop(undo_stock=True, reason="refused"),
    RestFate.REDELIVER: Drop(undo_stock=True, back_to_source=True, reason="to be delivered again"),
}
