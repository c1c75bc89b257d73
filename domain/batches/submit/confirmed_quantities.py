"""How much a confirmation means of each line of its source."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from db.model.codes import Reason
from db.model.documents import ZERO
from db.model.sources import ConfirmableLine
from domain.basics.checks import quoted
from domain.basics.errors import Fault, Refusal, refusal
from domain.basics.wording import plain
from domain.batches.confirming.inputs import ConfirmedLine
from domain.batches.submit.selection import line_name


class _Asked(NamedTuple):
    """A quantity, and the lines that it fills in order."""

    lines: Sequence[ConfirmableLine]
    quantity: Decimal
    position: int  # of the first confirmed line that asks for it


def exceeds_available(name: str, confirmed: Decimal, available: Decimal, held: Decimal = ZERO) -> Fault:
    message = f"{name}: {plain(confirmed)} is confirmed, and {plain(max(available, ZERO))} is available."
    if held > 0:
        message += f" Another {plain(held)} is held by a batch."
    return Fault(Reason.EXCEEDS_AVAILABLE, message)


class Confirmable:
    """A source's lines, as its confirmations take from them in turn. Refusals have paths within those."""

    def __init__(self, number: str, lines: Sequence[ConfirmableLine], *, moves_discounts: bool) -> None:
        """Discounts that go in step with their goods are left to the conversion, also if they are named."""
        self._number, self._all = number, lines
        self.lines = {line.id: line for line in lines if not (moves_discounts and line.is_negative)}
        self.available = {i: line.available for i, line in self.lines.items()}

    def quantities(self, given: Sequence[ConfirmedLine] | None) -> dict[int, Decimal]:
        """By line id, and above zero."""
        if given is None:
            return self._all_available()
        asked = self._asked(given)
        taken, unmet = _fill(asked, self.available)
        if unmet:
            raise Refusal(self._exceeded(unmet, asked))
        return taken

    def take(self, quantities: Mapping[int, Decimal]) -> None:
        self.available = {i: left - quantities.get(i, 0) for i, left in self.available.items()}

    def rest_after(self, quantities: Mapping[int, Decimal]) -> dict[int, Decimal]:
        return {i: rest for i, left in self.available.items() if (rest := left - quantities.get(i, 0))}

    def repeats(
        self, given: Sequence[ConfirmedLine] | None, earlier: Mapping[int, Decimal], *, took_all: bool
    ) -> bool:
        """Whether it comes to the earlier quantities, in whichever terms."""
        if given is None:
            return took_all
        taken, unmet = _fill(self._asked(given), earlier)
        return not unmet and taken == earlier

    def _all_available(self) -> dict[int, Decimal]:
        if everything := self.rest_after({}):
            return everything
        if any(line.pending > 0 for line in self.lines.values()):
            message = f"All that is pending of {self._number} is held by a batch. Wait for it, or cancel it."
            raise refusal(Reason.HELD_BY_ANOTHER_BATCH, message)
        raise refusal(Reason.NOTHING_PENDING, f"{self._number} has nothing pending.")

    def _asked(self, given: Sequence[ConfirmedLine]) -> list[_Asked]:
        """Numbered lines come first, so that an item fills what they leave."""
        named: defaultdict[int | str | None, list[ConfirmableLine]] = defaultdict(list)
        for line in self._all:
            named[line.number].append(line)
            named[line.item].append(line)
        asked: dict[int | str | None, _Asked] = {}
        for position, (quantity, number, item) in enumerate(given):
            key = item if number is None else number
            if key not in named or item not in (None, named[key][0].item):
                raise self._unknown(given[position], position)
            if earlier := asked.get(key):
                asked[key] = earlier._replace(quantity=earlier.quantity + quantity)
            elif lines := [line for line in named[key] if line.id in self.lines]:
                asked[key] = _Asked(lines, quantity, position)
        return sorted(asked.values(), key=lambda each: len(each.lines) > 1)

    def _unknown(self, line: ConfirmedLine, position: int) -> Refusal:
        number = "" if line.line_number is None else f" {line.line_number}"
        item = "" if line.item is None else f" with the item {quoted(line.item)}"
        return refusal(Reason.NOT_FOUND, f"{self._number} has no line{number}{item}.", "lines", position)

    def _exceeded(self, unmet: _Asked, asked: Sequence[_Asked]) -> Fault:
        lines, first = unmet.lines, unmet.lines[0]
        ids = {line.id for line in lines}
        confirmed = sum((each.quantity for each in asked if all(x.id in ids for x in each.lines)), ZERO)
        name = line_name(self._number, first.number, first.item)
        fault = exceeds_available(
            name if len(lines) == 1 else f"{self._number} item {first.item}",
            confirmed,
            sum((self.available[i] for i in ids), ZERO),
            sum((line.held for line in lines), ZERO),
        )
        return Fault(fault.code, fault.message, ("lines", unmet.position, "quantity"), line_id=first.id)


def _fill(asked: Sequence[_Asked], most: Mapping[int, Decimal]) -> tuple[dict[int, Decimal], _Asked | None]:
    """What each line gives, up to the first quantity that does not fit."""
    taken: dict[int, Decimal] = {}
    for each in asked:
        wanted = each.quantity
        for line in each.lines:
            before = taken.get(line.id, ZERO)
            if share := min(wanted, most.get(line.id, ZERO) - before):
                taken[line.id] = before + share
                wanted -= share
        if wanted:
            return taken, each
    return taken, None
