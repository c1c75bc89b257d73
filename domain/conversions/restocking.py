"""Which stock a credit note gives back."""

from db.model.documents import Document
from db.model.kinds import INVOICE
from db.model.sources import Source
from domain.conversions.actions.api import StockUse


def may_follow_a_taker(invoice: Source) -> bool:
    """Whether only its chain can tell if its stock was taken."""
    return invoice.kind == INVOICE and invoice.batch_id is not None and not invoice.stock_sign


def give_back(credit: Document, credited: Source) -> None:
    """What the credited invoice or its chain took, or all of a return that names no invoice.

    A credit that rebills undoes only its invoice: what a delivery note took stays with that note.
    """
    if credited.kind != INVOICE or credited.stock_sign == StockUse.TAKES:
        credit.stock_sign = StockUse.ADDS
        return
    taken = () if credit.rebills else credited.taken_earlier
    has_come_back = [(line.credited_line_id or line.source_line_id) in taken for line in credit.lines]
    credit.stock_sign = StockUse.ADDS if any(has_come_back) else StockUse.NONE
    if credit.stock_sign:  # a merged invoice can also bill notes that took nothing
        for line, is_back in zip(credit.lines, has_come_back, strict=True):
            line.stocked = line.stocked and is_back
