"""Working out the least that a save has to write."""

from decimal import Decimal
from functools import partial
from operator import attrgetter
from typing import Any

import orjson

from db import companies, document_lines, documents, events, open_documents, pools, spellings
from db.codes import DocumentStatus, EventType
from db.companies import Branch
from db.database import Transaction
from db.document_lines import SavedLine
from db.documents import Header
from domain.documents import editing
from domain.documents.editing import Stored
from domain.documents.validation import Checked
from domain.errors import Fault

_as_header = attrgetter(*Header._fields)
_as_saved_line = attrgetter(*SavedLine._fields)
_price = attrgetter("unit_price", "discount_percent", "tax_percent")
_as_json = partial(orjson.dumps, option=orjson.OPT_SORT_KEYS)


class Writes:
    """`create` and `edit` refuse before they have noted anything."""

    def __init__(self) -> None:
        self.new_headers: list[Header] = []
        self.changed_headers: list[Header] = []
        self._new_lines: list[tuple[Any, ...]] = []
        self._changed_lines: list[tuple[Any, ...]] = []
        self._edited_ids: list[int] = []  # those changed in more than their sourceUpdatedAt
        self._repriced_ids: list[int] = []
        self._removed_line_ids: list[int] = []
        self._elsewhere: list[pools.Elsewhere] = []
        self._places_left: list[events.Touched] = []  # whoever sees only the old branch is told too

    def create(self, document_id: int, new: Checked) -> int:
        self._note_pools(document_id, editing.elsewhere_totals(None, new))
        self.new_headers.append(new.header._replace(id=document_id))
        self._new_lines += [(document_id, *line) for line in new.lines]
        return document_id

    def edit(self, stored: Stored, edit: Checked) -> Fault | None:
        """Returns what it has ignored."""
        old = stored.document
        editing.check_not_made(old, "number")
        if outdated := editing.is_outdated(old, edit):
            return outdated
        editing.check_edit(stored, edit)
        totals = editing.elsewhere_totals(stored, edit)

        status = old.status if edit.keeps_status else edit.header.status
        if held := editing.stays_held(old, edit):
            status = DocumentStatus.ON_HOLD
        header = edit.header._replace(id=old.id, status=status, source_updated_at=old.source_updated_at)
        old_lines = {line.number: line for line in stored.lines}
        numbers = {line.id: line.number for line in stored.lines}
        old_totals = {(numbers[pool.line_id], pool.field): pool.elsewhere for pool in stored.pools}
        is_changed = (
            header != _as_header(old)
            or _as_json(header.attributes) != _as_json(old.attributes)  # to Python, 1 equals true
            or any(old_totals.get(key, 0) != q for key, q in totals.items())
        )
        for line in edit.lines:
            old_line = old_lines.pop(line.number, None)
            if old_line is None or line != _as_saved_line(old_line):
                (self._changed_lines if old_line else self._new_lines).append((old.id, *line))
                is_changed = True
                if old_line and _price(line) != _price(old_line):
                    self._repriced_ids.append(old.id)
        stamp = edit.header.source_updated_at or old.source_updated_at
        if is_changed:
            self._edited_ids.append(old.id)
        if is_changed or stamp != old.source_updated_at:
            self.changed_headers.append(header._replace(source_updated_at=stamp))
            if header.branch != old.branch:
                self._places_left.append(events.Touched(old.id, old.company, old.branch))
            self._removed_line_ids += [line.id for line in old_lines.values()]
            self._note_pools(old.id, totals)
        return held

    def _note_pools(self, document_id: int, totals: dict[tuple[int, str], Decimal]) -> None:
        self._elsewhere += [pools.Elsewhere(document_id, *key, total) for key, total in totals.items()]

    async def run(self, tx: Transaction, tenant_id: int, user_id: int) -> None:
        headers = self.new_headers + self.changed_headers
        if not headers:
            return
        await tx.run(*companies.name_branches(tenant_id, {Branch(h.company, h.branch) for h in headers}))
        await tx.run(
            documents.insert_saved(tenant_id, user_id, self.new_headers),
            documents.replace(self.changed_headers, self._edited_ids, list(set(self._repriced_ids))),
            spellings.note_attributes(tenant_id, {name for header in headers for name in header.attributes}),
            document_lines.insert_saved(self._new_lines),
            document_lines.replace(self._changed_lines),
            document_lines.delete(self._removed_line_ids),
            pools.delete(self._removed_line_ids),
            events.add_by_place(
                tenant_id,
                EventType.DOCUMENTS_SAVED,
                [events.Touched(h.id, h.company, h.branch) for h in headers] + self._places_left,
            ),
        )
        if self._elsewhere:
            await tx.run(pools.follow_lines(self._elsewhere))
        await tx.run(open_documents.refresh([header.id for header in headers]))
