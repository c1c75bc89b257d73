"""Working out the least that a save has to write."""

import asyncio
from collections.abc import Callable
from functools import partial
from operator import attrgetter

import orjson

from db.core.database import Transaction
from db.documents import document_lines, documents, drops, open_documents, pools, replaced_values
from db.model.activity import Action
from db.model.codes import EventType
from db.model.documents import PRICE_FIELDS, Document, Line
from db.model.fields import values_of
from db.model.kinds import traits
from db.model.setup import CompanyRow
from db.outbox import events
from db.postings import counts
from db.search import spellings
from db.setup import companies
from db.setup.companies import Branch
from domain.basics.errors import Fault
from domain.documents import closing
from domain.documents.corrections import fitting
from domain.documents.corrections.missed import Versions
from domain.documents.corrections.review import review
from domain.documents.saving import credited, editing, elsewhere, replaced, statuses
from domain.documents.saving.editing import Stored
from domain.documents.saving.elsewhere import Key, Total
from domain.documents.saving.validation import Checked
from domain.foundation.activity import wording
from domain.foundation.activity.bulk import Log

_KEPT = ("id", "is_on_manual_hold", "created_at", "created_by", "source_updated_at", "seller", "language")

_row = values_of(Document)
_price = attrgetter(*PRICE_FIELDS)
_terms = attrgetter("currency", "prices_include_tax", "adjustments", "taxes", "stated_total")
_as_json = partial(orjson.dumps, option=orjson.OPT_SORT_KEYS)


class Writes:
    """`create` and `edit` refuse before they have noted anything."""

    def __init__(self, tenant_id: int, user_id: int, log: Log) -> None:
        self._tenant_id, self._user_id, self._log = tenant_id, user_id, log
        self.created: list[Document] = []
        self.changed: list[Document] = []
        self.to_review: dict[int, Versions] = {}  # orders whose invoices may be off now
        self._new_lines: list[Line] = []
        self._changed_lines: list[Line] = []
        self._removed_line_ids: list[int] = []
        self._edited_ids: list[int] = []  # those changed in more than their sourceUpdatedAt
        self._ids_with_drops: list[int] = []
        self._repriced_ids: set[int] = set()
        self._elsewhere: list[pools.Elsewhere] = []
        self._replaced: list[replaced_values.Replaced] = []
        self._counts: list[counts.Change] = []
        self._places_left: list[events.Touched] = []  # whoever sees only the old branch is told too

    def create(self, document_id: int, new: Checked) -> int:
        self._note_pools(document_id, {}, elsewhere.totals_after(Stored(new.document), new))
        new.document.id, new.document.created_by = document_id, self._user_id
        self.created.append(new.document)
        self._log.document(Action.DOCUMENT_CREATED, "Created {}", new.document)
        self._note_lines([], new.document)
        return document_id

    def edit(self, stored: Stored, edit: Checked, company: CompanyRow) -> Fault | None:
        """Returns what it has ignored."""
        old, new = stored.document, edit.document
        editing.check_not_made(old, "number")
        if outdated := editing.superseded(old, edit):
            return outdated
        editing.check_edit(stored, edit)
        may_be_billed = bool(stored.pools or old.corrections) and traits(old.kind).is_to_be_billed
        if may_be_billed:
            pooled = {pool.line_id for pool in stored.pools}
            fitting.fit(old, new, pooled, is_billed=editing.is_converted(stored.pools))
        old_totals, totals = elsewhere.stored_totals(stored), elsewhere.totals_after(stored, edit)

        stamp = new.source_updated_at or (old.source_updated_at if edit.keeps_stamp else None)
        unheeded = statuses.settle(old, edit)
        for name in _KEPT:
            setattr(new, name, getattr(old, name))
        if new.original_number == old.original_number:
            new.refund_total = old.refund_total
        lines_differ = not editing.has_same_lines(old, new)
        elsewhere_differs = any(old_totals.get(key, Total()) != total for key, total in totals.items())
        is_edited = (
            lines_differ
            or _row(new) != _row(old)
            or _as_json(new.attributes) != _as_json(old.attributes)  # to Python, 1 equals true
            or elsewhere_differs
        )
        if is_edited:
            for version in (old, new):
                closing.check_changeable(version, company, "date")
            if stored.credited:
                credited.check_edit(old, new, stored.credited, lines_differ=lines_differ)
            self._note_lines(old.lines, new)
            if _terms(new) != _terms(old):
                self._repriced_ids.add(old.id)
            if may_be_billed and (lines_differ or _terms(new) != _terms(old) or new.branch != old.branch):
                self.to_review[old.id] = old, new
            self._edited_ids.append(old.id)
            self._note_pools(old.id, old_totals, totals)
            self._replaced += replaced.by_edit(old, new)
            if any(pool.dropped for pool in stored.pools):
                self._ids_with_drops.append(old.id)
        if is_edited or stamp != old.source_updated_at:
            new.source_updated_at = stamp
            self.changed.append(new)
            edits = wording.edits(old, new, lines_differ=lines_differ, elsewhere_differs=elsewhere_differs)
            self._log.document(Action.DOCUMENT_CHANGED, "Changed {}", new, edits)
        if new.branch != old.branch:
            self._log.document(Action.DOCUMENT_CHANGED, f"Moved {{}} out of {old.branch}", old)
            self._places_left.append(events.Touched(old.id, old.company, old.branch))
        return unheeded

    def _note_lines(self, stored: list[Line], document: Document) -> None:
        left = {line.number: line for line in stored}
        for line in document.lines:
            old = left.pop(line.number, None)
            line.id, line.document_id = old.id if old else 0, document.id
            if line != old:
                (self._changed_lines if old else self._new_lines).append(line)
                if old and _price(line) != _price(old):
                    self._repriced_ids.add(document.id)
        self._removed_line_ids += [line.id for line in left.values()]

    def _note_pools(self, document_id: int, before: dict[Key, Total], totals: dict[Key, Total]) -> None:
        for key, total in totals.items():
            self._elsewhere.append(pools.Elsewhere(document_id, *key, total.quantity))
            if total.outside != before.get(key, Total()).outside:
                self._counts.append(counts.Change.to(total.outside, document_id, *key))

    async def run(self, tx: Transaction, meanwhile: Callable[[], object] | None = None) -> None:
        """`meanwhile` is called once the long write is on its way."""
        tenant_id, written = self._tenant_id, self.created + self.changed
        if not written:
            return
        touched = [events.Touched(each.id, each.company, each.branch) for each in written]
        await tx.run(*companies.name_branches(tenant_id, {Branch(d.company, d.branch) for d in written}))
        if meanwhile:
            asyncio.get_running_loop().call_soon(meanwhile)
        await tx.run(
            documents.insert(tenant_id, self.created),
            documents.replace(self.changed, self._edited_ids, list(self._repriced_ids)),
            spellings.note_attributes(tenant_id, {name for each in written for name in each.attributes}),
            document_lines.insert(self._new_lines),
            document_lines.replace(self._changed_lines),
            document_lines.remember_as_sources(self._removed_line_ids),
            document_lines.delete(self._removed_line_ids),
            pools.delete(self._removed_line_ids),
            counts.delete(self._removed_line_ids),
            events.add_by_place(tenant_id, EventType.DOCUMENTS_SAVED, touched + self._places_left),
        )
        if self._replaced:
            await tx.run(replaced_values.remember(self._replaced))
        if self._elsewhere:
            await tx.run(pools.follow_lines(self._elsewhere))
        if self._ids_with_drops:
            await tx.run(drops.follow_pools(self._ids_with_drops))
        if self._counts:
            await tx.run(counts.save(self._counts))
        await tx.run(open_documents.refresh([each.id for each in written]))
        if self.to_review:
            await review(tx, tenant_id, self.to_review)
