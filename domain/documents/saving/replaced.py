"""Recognising a version of a document that a save has replaced.

It goes value by value, since a file that comes again is filled in with what was added in between.
"""

from collections.abc import Container, Iterator
from typing import Any

from db.documents.replaced_values import Replaced
from db.model.documents import Document, GivenAdjustment, GivenHeader, GivenLine, Party
from db.model.fields import copier, declared
from domain.basics.digests import digest

_Change = tuple[str, object, object]  # a value's name, and the value before and after

_HEADER = {each.name for each in declared(GivenHeader)} - {"source_updated_at", "buyer", "adjustments"}
_BUYER = {each.name for each in declared(Party)}
_LINE = {each.name for each in declared(GivenLine)}

_as_given = copier(GivenAdjustment, GivenAdjustment)


def by_edit(old: Document, new: Document) -> list[Replaced]:
    return [Replaced(old.id, _mark(name, before)) for name, before, _ in _changes(old, new)]


def only_goes_back(old: Document, new: Document, replaced: Container[Replaced]) -> bool:
    """Whether it changes something, and each change brings back a value that was replaced."""
    found = (Replaced(old.id, _mark(name, after)) in replaced for name, _, after in _changes(old, new))
    return next(found, False) and all(found)


def _changes(old: Document, new: Document) -> Iterator[_Change]:
    yield from _differing("", _HEADER, old, new)
    yield from _differing("buyer.", _BUYER, old.buyer, new.buyer)
    had, has = (list(map(_as_given, each.adjustments)) for each in (old, new))
    if had != has:
        yield "adjustments", had, has
    before, after = ({line.number: line for line in each.lines} for each in (old, new))
    for number in before.keys() | after.keys():
        if number in before and number in after:
            yield from _differing(f"{number}.", _LINE, before[number], after[number])
        else:
            yield str(number), _goods(before.get(number)), _goods(after.get(number))


def _differing(prefix: str, names: set[str], old: Any, new: Any) -> Iterator[_Change]:
    for name in names:
        if (before := getattr(old, name)) != (after := getattr(new, name)):
            yield prefix + name, before, after


def _goods(line: GivenLine | None) -> object:
    return line and {"item": line.item, "quantity": line.quantity, "price": line.unit_price}


def _mark(name: str, value: object) -> int:
    return int.from_bytes(digest(name, value)[:8], "big", signed=True)
