"""Saving a slice of a file's documents."""

from collections.abc import Sequence
from dataclasses import replace

from db.core.database import Transaction
from db.documents import exported_versions, imported_returns, unsaved_versions
from db.documents.documents import Key
from db.model.codes import DocumentStatus, Reason
from db.model.documents import Deletion, Document
from db.model.kinds import SALES_ORDER, SALES_RETURN
from domain.basics.errors import Fault
from domain.documents.saving.editing import Stored
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.save import lock_stored, write_documents
from domain.documents.saving.setting_aside import writable_among
from domain.documents.saving.statuses import STAYS_CANCELLED
from domain.documents.saving.validation import Checked
from domain.exchange.imports.documents import reporting, shipped
from domain.exchange.imports.documents.amending import Omissions, keep_buyers_place, stale_address
from domain.exchange.imports.documents.details import Details
from domain.exchange.imports.documents.faulty import Paired, keys_of, note_what_stands, put_aside
from domain.exchange.imports.documents.holding import holdable
from domain.exchange.imports.documents.kinds import other_keys, stored_version
from domain.exchange.imports.documents.namesakes import without_namesakes
from domain.exchange.imports.documents.repriced import hold_repriced
from domain.exchange.imports.documents.revivals import load_replaced, why_revival
from domain.exchange.imports.documents.shop_orders import ShopOrders, key_of
from domain.exchange.imports.documents.versions import Versions
from domain.exchange.imports.entries import Entry, Nature, place_faults
from domain.exchange.imports.errors import Note
from domain.exchange.imports.fields import Subject
from domain.exchange.imports.layouts.layout import fixed_value
from domain.exchange.imports.reading.assembling import all_problems
from domain.exchange.imports.reading.slices import Slices
from domain.exchange.imports.refunds.saving import Told, follow_refunds
from domain.exchange.imports.report import Advice, Report
from domain.foundation.access.caller import Caller
from domain.foundation.activity.bulk import Log
from domain.foundation.setup.places import load_kinds

_STALE_TAX = Fault(
    Reason.INVALID_INPUT,
    "Its lines come to another amount than before, so the file must give its tax amount.",
)
_HIDDEN_TAX = Advice(
    "This shop's totals hold any tax that it collected itself, which the file does not list. "
    "To bill the orders without that tax, and check no total, choose no column for the stated total.",
    unmap="statedTotal",
)
_OTHER_BUYER = "It has another buyer, so the old address and e-mail address are not kept."
_UNPRICED = "It has no price, as when the shop ships what was sold elsewhere, so it is left out."

Entries = Sequence[Entry[DocumentInput]]
Given = list[tuple[Entry[DocumentInput], DocumentInput]]


async def write_document_slice(
    tx: Transaction, caller: Caller, log: Log, piece: Entries, slices: Slices[DocumentInput], report: Report
) -> None:
    await _Slice(tx, caller, log, slices, report).write(piece)


class _Slice:
    def __init__(
        self, tx: Transaction, caller: Caller, log: Log, slices: Slices[DocumentInput], report: Report
    ) -> None:
        self._tx, self._caller, self._log, self._slices, self._report = tx, caller, log, slices, report
        self._shop, self._given_fields = slices.reading.layout.shop, slices.reading.mapping.given
        chosen = map(Subject.DOCUMENTS.field, slices.reading.layout.options.columns)
        if self._shop and any(field and field.name == "statedTax" for field in chosen):
            self._given_fields |= {"statedTax"}  # with no column for it, the stored tax goes too
        self._is_newest = bool(fixed_value(slices.reading.layout.options, "sourceUpdatedAt"))
        borrows_address = bool(self._shop and self._shop.borrows_address)
        self._lacks_billing_address = borrows_address and "billToCity" not in self._given_fields
        self._orders: ShopOrders | None = None
        self._details: Details | None = None
        self._writable: set[int] = set()  # the ids of those stored orders that the caller could save
        self._ignored: set[int] = set()  # entries, by their `id`
        self._unchanged: set[int] = set()  # likewise
        self._return_ids: list[int] = []  # of those that the file has, or gives rise to

    async def write(self, piece: Entries) -> None:
        tx, caller, is_of_shop = self._tx, self._caller, self._shop is not None
        keys = list({key for entry in piece for key in (*keys_of(entry), *other_keys(entry))})
        self._stored = stored = await lock_stored(tx, caller.tenant_id, keys)
        unsaved = await tx.all(
            unsaved_versions.by_keys(caller.tenant_id, [k for k in keys if k not in stored])
        )
        self._versions = Versions(unsaved, is_of_shop=is_of_shop and not self._is_newest)
        found = self._documents_among(piece)
        entries = [entry for entry, _ in found]
        changed = await self._without_unchanged(found)
        paired = await without_namesakes(tx, caller, changed, self._given_fields, self._details)
        paired = [(entry, old) for entry, old in paired if not self._is_older(entry, old)]

        self._replaced = await load_replaced(tx, (old for _, old in paired if old))
        given = self._amended([entry for entry, _ in paired])
        await self._save(given)
        if self._orders and (refused := [each for each in given if each[0].problems]):
            await self._hold(refused)
        for entry in entries:
            if entry.problems:
                entry.problems = all_problems(entry)
            elif entry.value and id(entry) not in self._ignored:
                reporting.tell_of(entry, self._report)
                if branch := self._versions.come_back.get(entry.name or ""):
                    message = f"It was deleted from branch {branch}, and is back in this one."
                    self._report.note(Note(entry.rows[0], None, message, entry.name))
        faulty = [(entry, old) for entry, old in paired if entry.problems]
        left = [(entry, old) for entry, old in paired if entry.problems or id(entry) in self._ignored]
        cancelled = await put_aside(tx, caller, self._log, left, self._report)
        await self._remember(faulty, left)
        if self._orders:
            told = self._refunds(self._orders, found)
            waiting, cancelled = await follow_refunds(tx, caller, self._log, told, self._report)
            self._return_ids += waiting
        await note_what_stands(tx, cancelled, self._report)
        if self._return_ids:
            await tx.run(imported_returns.mark(self._report.import_id, self._return_ids))
            self._report.has_marked = True

    def _documents_among(self, piece: Entries) -> Paired:
        """Counts what is no document."""
        found = []
        for entry in piece:
            if entry.nature is Nature.UNPRICED:
                self._report.left_out += 1
                self._report.note(Note(entry.rows[0], None, _UNPRICED, entry.name))
                continue
            old = stored_version(entry, self._stored)
            if entry.nature is Nature.STOCK_CORRECTION and not entry.problems:
                self._report.stock_corrections += 1
            else:
                found.append((entry, old))
        return found

    async def _without_unchanged(self, found: Paired) -> Paired:
        """A shop's order that is read as it was last time is left as it is now."""
        if not self._shop:
            return found
        tx, olds = self._tx, [each.document for each in self._stored.values()]
        last = await tx.all(exported_versions.by_keys(self._caller.tenant_id, list(self._stored)))
        self._orders = ShopOrders(self._shop, last, is_newest=self._is_newest)
        self._details = Details(last, Omissions(self._given_fields), is_newest=self._is_newest)
        places = await writable_among(tx, self._caller, {(x.kind, x.company, x.branch) for x in olds})
        self._writable = {x.id for x in olds if (x.kind, x.company, x.branch) in places}
        changed, unchanged = [], []
        known = {key_of(each): each for each in last}
        for entry, old in found:
            if old and old.document.id in self._writable:
                shipped.add_earlier(entry, known.get(key_of(old.document)))
            if old and old.document.id in self._writable and self._orders.is_unchanged(entry, old.document):
                entry.problems = []
                self._unchanged.add(id(entry))
                if old.document.saved_status and entry.withdrawn_as is not DocumentStatus.CANCELLED:
                    self._ignore(entry, Fault(Reason.SAVE_IGNORED, STAYS_CANCELLED, ("status",)))
                    continue
                unchanged.append(old.document)
                reporting.tell_how_it_stands(entry, old.document, self._report)
            else:
                changed.append((entry, old))
        self._report.count_places(unchanged)
        reporting.count_standing(unchanged, self._report)
        self._return_ids += [each.id for each in unchanged if each.kind == SALES_RETURN]
        return changed

    def _is_older(self, entry: Entry[DocumentInput], old: Stored | None) -> bool:
        if not (self._orders and self._details and old and old.document.id in self._writable):
            return False
        if why := self._orders.why_older(entry, old.document) or self._details.why_older(entry, old.document):
            entry.problems = []
            self._ignore(entry, why)
        return why is not None

    def _ignore(self, entry: Entry[DocumentInput], why: Fault) -> None:
        self._ignored.add(id(entry))
        self._report.ignore([entry.locate(why)])

    def _amended(self, entries: Entries) -> Given:
        given, omissions = [], Omissions(self._given_fields)
        for entry in entries:
            if (new := entry.value) is None or entry.problems:
                continue
            if old := self._stored.get(Key(new.kind, new.company, new.number)):
                new = self._details.with_edits(entry, new, old) if self._details else new
                is_same = omissions.is_for_same_buyer(new, old.document)
                if not is_same and omissions.lacks_details_of(old.document):
                    entry.notes = [*entry.notes, Note(entry.rows[0], None, _OTHER_BUYER, entry.name)]
                new = omissions.filled(new, old.document, is_same=is_same)
                if message := stale_address(new, old.document):
                    entry.notes = [*entry.notes, Note(entry.rows[0], None, message, entry.name)]
                if is_same and self._lacks_billing_address:
                    keep_buyers_place(new, old.document)
                if omissions.keeps_stale_tax(new, old.document):
                    entry.problems = [entry.locate(_STALE_TAX)]
                    continue
            given.append((entry, new))
        return given

    async def _save(self, given: Given) -> None:
        entries, documents = [entry for entry, _ in given], [document for _, document in given]
        by_key = {(new.kind, new.company, new.number): entry for entry, new in reversed(given)}

        def vet(edit: Checked, stored: Stored | None, deletion: Deletion | None) -> Fault | None:
            entry = by_key[key_of(edit.document)]
            is_newer = stored and self._orders and self._orders.has_grown(entry, stored.document)
            why_ignored = None if is_newer else self._versions.vet(entry, edit, stored, deletion)
            if self._orders and not why_ignored:
                self._orders.settle(entry, edit, stored)
            if stored and not why_ignored:
                why_ignored = why_revival(entry, edit, stored, self._replaced)
            if self._orders and self._details and (key := key_of(edit.document)) in self._orders.followed:
                if why_ignored:
                    del self._orders.followed[key]
                else:
                    self._details.note(entry, edit.document, self._orders.followed[key])
            return why_ignored

        def is_anothers(new: Document, deletion: Deletion) -> bool:
            return self._versions.is_anothers(by_key[key_of(new)], deletion)

        saved = await write_documents(
            self._tx,
            self._caller,
            self._log,
            documents,
            self._stored,
            meanwhile=self._slices.read_ahead,
            vet=vet,
            is_anothers=is_anothers,
        )
        place_faults(saved.faults, entries)
        for notice in saved.ignored:
            self._ignore(entries[int(notice.path[1])], replace(notice, path=notice.path[2:]))
        untold: set[int] = set()
        if self._orders:  # its hold, or its return, says what the note would
            untold = await hold_repriced(self._tx, self._caller, self._log, saved, self._stored)
            untold |= {
                x.id
                for x in saved.documents
                if x.kind == SALES_ORDER and x.status is DocumentStatus.CANCELLED
            }
        for notice in saved.notes:
            entry = entries[int(notice.path[1])]
            if notice.document_id not in untold:
                self._report.note(Note(entry.rows[0], None, notice.message, entry.name))
        self._return_ids += [each.id for each in saved.documents if each.kind == SALES_RETURN]
        reporting.count(saved, self._stored, self._report)
        for document in saved.documents:
            reporting.tell_how_it_stands(by_key[key_of(document)], document, self._report)

    async def _hold(self, refused: Given) -> None:
        """One that is not to be billed anyway is left out instead."""
        kinds, given = await load_kinds(self._tx, self._caller.tenant_id), []
        for entry, new in refused:
            if entry.export and not entry.withdrawn_as and (found := holdable(new, entry.export, kinds)):
                entry.problems = []
                entry.export.doubts += [fault.message for fault in found[1]]
                given.append((entry, found[0]))
                is_short = any(fault.code is Reason.TOTAL_MISMATCH for fault in found[1])
                if is_short and self._shop and self._shop.total_hides_tax:
                    self._report.advice = _HIDDEN_TAX
        if given:
            await self._save(given)

    def _refunds(self, orders: ShopOrders, found: Paired) -> Told:
        told = {}
        for entry, old in found:
            for key in keys_of(entry)[:1]:
                is_current = id(entry) in self._unchanged or key in orders.followed
                if key.kind != SALES_ORDER or entry.problems or not is_current:
                    continue
                if refund := orders.refund_of(entry, key, old.document if old else None):
                    told[key] = entry, refund
        return told

    async def _remember(self, faulty: Paired, unsaved: Paired) -> None:
        if not self._orders:
            return
        for entry, old in unsaved:
            for key in () if old else keys_of(entry):
                self._orders.followed.pop(key, None)
        for entry, old in faulty:
            if old and old.document.id in self._writable:
                self._orders.note_faulty(entry, old.document)
        if followed := list(self._orders.followed.values()):
            await self._tx.run(exported_versions.remember(self._caller.tenant_id, followed))
