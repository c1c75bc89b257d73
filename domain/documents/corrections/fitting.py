"""Fitting a new version of an order to the one that its invoices were made from."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import attrgetter

from db.model.corrections import NO_CORRECTIONS, Corrections
from db.model.documents import ZERO, Adjustment, Document, GivenAdjustment
from db.model.fields import values_of
from domain.documents.corrections.further_charges import is_carrier
from domain.documents.money import rounded

_LIKENESSES = (values_of(GivenAdjustment), attrgetter("type", "reason"), attrgetter("type"))


def fit(old: Document, new: Document, pooled: Collection[int], *, is_billed: bool) -> None:
    """`pooled` are the ids of the lines that have been converted or held."""
    numbers = {line.number for line in new.lines}
    if carriers := [replace(x) for x in old.lines if is_carrier(x) and x.number not in numbers]:
        new.lines, new.line_count = [*new.lines, *carriers], len(new.lines) + len(carriers)
    removed = tuple(
        x.id for x in old.lines if x.id in pooled and x.number not in numbers and not is_carrier(x)
    )
    new.corrections = without_lines(old.corrections, removed)
    if is_billed:
        new.adjustments = _in_their_places(old.adjustments, new.adjustments, new.currency)


def without_lines(corrections: Corrections | None, line_ids: Sequence[int]) -> Corrections | None:
    if not line_ids:
        return corrections
    known = corrections or NO_CORRECTIONS
    return replace(known, removed_line_ids=(*known.removed_line_ids, *line_ids))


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
