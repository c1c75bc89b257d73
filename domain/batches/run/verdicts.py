"""Deciding what becomes of each line of a chunk. Nothing here reads or writes the database."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from types import MappingProxyType

from db.model.batches import BatchRow, HeldLine, LineResult
from db.model.codes import LineStatus, Reason
from db.model.conversions import ConversionRow
from db.model.documents import ZERO, Document
from db.model.fields import copier
from db.model.sources import Source, SourceLine
from domain import checks
from domain.batches.submit.selection import changed_message, criteria_message, line_name
from domain.conversions.actions import registry
from domain.conversions.actions.api import Line, Record, Result, Verdict, Work
from domain.conversions.options import consolidates
from domain.documents.compose import compose
from domain.wording import plain

_copy_line = copier(Line, Line)


class InvalidResult(Exception):
    """An action returned something that would break a promise."""


class Decision:
    """Shows the action the lines that may be converted, and makes documents and results of its answer."""

    def __init__(
        self,
        batch: BatchRow,
        definition: ConversionRow,
        sources: Mapping[int, Source],
        lines: Sequence[SourceLine],
        deleted: Sequence[HeldLine],
    ) -> None:
        self.documents: list[Document] = []
        gone = "it was deleted after it was submitted."
        self.results = {line.line_id: _failed(line, Reason.NOT_FOUND, gone) for line in deleted}
        self._batch, self._sources, self._action_name = batch, sources, definition.action_name
        self._action = registry.find(definition.action_name)
        # A batch that consolidates goes on doing so, even once its definition runs record by record.
        may_run_in_bulk = definition.bulk_execution or consolidates(batch.options)
        self._in_bulk = may_run_in_bulk and self._action is not None and self._action.bulk
        self._offered: dict[int, tuple[SourceLine, HeldLine]] = {}
        offers: dict[int, list[Line]] = {}
        for line in lines:
            source, reserved = sources[line.document_id], line.reserved or ZERO
            held = HeldLine(
                line.id, source.id, source.number, line.number, line.item, reserved, line.attempt_count
            )
            if obstacle := self._obstacle(held, line, source):
                self.results[line.id] = obstacle
                continue
            self._offered[line.id] = line, held
            offer = _copy_line(line)
            offer.quantity = self._most(line.id)
            offers.setdefault(source.id, []).append(offer)
        self._records = [_record(sources[document_id], offer) for document_id, offer in offers.items()]

    def _obstacle(self, held: HeldLine, line: SourceLine, source: Source) -> LineResult | None:
        if not source.meets_criteria:
            message = criteria_message(source.number, source.status)
            return LineResult(held, LineStatus.FAILED, Reason.CRITERIA_NOT_MET, message)
        if source.is_repriced:  # skipped, since a retry would bill a price that nobody has seen
            return LineResult(
                held, LineStatus.SKIPPED, Reason.SELECTION_CHANGED, changed_message(source.number)
            )
        if self._action is None:
            name = self._action_name
            why = f"the action {name} is not installed" if name else "the definition names no action"
            return _failed(held, Reason.ACTION_MISSING, f"{why}. Have an admin fix that, then retry.")
        if line.pending <= 0:
            return _skipped(held, "it was converted in full after it was submitted.")
        return None

    def _most(self, line_id: int) -> Decimal:
        line, held = self._offered[line_id]
        return min(held.requested_quantity, line.pending)

    def stocked_items(self) -> list[str]:
        return list({line.item for line, _ in self._offered.values() if line.stocked})

    def ask_action(self, on_hand: dict[str, Decimal] | None) -> None:
        if self._action is None or not self._records:
            return
        batch = self._batch
        options, stock = (
            MappingProxyType(batch.options),
            None if on_hand is None else MappingProxyType(on_hand),
        )
        for records in [self._records] if self._in_bulk else [[record] for record in self._records]:
            asked = {line.id: self._offered[line.id][1] for record in records for line in record.lines}
            result = self._action.convert(Work(records, options, stock))
            quantities = self._checked_quantities(result, asked)
            if not self._in_bulk and (verdict := self._why_record_fails(result, asked, quantities)):
                self.results |= {
                    i: LineResult(held, LineStatus.FAILED, *verdict) for i, held in asked.items()
                }
                continue
            self.results |= {
                i: _result(held, quantities.get(i), result.verdicts.get(i)) for i, held in asked.items()
            }
            for target in result.documents:
                taken = [(self._offered[line.id][0], quantities[line.id]) for line, _ in target.lines]
                document = compose(batch.target_kind, batch.document_date, taken, self._sources)
                if target.attributes:
                    document.attributes = document.attributes | checks.json_object(
                        dict(target.attributes), "attributes"
                    )
                self.documents.append(document)
            if on_hand is not None:
                self._use_up(on_hand, quantities)

    def _checked_quantities(self, result: Result, asked: Mapping[int, HeldLine]) -> dict[int, Decimal]:
        quantities: dict[int, Decimal] = {}
        for target in result.documents:
            for line, quantity in target.lines:
                if line.id not in asked or line.id in quantities:
                    raise InvalidResult(f"line {line.id} was not offered, or is converted twice")
                most = self._most(line.id)
                if quantity != most and not 0 < checks.amount(quantity, "quantity") < most:
                    raise InvalidResult(f"line {line.id} is converted for {quantity} of {most}")
                quantities[line.id] = Decimal(quantity)
            sources = (self._sources[i] for i in {asked[line.id].document_id for line, _ in target.lines})
            if len({(source.account, source.currency) for source in sources}) != 1:
                raise InvalidResult("a document needs lines of exactly one account and currency")
        return quantities

    def _why_record_fails(
        self, result: Result, asked: Mapping[int, HeldLine], quantities: Mapping[int, Decimal]
    ) -> Verdict | None:
        """Outside bulk execution, a record succeeds or fails whole."""
        for line_id, held in asked.items():
            if verdict := result.verdicts.get(line_id):
                return Verdict(
                    Reason(verdict.reason), _said_of(held, f"{verdict.message} The whole record failed.")
                )
        for line_id, held in asked.items():
            if quantities and quantities.get(line_id) != self._most(line_id):
                message = _said_of(held, "it was not converted in full, so the record failed.")
                return Verdict(Reason.ACTION_REFUSED, message)
        return None

    def _use_up(self, on_hand: dict[str, Decimal], quantities: Mapping[int, Decimal]) -> None:
        for line_id, quantity in quantities.items():
            line, _ = self._offered[line_id]
            if line.stocked:
                on_hand[line.item] = on_hand.get(line.item, 0) - quantity
                if on_hand[line.item] < 0:
                    raise InvalidResult(f"more of {line.item} is converted than is in stock")


def _record(source: Source, lines: list[Line]) -> Record:
    place = source.company, source.branch
    attributes = MappingProxyType(source.attributes)
    return Record(source.number, *place, source.date, source.currency, source.account, attributes, lines)


def _said_of(line: HeldLine, message: str) -> str:
    return f"{line_name(line.document_number, line.line_number, line.item)}: {message[: checks.TEXT_LENGTH]}"


def _failed(line: HeldLine, reason: Reason, message: str) -> LineResult:
    return LineResult(line, LineStatus.FAILED, Reason(reason), _said_of(line, message))


def _skipped(line: HeldLine, message: str) -> LineResult:
    return LineResult(line, LineStatus.SKIPPED, Reason.NOTHING_PRODUCED, _said_of(line, message))


def _result(line: HeldLine, quantity: Decimal | None, verdict: Verdict | None) -> LineResult:
    if quantity is None:
        return _failed(line, *verdict) if verdict else _skipped(line, "the action made no document for it.")
    if quantity == line.requested_quantity:
        return LineResult(line, LineStatus.SUCCEEDED, processed=quantity)
    why = verdict.message if verdict else "No more was pending, or the action took no more."
    message = _said_of(line, f"{plain(quantity)} of {plain(line.requested_quantity)} was converted. {why}")
    return LineResult(line, LineStatus.SUCCEEDED, Reason.PARTLY_CONVERTED, message, quantity)
