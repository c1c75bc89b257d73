"""Fitting a new version of an order to the one that its invoices were made from."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from db.model.documents import ZERO, Adjustment, Document, GivenAdjustment
from db.model.fields import values_of
from domain.documents.corrections.further_charges import is_carrier
from domain.documents.money import rounded

_LIKENESSES = (values_of(GivenAdjustment), attrgetter("type", "reason"), attrgetter("type"))


def fit(old: Document, new: Document, *, is_billed: bool) -> None:
    numbers = {line.number for line in new.lines}
    if carriers := [replace(x) for x in old.lines if is_carrier(x) and x.number not in numbers]:
        new.lines, new.line_count = [*new.lines, *carriers], len(new.lines) + len(carriers)
    if is_billed:
        new.adjustments = _in_their_places(old.adjustments, new.adjustments, new.currency)


def _in_their_places(
    stored: Sequence[Adjustment], given: Sequence[Adjustment], currency: str
) -> tuple[Adjustment, ...]:
    """An invoice knows an adjustment by its position, so one that is removed stays there at zero."""
    placed: dict[int, Adjustment] = {}
    further = dict(enumerate(given))
    for likeness in _LIKENESSES:
        for position, old in enumerate(stored):
            alike = (n for n, each in further.items() if likeness(each) == likeness(old))
            if position not in placed and (found := next(alike, None)) is not None:
                placed[position] = further.pop(found)
    kept = (
        placed.get(position) or Adjustment(old.type, old.reason, rounded(ZERO, currency), billing=old.billing)
        for position, old in enumerate(stored)
    )
    return (*kept, *further.values())
