"""What a save leaves converted elsewhere."""

from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple

from db.model.codes import Reason
from db.model.documents import ZERO
from db.model.postings import OutsideCount, TakenQuantity
from domain.basics.errors import refusal
from domain.basics.wording import plain
from domain.documents import counting
from domain.documents.saving.editing import Stored
from domain.documents.saving.validation import Checked

Key = tuple[int, str]  # a line's number, and a pending-quantity field


class Total(NamedTuple):
    quantity: Decimal = ZERO
    outside: OutsideCount | None = None  # of which `quantity` is as much as the line has room for


def stored_totals(stored: Stored) -> dict[Key, Total]:
    numbers = {line.id: line.number for line in stored.document.lines}
    pools = {(numbers[pool.line_id], pool.field): pool for pool in stored.pools}
    return {key: Total(pool.elsewhere, stored.counts.get(key)) for key, pool in pools.items()}


def totals_after(stored: Stored, edit: Checked) -> dict[Key, Total]:
    """For each pool. Refuses a quantity below what is converted."""
    if not stored.pools and not edit.elsewhere:
        return {}
    numbers = {line.id: line.number for line in stored.document.lines}
    converted = {(numbers[pool.line_id], pool.field): pool.converted for pool in stored.pools}
    parts: defaultdict[Key, list[TakenQuantity]] = defaultdict(list)
    for part in stored.parts:
        parts[numbers[part.line_id], part.field].append(part)
    positions = {line.number: position for position, line in enumerate(edit.document.lines)}
    before = {key: total for key, total in stored_totals(stored).items() if key[0] in positions}

    totals = {}
    for key in before | edit.elsewhere:
        here, position = converted.get(key, ZERO), positions[key[0]]
        quantity, given = edit.document.lines[position].quantity, edit.elsewhere.get(key)
        elsewhere, count = before.get(key, Total())
        if given and (system := given.includes_posted_to):
            known, awaited = (count.quantity, count.awaited) if count else (elsewhere, ())
            count = counting.own_count(system, given.quantity, parts[key], known, awaited)
            # The two may overlap in what is not posted yet, so each has to fit only by itself.
            least, theirs = max(here, given.quantity), f"{plain(given.quantity)} in {system}"
        else:
            elsewhere, count = (given.quantity, None) if given else (elsewhere, count)
            least, theirs = here + elsewhere, f"{plain(elsewhere)} elsewhere"
        if quantity < least:
            message = (
                f"Line {key[0]} has {plain(here)} converted here and {theirs}, "
                f"so its quantity cannot be {plain(quantity)}."
            )
            raise refusal(Reason.DOCUMENT_LOCKED, message, "lines", position, "quantity")
        totals[key] = Total(min(count.quantity, quantity - here) if count else elsewhere, count)
    return totals
