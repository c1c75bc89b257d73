"""Adding up the documents that a submission would make, without keeping them."""

import datetime as dt
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from decimal import Decimal

from db.model.codes import Reason
from db.model.documents import EXACT, ZERO, Document, Line, Share
from db.model.kinds import traits
from db.model.sources import Source
from domain.basics import limits
from domain.basics.errors import Fault
from domain.batches import obstacles
from domain.batches.obstacles import SourcedPart
from domain.documents import money, pricing
from domain.documents.composing import compose, terms


@dataclass(slots=True)
class Totals:
    records: int = 0
    lines: int = 0
    documents: int = 0
    quantity: Decimal = ZERO
    value: dict[str, Decimal] = field(default_factory=dict)  # net, by currency
    total: dict[str, Decimal] = field(default_factory=dict)
    document_dates: dict[str, dt.date] = field(default_factory=dict)  # by company
    rejected_records: list[Fault] = field(default_factory=list)
    notes: list[Fault] = field(default_factory=list)

    def count(self, records: int, lines: int, quantity: Decimal) -> None:
        self.records += records
        self.lines += lines
        self.quantity += quantity

    def add_money(self, documents: int, currency: str, net: Decimal, total: Decimal) -> None:
        self.documents += documents
        for sums, amount in ((self.value, net), (self.total, total)):
            sums[currency] = EXACT.add(sums.get(currency, 0), amount)


@dataclass(slots=True)
class _Merging:
    """One consolidated invoice so far. Parts below zero are kept apart, since they may have to stay out."""

    sound: list[SourcedPart] = field(default_factory=list)
    below_zero: list[SourcedPart] = field(default_factory=list)
    lines: int = 0


class Adding:
    def __init__(self, totals: Totals, target_kind: str, *, consolidate: bool) -> None:
        self._totals, self._kind, self._consolidate = totals, target_kind, consolidate
        self._merging: dict[Hashable, _Merging] = {}

    def add(self, source: Source, quantities: compose.Quantities, date: dt.date) -> bool:
        """Returns whether the record would be converted."""
        part = compose.part_of(source, quantities, self._kind, date)
        is_merged = self._consolidate and source.account is not None
        fault = obstacles.of_date(source, date) or obstacles.of_part(source, part)
        if not fault and not is_merged:
            fault = obstacles.below_zero(source, part)
        if fault:
            self._totals.rejected_records.append(replace(fault, document_id=source.id))
            return False
        self._count(part, 1)
        self.note_missing_names(source)
        if not is_merged:
            self._add_money(part)
            return True
        key = source.company, source.branch, terms.merge_key(source)
        if key in self._merging and self._merging[key].lines + part.line_count > limits.LINES_IN_DOCUMENT:
            self._close(self._merging.pop(key))
        merging = self._merging.setdefault(key, _Merging())
        merging.lines += part.line_count
        if part.total < 0:
            merging.below_zero.append((source, part))
        else:
            earlier = [each for _, each in merging.sound]  # a part that stays alone keeps its agreed tax
            merging.sound = [(source, _condensed(part, earlier) if earlier else part)]
        return True

    def finish(self) -> None:
        for merging in self._merging.values():
            self._close(merging)

    def _close(self, merging: _Merging) -> None:
        document, faults = obstacles.checked(merging.sound + merging.below_zero)
        self._totals.rejected_records += faults
        if faults and faults[0].code is Reason.NEGATIVE_TOTAL:
            for _, part in merging.below_zero:
                self._count(part, -1)
            if merging.sound:
                document, faults = obstacles.checked(merging.sound)
        if not faults:
            self._add_money(document)

    def _count(self, part: Document, times: int) -> None:
        self._totals.count(
            times, times * part.line_count, times * money.total([x.quantity for x in part.lines])
        )

    def _add_money(self, document: Document) -> None:
        self._totals.add_money(1, document.currency, document.net, document.total)

    def note_missing_names(self, source: Source) -> None:
        if traits(self._kind).is_booked and len(self._totals.notes) < limits.LISTED_FAULTS:
            parties = {"seller": source.seller, "buyer": source.buyer}
            if missing := [
                f"the {role}'s name" for role, party in parties.items() if not (party and party.name)
            ]:
                message = f"The document for {source.number} will lack {' and '.join(missing)}."
                self._totals.notes.append(Fault(Reason.INCOMPLETE, message, document_id=source.id))


def _condensed(part: Document, earlier: list[Document]) -> Document:
    """With one line for each rate, which is all that the tax on a merged invoice depends on."""
    entries: list[Line | Share] = []
    for each in (*earlier, part):
        entries += [*each.lines, *pricing.shares_of(each)]
    amounts = pricing.by_rate((entry.rate, entry.amount or ZERO) for entry in entries)
    lines: list[Line] = [
        replace(part.lines[0], tax_percent=percent, tax_category=category, amount=amount)
        for (percent, category), amount in amounts.items()
    ]
    condensed = replace(part, lines=lines, adjustments=())
    pricing.add_up(condensed)
    return condensed
