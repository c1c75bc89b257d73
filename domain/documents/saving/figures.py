"""Knowing a save again whose stated taxes version 0.2.0 put on all of it, and today's rules read as rates."""

from copy import deepcopy
from dataclasses import replace
from operator import attrgetter

from db.model.documents import ZERO, Deletion, Document
from db.model.kinds import SALES_ORDER, traits
from domain.basics.errors import Refusal
from domain.documents.saving import amounts
from domain.documents.saving.deletions import content_of
from domain.documents.saving.editing import has_same_lines
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.validation import check_document
from domain.foundation.setup.kinds import Kinds

_WORKED_OUT = ("adjustments", "taxes", "tax_country", "net", "tax", "tax_by_rate", "rounding")

_figures = attrgetter(*_WORKED_OUT, "currency", "prices_include_tax", "tax_category", "stated_total")


def keep_stored(old: Document, new: Document) -> None:
    """A stored document keeps its figures until a save changes what they came from."""
    if not old.taxes or old.tax_by_rate == new.tax_by_rate:
        return
    today = deepcopy(old)
    today.rounding = ZERO
    try:
        amounts.price(today)
    except Refusal:
        return
    if _figures(today) == _figures(new) and has_same_lines(today, new):
        new.lines = deepcopy(old.lines)
        for name in _WORKED_OUT:
            setattr(new, name, getattr(old, name))


def as_deleted(
    deletion: Deletion | None, new: Document, given: DocumentInput, kinds: Kinds
) -> Deletion | None:
    """A stored digest may hold an invoice's taxes as they were given, which is how an order keeps them."""
    if deletion is None or not (given.taxes and traits(given.kind).is_booked):
        return deletion
    lines = [replace(line, converted_elsewhere=()) for line in given.lines]
    unread = check_document(replace(given, kind=SALES_ORDER, lines=lines), kinds).document
    is_the_same = deletion.content == content_of(replace(unread, kind=given.kind))
    return replace(deletion, content=content_of(new)) if is_the_same else deletion
