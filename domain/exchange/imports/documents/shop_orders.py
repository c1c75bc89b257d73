"""What a shop's export may change in a stored order, given the last export and what was done since."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from db.model.codes import DocumentStatus, Reason
from db.model.documents import ZERO, Document
from db.model.imports import ExportedVersion
from domain.basics.errors import Fault, Refusal
from domain.documents.corrections.further_charges import is_carrier
from domain.documents.saving import editing, elsewhere
from domain.documents.saving.editing import Stored
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.validation import Checked
from domain.exchange.imports.documents import shipped
from domain.exchange.imports.entries import Entry, Export
from domain.exchange.imports.errors import Note
from domain.exchange.imports.layouts.layout import ShopLayout
from domain.exchange.imports.refunds.owing import Refund

Order = Entry[DocumentInput]
Key = tuple[str, str, str]

# The fields that decide what a document comes to, and those that follow from them.
PRICING = (
    *("currency", "prices_include_tax", "tax_category", "tax_country", "marketplace", "stated_total"),
    *("lines", "adjustments", "taxes", "line_count", "net", "tax", "tax_by_rate", "rounding"),
)


class _Outcome(NamedTuple):
    figures: str | None  # of the export whose lines and amounts the order has
    doubt: str | None
    is_old_news: bool = False  # then a person who has released or billed the order has decided


def key_of(document: Document | ExportedVersion) -> Key:
    return document.kind, document.company, document.number


class ShopOrders:
    """For one slice of a file. With a fixed time, a file `is_newest` and replaces lines that were edited."""

    def __init__(self, shop: ShopLayout, last: Iterable[ExportedVersion], *, is_newest: bool) -> None:
        self._shop, self._is_newest = shop, is_newest
        self._last = {key_of(each): each for each in last}
        self.followed: dict[Key, ExportedVersion] = {}  # to be remembered, if they are saved

    def is_unchanged(self, entry: Order, old: Document) -> bool:
        last = self._last.get(key_of(old))
        is_readable = not entry.problems or entry.withdrawn_as
        return bool(last and is_readable and last.content == _export(entry).content)

    def why_older(self, entry: Order, old: Document) -> Fault | None:
        """For a file without times. No shop takes a refund or a cancellation back."""
        export, last = _export(entry), self._last.get(key_of(old))
        if entry.head.get("source_updated_at") or (_is_cancelled(entry) and not entry.refunded):
            return None
        figures = [("refund", entry.refunded, last.refunded if last else None)]
        if self._shop.total_never_falls:
            figures.append(("total", export.total, last.total if last else old.stated_total))
        for name, now, before in figures:
            if before is not None and now is not None and now != before:
                message = f"Nothing was saved, since its {name} of {now} is lower than the stored {before}."
                return (
                    Fault(Reason.SAVE_IGNORED, f"{message} This export is older.") if now < before else None
                )
        return None

    def has_grown(self, entry: Order, old: Document) -> bool:
        """An order that was refunded in full can gain an item, which only a later export has."""
        last, total = self._last.get(key_of(old)), _export(entry).total
        was_refunded = last and last.refunded and last.total and total and total > last.total
        return bool(was_refunded and self._shop.total_never_falls)

    def refund_of(self, entry: Order, key: Key, old: Document | None) -> Refund | None:
        """Of an order that was saved or found unchanged. None unless its returns may have to change."""
        export, last = _export(entry), self._last.get(key)
        amount = self.followed.get(key, last).refunded or ZERO  # type: ignore[union-attr]
        had_some = (last and last.refunded) or (old and old.status_as_saved is DocumentStatus.CANCELLED)
        if not (amount or export.is_refunded_in_full or _is_cancelled(entry) or had_some):
            return None
        is_net, total = self._shop.lists_kept_units, export.total
        return Refund(
            amount,
            is_in_full=export.is_refunded_in_full or bool(total and amount >= total),
            states_amount=bool(entry.refunded),
            is_cancelled=_is_cancelled(entry),
            date=export.refund_date,
            may_be_left_out=is_net and total is None,
            kept=total - amount if is_net and total else None,
            total=total,
        )

    def settle(self, entry: Order, edit: Checked, stored: Stored | None) -> None:
        """Changes the edit into the one to save."""
        export, old = _export(entry), stored.document if stored else None
        outcome = _Outcome(export.figures, " ".join(export.doubts) or None)
        is_only_a_part = False
        if stored:
            last = self._last.get(key_of(stored.document))
            if editing.superseded(stored.document, edit):
                return
            if is_only_a_part := bool(export.shipments) and not shipped.gave_the_lines(last):
                outcome = _beside_other_lines(entry, edit, stored, last, outcome)
            elif not (last and last.figures) and is_wholly_converted(stored):
                self._leave_as_billed(entry, edit, stored.document)
                return
            else:
                outcome = self._fit(entry, edit, stored, last, outcome)
        if not (stored and stored.pools):  # a count of nothing would only cost a row
            edit.elsewhere = {key: count for key, count in edit.elsewhere.items() if count.quantity}
        doubt, was_held = None if entry.withdrawn_as else outcome.doubt, bool(old and old.hold_reason)
        if doubt and (was_held or not outcome.is_old_news):
            is_open = not (stored and is_wholly_converted(stored))
            _hold(edit, doubt, old, is_to_be_billed=is_open and outcome.figures == export.figures)
        elif was_held:
            edit.keeps_status = False  # a file without statuses lifts the hold too
        followed = self._follow(key_of(edit.document), entry, outcome.figures, doubt)
        if export.shipments:
            followed.shipments = shipped.as_stored(
                export.shipments, None if is_only_a_part else outcome.figures
            )

    def _fit(
        self, entry: Order, edit: Checked, stored: Stored, last: ExportedVersion | None, read: _Outcome
    ) -> _Outcome:
        """Keeps the stored lines and amounts, where the export has no others or they may not change."""
        old, is_converted = stored.document, editing.is_converted(stored.pools)
        figures, doubt = (last.figures, last.doubt) if last else (None, None)
        _fit_counts(entry, edit, stored)
        if is_converted and old.date in entry.days:
            edit.document.date = old.date
        if (stored.pools or read.doubt) and self._lacks_only_refunded_units(entry, edit.document, old, last):
            _keep_pricing(edit, old)
            return _Outcome(figures, doubt, is_old_news=True)
        if is_converted and _is_cancelled(entry):  # all that is billed gets a return
            _keep_pricing(edit, old)
            edit.document.account = old.account
            return _Outcome(figures, None)
        is_same = figures == read.figures and not self._is_newest
        if is_same or (is_converted and _comes_to_the_same(entry, edit.document, old)):
            _keep_pricing(edit, old)
            return read._replace(is_old_news=figures is None or doubt == read.doubt)
        if why := _why_locked(edit, stored) or _why_refunded_twice(entry, stored, last):
            _keep_pricing(edit, old)
            edit.document.account, edit.elsewhere = old.account, {}
            return _Outcome(figures, why, is_old_news=doubt == why)
        return read

    def _lacks_only_refunded_units(
        self, entry: Order, new: Document, old: Document, last: ExportedVersion | None
    ) -> bool:
        """Then the stored order still holds, and a return gives the refund."""
        total, export = last.total if last else old.stated_total, _export(entry)
        if not (self._shop.lists_kept_units and entry.refunded and total and total == export.total):
            return False
        ordered = _units(old)
        has_more = export.has_goods and any(units > ordered[item] for item, units in _units(new).items())
        return old.payable + entry.refunded >= total and not has_more

    def note_faulty(self, entry: Order, old: Document) -> None:
        """At most its status was saved. Unless that was all it had to say, no export is the same as it."""
        stamp, last = entry.head.get("source_updated_at"), self._last.get(key_of(old))
        self.followed.pop(key_of(old), None)
        if not (stamp and old.source_updated_at and stamp < old.source_updated_at):
            figures, doubt = (last.figures, last.doubt) if last else (None, None)
            followed = self._follow(key_of(old), entry, figures, doubt)
            followed.total = last.total if last else old.stated_total
            followed.content = None if entry.problems else followed.content

    def _leave_as_billed(self, entry: Order, edit: Checked, old: Document) -> None:
        """Nothing tells how it was read or what a person has changed, so only a cancellation is news."""
        new, export = edit.document, _export(entry)
        edit.document, edit.elsewhere = replace(old), {}
        if new.status is DocumentStatus.CANCELLED:
            edit.document.status, edit.document.source_updated_at = new.status, new.source_updated_at
            self._follow(key_of(old), entry, None, None)
            return
        edit.keeps_status = True
        if entry.refunded:
            self._follow(key_of(old), entry, None, None)
        if not _is_for_the_same_amount(new, old, export):
            message = f"It stays as it was billed, for {old.payable}, though this export has {new.payable}."
            entry.notes = [*entry.notes, Note(entry.rows[0], None, message, entry.name)]

    def _follow(self, key: Key, entry: Order, figures: str | None, doubt: str | None) -> ExportedVersion:
        export, last = _export(entry), self._last.get(key)
        is_silent = entry.refunded is None or (_is_cancelled(entry) and not entry.refunded)
        refunded = last.refunded if last and is_silent else entry.refunded
        self.followed[key] = ExportedVersion(*key, export.content, figures, export.total, refunded, doubt)
        return self.followed[key]


def _export(entry: Order) -> Export:
    assert entry.export
    return entry.export


def _is_cancelled(entry: Order) -> bool:
    return entry.withdrawn_as is DocumentStatus.CANCELLED


def _units(document: Document) -> defaultdict[str, Decimal]:
    units: defaultdict[str, Decimal] = defaultdict(Decimal)
    for line in document.lines:
        if not is_carrier(line):
            units[line.item] += line.quantity
    return units


def _beside_other_lines(
    entry: Order, edit: Checked, stored: Stored, last: ExportedVersion | None, read: _Outcome
) -> _Outcome:
    """Shipments may be only a part of the order, so they neither replace its lines nor add to them."""
    old, (figures, doubt) = stored.document, (last.figures, last.doubt) if last else (None, None)
    now = shipped.doubt(_units(edit.document), _units(old), is_whole=bool(figures)) or read.doubt or doubt
    _keep_pricing(edit, old)
    if stored.pools:
        edit.document.account = old.account
    if old.date in entry.days:
        edit.document.date = old.date
    return _Outcome(figures, now, is_old_news=now == doubt)


def _hold(edit: Checked, doubt: str, old: Document | None, *, is_to_be_billed: bool) -> None:
    new = edit.document
    status = old.status_as_saved if old and edit.keeps_status else new.status
    if status in (DocumentStatus.CONFIRMED, DocumentStatus.ON_HOLD):
        billed = f" Once released, it is billed for what its lines come to: {new.payable} {new.currency}."
        new.status, new.hold_reason = DocumentStatus.ON_HOLD, doubt + (billed if is_to_be_billed else "")
        edit.keeps_status = False


def is_wholly_converted(stored: Stored) -> bool:
    quantities = {line.id: line.quantity for line in stored.document.lines}
    done = {x.line_id for x in stored.pools if x.converted + x.elsewhere + x.dropped >= quantities[x.line_id]}
    return len(done) == len(quantities) and any(pool.converted for pool in stored.pools)


def _is_for_the_same_amount(new: Document, old: Document, export: Export) -> bool:
    return new.currency == old.currency and old.payable in (new.payable, export.total)


def _comes_to_the_same(entry: Order, new: Document, old: Document) -> bool:
    return _units(old) == _units(new) and _is_for_the_same_amount(new, old, _export(entry))


def _keep_pricing(edit: Checked, old: Document) -> None:
    new, items = edit.document, {line.number: (line.item, line.quantity) for line in old.lines}
    same = {line.number for line in new.lines if items.get(line.number) == (line.item, line.quantity)}
    edit.elsewhere = {key: count for key, count in edit.elsewhere.items() if key[0] in same}
    for name in PRICING:
        setattr(new, name, getattr(old, name))
    if new.paid_amount and new.paid_amount > new.payable:
        new.paid_amount, new.prepaid = None, True


def _why_locked(edit: Checked, stored: Stored) -> str | None:
    try:
        editing.check_edit(stored, edit)
        elsewhere.totals_after(stored, edit)
    except Refusal as refused:
        if refused.faults[0].path == ("branch",):
            raise  # the user has chosen it, and not the shop
        new = edit.document
        return _not_saved(stored.document, new.payable, new.currency, refused.faults[0].message)
    return None


def _why_refunded_twice(entry: Order, stored: Stored, last: ExportedVersion | None) -> str | None:
    """Its new lines may not leave out units for which the stored ones have, or will have, a return."""
    old = stored.document
    left_out = (last.total if last and last.total else old.payable) - old.payable
    if entry.kept_total is None or entry.refunded == left_out or not editing.is_converted(stored.pools):
        return None
    return _not_saved(
        old, entry.kept_total, old.currency, "Its lines now leave out units that were refunded."
    )


def _not_saved(old: Document, total: Decimal, currency: str, why: str) -> str:
    return (
        f"Its shop has changed it since it was converted, which is not saved: it came to {old.payable} "
        f"{old.currency}, and now comes to {total} {currency}. {why}"
    )


def _fit_counts(entry: Order, edit: Checked, stored: Stored) -> None:
    """What the shop says it has invoiced may include what was invoiced here."""
    numbers = {line.id: line.number for line in stored.document.lines}
    quantities = {line.number: line.quantity for line in edit.document.lines}
    overlaps = False
    for pool in stored.pools:
        key = numbers[pool.line_id], pool.field
        if key in stored.counts:  # that system reports its own count, and knows what was posted to it
            edit.elsewhere.pop(key, None)
        elif key in edit.elsewhere:
            count, left = edit.elsewhere[key], max(quantities[key[0]] - pool.converted, ZERO)
            overlaps = overlaps or count.quantity > left
            edit.elsewhere[key] = count._replace(quantity=min(count.quantity, left))
    if overlaps:
        message = (
            "Its shop counts units as invoiced that were converted here. Check that they are billed once."
        )
        entry.notes = [*entry.notes, Note(entry.rows[0], None, message, entry.name)]
