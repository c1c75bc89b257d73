"""A person's edit of a shop order's header stays until the shop itself changes that detail."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from db.model.codes import DocumentStatus, Reason
from db.model.documents import Document, GivenHeader, Party
from db.model.fields import declared, values_of
from db.model.imports import ExportedVersion
from domain.basics.errors import Fault
from domain.documents.buyers import name_key
from domain.documents.composing.terms import SHIP_TO
from domain.documents.saving.editing import Stored
from domain.documents.saving.inputs import DocumentInput
from domain.exchange.imports.documents.amending import Omissions
from domain.exchange.imports.documents.shop_orders import PRICING, Order, is_wholly_converted, key_of
from domain.exchange.imports.errors import Note
from domain.exchange.imports.reading.exports import digest_of

_BUYER = "buyer"
# A detail is one field, or several that only make sense together. Those that price it go with its lines.
_TOGETHER = {_BUYER: ("account", "buyer"), "ship_to": SHIP_TO, "paid": ("prepaid", "paid_amount")}
_NO_DETAIL = {"kind", "company", "number", "source_updated_at", "attributes", *PRICING}.union(
    *_TOGETHER.values()
)
_DETAILS = _TOGETHER | {x.name: (x.name,) for x in declared(GivenHeader) if x.name not in _NO_DETAIL}
_ATTRIBUTE = "attributes."
_MARK_LENGTH = 12

_party = values_of(Party)


class Details:
    """For one slice of a shop's file. Each detail is remembered by two marks: as read, and as saved."""

    def __init__(self, last: Iterable[ExportedVersion], omissions: Omissions, *, is_newest: bool) -> None:
        self._last = {key_of(each): each for each in last}
        self._omissions, self._is_newest = omissions, is_newest
        self._names = [name for name, fields in _DETAILS.items() if not all(map(omissions.lacks, fields))]
        self._names += [_ATTRIBUTE + name for name in omissions.given_attributes]
        self._kept: dict[int, dict[str, list[str]]] = {}  # by an entry's `id`, the marks of what it left

    def as_last_time(self, entry: Order, old: Document) -> set[str]:
        """The details, and "lines", in which any difference from the stored order is not the shop's."""
        last, read = self._last.get(key_of(old)), entry.value
        if not (last and entry.export):
            return set()
        same = {x for x, marks in (last.details or {}).items() if read and marks[0] == _mark(read, x)}
        return same | {"lines"} if last.figures == entry.export.figures else same

    def why_older(self, entry: Order, old: Document) -> Fault | None:
        """For a file without times. A payment is taken back by a refund, a cancellation or a hold."""
        last, steps = self._last.get(key_of(old)), _paid_steps(entry)
        if not (last and last.paid_steps and entry.export) or steps is None or steps >= last.paid_steps:
            return None
        is_stopped = entry.head.get("status") in (DocumentStatus.CANCELLED, DocumentStatus.ON_HOLD)
        has_moved_on = entry.export.total != last.total or (entry.refunded or 0) > (last.refunded or 0)
        if is_stopped or has_moved_on or entry.head.get("source_updated_at"):
            return None
        message = "Nothing was saved, since less of it is paid than in the last export. This export is older."
        return Fault(Reason.SAVE_IGNORED, message)

    def with_edits(self, entry: Order, read: DocumentInput, stored: Stored) -> DocumentInput:
        old, last = stored.document, self._last.get(key_of(stored.document))
        known = last.details if last and last.details and not self._is_newest else {}
        new, kept = replace(read, attributes=dict(read.attributes)), {}
        for name in self._names:
            if name not in known or known[name][1] == _mark(old, name):
                continue
            if known[name][0] != _mark(read, name):
                if name != _BUYER or self._agrees_on_buyer(read, old):
                    continue
                _tell_of_two_buyers(entry, read, stored)
            _take(name, old, new)
            kept[name] = known[name]
        self._kept[id(entry)] = kept
        return new

    def note(self, entry: Order, saved: Document, followed: ExportedVersion) -> None:
        """What was left keeps its marks, so that it is an edit, or a conflict, next time too."""
        assert entry.value
        marks = {name: [_mark(entry.value, name), _mark(saved, name)] for name in self._names}
        followed.details, followed.paid_steps = marks | self._kept.get(id(entry), {}), _paid_steps(entry)

    def _agrees_on_buyer(self, read: DocumentInput, old: Document) -> bool:
        pairs = [(getattr(read.buyer, x), getattr(old.buyer, x)) for x in self._omissions.given_of_buyer]
        is_same_account = self._omissions.lacks("account") or read.account == old.account
        return is_same_account and all(name_key(one) == name_key(other) for one, other in pairs)


def _tell_of_two_buyers(entry: Order, read: DocumentInput, stored: Stored) -> None:
    assert entry.export
    theirs = ", ".join(filter(None, (read.account, *_party(read.buyer)))) or "nobody"
    message = f"Its buyer was corrected here, and stays so, though its shop has changed it too: to {theirs}."
    if is_wholly_converted(stored):
        entry.notes = [*entry.notes, Note(entry.rows[0], None, message, entry.name)]
    else:
        entry.export.doubts.append(message)


def _paid_steps(entry: Order) -> int | None:
    """Unpaid, authorized, partly paid or paid. Only by a column: a user may answer for a method anew."""
    if "prepaid" not in entry.headers or "prepaid" not in entry.head:
        return None
    if entry.head["prepaid"]:
        return 1 if entry.export and entry.export.is_only_authorized else 3
    return 2 if entry.head.get("paid_amount") else 0


def _take(name: str, old: Document, new: DocumentInput) -> None:
    if name in _DETAILS:
        for field in _DETAILS[name]:
            setattr(new, field, getattr(old, field))
    elif (key := name.removeprefix(_ATTRIBUTE)) in old.attributes:
        new.attributes[key] = old.attributes[key]
    else:
        new.attributes.pop(key, None)


def _mark(header: GivenHeader, name: str) -> str:
    """Only values that are set count, so a new field of ours changes no mark."""
    values: dict[str, Any]
    if name == _BUYER:
        values = {x.name: getattr(header.buyer, x.name) for x in declared(Party)} | {"": header.account}
    elif name in _DETAILS:
        values = {field: getattr(header, field) for field in _DETAILS[name]}
    else:
        values = {name: header.attributes.get(name.removeprefix(_ATTRIBUTE))}
    given = {field: value for field, value in values.items() if value is not None}
    return digest_of(given)[:_MARK_LENGTH] if given else ""
