"""Deciding what becomes of each line of a chunk. Nothing here reads or writes the database."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from types import MappingProxyType
from typing import NamedTuple, Protocol

from db.model.batches import HeldLine, LineResult
from db.model.codes import LineStatus, Reason
from db.model.conversions import ConversionRow
from db.model.documents import Document
from db.model.fields import Json
from db.model.kinds import CREDIT_NOTE, INVOICE
from db.model.sources import Source, SourceLine
from domain.basics import checks
from domain.basics.errors import Fault, Refusal
from domain.basics.wording import criteria_message
from domain.batches import obstacles
from domain.batches.run import confirmed, line_results, offers
from domain.batches.run.offers import InvalidResult, Offer
from domain.batches.submit.selection import changed_message
from domain.conversions import crediting
from domain.conversions.actions import registry
from domain.conversions.actions.api import Action, Line, Record, Result, Verdict, Work
from domain.conversions.options import consolidates
from domain.documents.composing import compose, terms
from domain.documents.composing.discounts import with_discounts
from domain.documents.credits import balance, invoices, returns

_NO_INVOICES: Mapping[int, Source] = {}
_ALREADY_REFUNDED = "other credit notes already cover this refund, so the return is closed."


class _Credited(NamedTuple):
    """What one answer of the action does beside making documents. It is dropped if any record fails."""

    invoices: dict[int, Source]
    refunded: dict[int, Source]


class BatchTerms(Protocol):
    """All that deciding needs of a batch, so that a preview can do without one."""

    @property
    def options(self) -> Json: ...
    @property
    def target_kind(self) -> str: ...
    @property
    def document_date(self) -> dt.date: ...


class Decision:
    """Shows the action the lines that may be converted, and makes documents and results of its answer."""

    def __init__(
        self,
        batch: BatchTerms,
        definition: ConversionRow,
        sources: Mapping[int, Source],
        deleted: Sequence[HeldLine],
        unwritten: Mapping[int, Source] = _NO_INVOICES,
    ) -> None:
        """`unwritten` are invoices as a preview's earlier chunks have left them."""
        self.documents: list[Document] = []
        self.invoices: dict[int, Source] = {}  # those that returns take from, as its documents leave them
        self.refunded: dict[int, Source] = {}  # the returns for which nothing is left to credit
        self._unwritten = unwritten
        self.verdicts: dict[int, Verdict] = {}  # the action's own words, by line id
        self.is_answered = False
        self.needed: defaultdict[str, Decimal] = defaultdict(Decimal)  # of each stocked item
        gone = "it was deleted after it was submitted."
        self.results = {line.line_id: line_results.failed(line, Reason.NOT_FOUND, gone) for line in deleted}
        self._batch, self._definition, self._sources = batch, definition, sources
        self._action, self._stock_use = registry.find(definition.action_name), registry.stock_use(definition)
        # A batch that consolidates goes on doing so, even once its definition runs record by record.
        may_run_in_bulk = definition.bulk_execution or consolidates(batch.options)
        self._in_bulk = may_run_in_bulk and self._action is not None and self._action.bulk
        self._owners = {line.id: source for source in sources.values() for line in source.lines}
        self._are_confirmed = any(source.confirmation for source in sources.values())
        self._offers: dict[int, Offer] = {}
        self._records: list[Record] = []
        merges, is_plug_in = consolidates(batch.options), definition.action_name not in registry.BUILT_IN
        for source in sources.values():
            if own := self._offer(source):
                shown = offers.record(
                    source, own, batch.target_kind, consolidate=merges, is_plug_in=is_plug_in
                )
                self._records.append(shown)

    def source_of(self, made: Line) -> Source:
        return self._owners[made.source_line_id or 0]

    def stock_moves(self) -> dict[str, Decimal]:
        moved: defaultdict[str, Decimal] = defaultdict(Decimal)
        for document in self.documents:
            for line in document.lines:
                if line.stocked and document.stock_sign:
                    moved[line.item] += document.stock_sign * line.quantity
        return moved

    def is_covered_by(self, on_hand: Mapping[str, Decimal]) -> bool:
        return all(quantity <= on_hand.get(item, 0) for item, quantity in self.needed.items())

    def _offer(self, source: Source) -> list[Offer]:
        own, status_and_fault = [], self._record_obstacle(source)
        for line in source.lines:
            if not line.reserved:
                continue
            offer = offers.of(source, line)
            if status_and_fault:
                status, fault = status_and_fault
                self.results[line.id] = LineResult(offer.held, status, fault.code, fault.message)
            elif obstacle := self._line_obstacle(offer.held, line):
                self.results[line.id] = obstacle
            else:
                self._offers[line.id] = offer
                own.append(offer)
                if line.stocked:
                    self.needed[line.item] += offer.most
        return own

    def _record_obstacle(self, source: Source) -> tuple[LineStatus, Fault] | None:
        if not source.meets_criteria:
            return LineStatus.FAILED, Fault(
                Reason.CRITERIA_NOT_MET, criteria_message(source.number, source.status)
            )
        if source.is_repriced:  # skipped, since a retry would bill a price that nobody has seen
            return LineStatus.SKIPPED, Fault(Reason.SELECTION_CHANGED, changed_message(source.number))
        fault = obstacles.of_date(source, self._batch.document_date)
        if not fault and source.confirmation:
            fault = confirmed.obstacle(source, source.confirmation)
        if not fault and self._names_invoice(source):
            fault = obstacles.of_named_return(source)
        return (LineStatus.FAILED, fault) if fault else None

    def _names_invoice(self, source: Source) -> bool:
        return source.original_number is not None and crediting.credits_returns(self._definition)

    def _line_obstacle(self, held: HeldLine, line: SourceLine) -> LineResult | None:
        if self._action is None:
            name = self._definition.action_name
            why = f"the action {name} is not installed" if name else "the definition names no action"
            return line_results.failed(
                held, Reason.ACTION_MISSING, f"{why}. Have an admin fix that, then retry."
            )
        if line.pending <= 0:
            return line_results.skipped(held, "it was converted in full after it was submitted.")
        if line.room == 0:
            return line_results.skipped(
                held, f"it has reached the kind {self._batch.target_kind} by another route."
            )
        return None

    def ask_action(self, on_hand: dict[str, Decimal] | None) -> None:
        """Replaces any earlier answer."""
        self.documents, self.verdicts, self.is_answered = [], {}, True
        self.invoices, self.refunded = {}, {}
        if self._action is not None:
            for records in [self._records] if self._in_bulk else [[record] for record in self._records]:
                while records:  # again without those that failed, so that the others get their stock
                    records = self._convert(self._action, records, on_hand)

    def _convert(
        self, action: Action, records: list[Record], on_hand: dict[str, Decimal] | None
    ) -> list[Record]:
        """Returns the records to ask about again."""
        shown = records
        if self._are_confirmed and on_hand is not None:
            shown = self._fail(records, confirmed.beyond_stock(records, on_hand))
        if not shown:
            return []
        asked = {line.id: self._offers[line.id] for record in shown for line in record.lines}
        stock = None if on_hand is None else MappingProxyType(on_hand)
        result = action.convert(Work(shown, MappingProxyType(self._batch.options), stock))
        self.verdicts |= result.verdicts
        quantities = offers.checked_quantities(result, asked)
        if not self._in_bulk and (verdict := line_results.why_record_fails(result, asked, quantities)):
            self.results |= {
                i: LineResult(offer.held, LineStatus.FAILED, *verdict) for i, offer in asked.items()
            }
            return []

        if self._are_confirmed and (cut := confirmed.cut_by_action(shown, result, asked, quantities)):
            return self._fail(records, cut)

        credited = _Credited(dict(self.invoices), {})
        documents, faults = self._compose(action, result, asked, credited)
        if faults:
            return self._fail(records, faults)

        made: defaultdict[int | None, Decimal] = defaultdict(Decimal)
        for line in (line for document in documents for line in document.lines):
            made[line.source_line_id] += line.converted_quantity
        for line_id, offer in asked.items():
            self.results[line_id] = line_results.of(offer, made.get(line_id), result.verdicts.get(line_id))
            if offer.held.document_id in credited.refunded:
                self.results[line_id] = line_results.skipped(offer.held, _ALREADY_REFUNDED)
        self.invoices = credited.invoices
        self.refunded |= credited.refunded
        self.documents += documents
        if on_hand is not None:
            offers.use_up(on_hand, asked, quantities)
        return []

    def _fail(self, records: list[Record], faults: Mapping[int | None, Fault]) -> list[Record]:
        """Returns the others."""
        for line in (line for record in records for line in record.lines):
            if fault := faults.get(line.document_id):
                held = self._offers[line.id].held
                self.results[line.id] = LineResult(held, LineStatus.FAILED, fault.code, fault.message)
        return [record for record in records if record.lines[0].document_id not in faults]

    def _compose(
        self, action: Action, result: Result, asked: Mapping[int, Offer], credited: _Credited
    ) -> tuple[list[Document], dict[int | None, Fault]]:
        batch, documents = self._batch, []
        faults: dict[int | None, Fault] = {}
        wanted = [offers.by_source(target, asked) for target in result.documents]
        times = Counter(source_id for by_source in wanted for source_id in by_source)
        sources, kind, date = dict(self._sources), batch.target_kind, batch.document_date
        rebills = crediting.rebills(self._definition, batch.options)
        for target, by_source in zip(result.documents, wanted, strict=True):
            if len(by_source) > 1 and len({terms.merge_key(sources[i], kind) for i in by_source}) > 1:
                raise InvalidResult("one document cannot cover these records, which differ in buyer or terms")
            if len(by_source) > 1 and self._are_confirmed:
                raise InvalidResult("each confirmation makes a document of its own")
            parts, made = [], []
            for source_id, quantities in by_source.items():
                source, is_split = sources[source_id], times[source_id] > 1
                own = (
                    with_discounts(source, quantities, asked)
                    if action.moves_discounts and not is_split
                    else quantities
                )
                if source.invoices:
                    if is_split or len(by_source) > 1:
                        raise InvalidResult("a return that names its invoice is neither split nor merged")
                    try:
                        made = self._credit_notes(source, own, credited)
                    except Refusal as refused:
                        faults[source.id] = refused.faults[0]
                elif (source.kind, kind) == (INVOICE, CREDIT_NOTE):
                    parts.append((source, invoices.credit_note(source, own, date, rebills=rebills)))
                    if is_split:
                        sources[source_id] = balance.after(*parts[-1])
                else:
                    parts.append((source, compose.part_of(source, own, kind, date)))
                    if is_split:
                        sources[source_id] = compose.left_after(*parts[-1])
            if parts:
                document, found = obstacles.checked(parts)
                faults |= {fault.document_id: fault for fault in found}
                made = [(parts[0][0], document)]
            for origin, document in made:
                document.stock_sign = self._stock_use
                if kind == CREDIT_NOTE:
                    crediting.note_on(document, origin, self._definition, batch.options)
                if target.attributes:
                    document.attributes = document.attributes | checks.json_object(
                        dict(target.attributes), "attributes"
                    )
                if confirmation := sources[next(iter(by_source))].confirmation:
                    confirmed.note_on(document, confirmation)
                documents.append(document)
        return documents, faults

    def _credit_notes(
        self, source: Source, quantities: compose.Quantities, credited: _Credited
    ) -> list[tuple[Source, Document]]:
        """Of a return that names its invoice, each with the invoice that it credits."""
        balances = [
            balance.Balance(credited.invoices.get(each.id) or self._unwritten.get(each.id, each), orders)
            for each, orders in source.invoices
        ]
        made = returns.credit_notes(source, quantities, balances, self._batch.document_date)
        for invoice, credit in made:
            if fault := obstacles.of_credit_note(source, invoice, compose.finished([(invoice, credit)])):
                raise Refusal(fault)
        credited.invoices.update({invoice.id: balance.after(invoice, credit) for invoice, credit in made})
        if not made:
            credited.refunded[source.id] = source
        return made
