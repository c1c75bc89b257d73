"""What to leave out of a selection, so that stock covers all the rest in full."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import groupby

from db.model.codes import Reason
from db.model.sources import SourceLine
from domain.basics.errors import Fault
from domain.basics.wording import plain
from domain.batches.submit.selection import Choice, line_name

Place = tuple[str, str]  # company and branch


class Covering:
    """Goes through lines in running order. What does not fit takes nothing, so a later, smaller one may."""

    def __init__(self, *, whole_records: bool) -> None:
        self._whole_records = whole_records
        self._used: defaultdict[tuple[Place, str], Decimal] = defaultdict(Decimal)

    def misfits(
        self, taken: Sequence[Choice[SourceLine]], on_hand: Mapping[Place, Mapping[str, Decimal]]
    ) -> list[Fault]:
        stocked = (choice for choice in taken if choice.line.stocked)
        faults = []
        for _, together in groupby(stocked, lambda c: c.record.head.id if self._whole_records else c.line.id):
            faults += self._fit(list(together), on_hand)
        return faults

    def _fit(
        self, together: Sequence[Choice[SourceLine]], on_hand: Mapping[Place, Mapping[str, Decimal]]
    ) -> list[Fault]:
        head, faults = together[0].record.head, []
        place = head.company, head.branch
        for choice in together:
            line = choice.line
            self._used[place, line.item] += choice.quantity
            if (lacking := self._used[place, line.item] - on_hand[place].get(line.item, 0)) > 0:
                message = f"{line_name(head.number, line.number, line.item)} lacks {plain(lacking)} in stock."
                faults.append(Fault(Reason.NO_STOCK, message, (), head.id, line.id))
        for choice in together if faults else ():
            self._used[place, choice.line.item] -= choice.quantity
        return faults
