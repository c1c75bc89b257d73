"""Deciding what becomes of each line of a chunk. Nothing here reads or writes the database."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from types import MappingProxyType
from typing import Any

from db.batch_lines import WorkLine
from db.codes import LineStatus, Reason
from db.conversions import ConversionRow
from db.rows import Json
from db.sources import Source
from domain import checks
from domain.batches.selection import changed_message, criteria_message, line_name
from domain.batches.settling import Ending
from domain.conversions.actions import registry
from domain.conversions.actions.api import Line, Record, Result, Verdict, Work
from domain.conversions.options import consolidates
from domain.wording import plain

Converted = tuple[WorkLine, Ending]


class InvalidResult(Exception):
    """An action returned something that would break a promise."""


@dataclass(slots=True)
class Draft:
    """A document to make."""

    lines: list[Converted]
    attributes: Json


class Decision:
    def __init__(
        self,
        definition: ConversionRow,
        options: Json,
        sources: Mapping[int, Source],
        lines: Sequence[WorkLine],
    ) -> None:
        self.sources = sources
        self.endings: list[Ending] = []
        self.drafts: list[Draft] = []
        self._definition = definition
        self._options = MappingProxyType(options)
        self._action = registry.find(definition.action_name)
        # A batch that consolidates goes on doing so, even once its definition runs record by record.
        self._in_bulk = bool(self._action and self._action.bulk) and (
            definition.bulk_execution or consolidates(options)
        )
        self._offered: dict[int, WorkLine] = {}
        offers: dict[int, list[Line]] = {}
        for line in lines:
            if ending := self._obstacle(line, sources.get(line.document_id)):
                self.endings.append(ending)
                continue
            self._offered[line.line_id] = line
            offers.setdefault(line.document_id, []).append(
                Line(
                    line.line_id,
                    line.line_number,
                    line.item,
                    line.description,
                    _most(line),
                    line.unit,
                    line.unit_price,
                    line.stocked,
                )
            )
        self._records = [_record(sources[document_id], offer) for document_id, offer in offers.items()]

    def _obstacle(self, line: WorkLine, source: Source | None) -> Ending | None:
        if source is None or not line.source_exists:
            return _failed(line, Reason.NOT_FOUND, "it was deleted after it was submitted.")
        if not source.meets_criteria:
            return Ending(
                line,
                LineStatus.FAILED,
                Reason.CRITERIA_NOT_MET,
                criteria_message(source.number, source.status),
            )
        if source.is_repriced:  # skipped, since a retry would bill a price that nobody has seen
            return Ending(line, LineStatus.SKIPPED, Reason.SELECTION_CHANGED, changed_message(source.number))
        if self._action is None:
            name = self._definition.action_name
            why = f"the action {name} is not installed" if name else "the definition names no action"
            return _failed(line, Reason.ACTION_MISSING, f"{why}. Have an admin fix that, then retry.")
        if line.pending <= 0:
            return _skipped(line, "it was converted in full after it was submitted.")
        return None

    def stocked_items(self) -> list[str]:
        return list({line.item for line in self._offered.values() if line.stocked})

    def ask_action(self, on_hand: dict[str, Decimal] | None) -> None:
        if self._action is None or not self._records:
            return
        stock = None if on_hand is None else MappingProxyType(on_hand)
        for records in [self._records] if self._in_bulk else [[record] for record in self._records]:
            asked = {line.id: self._offered[line.id] for record in records for line in record.lines}
            result = self._action.convert(Work(records, self._options, stock))
            quantities = self._checked_quantities(result, asked)
            if not self._in_bulk and (verdict := _spoiler(result, asked, quantities)):
                self.endings += [Ending(line, LineStatus.FAILED, *verdict) for line in asked.values()]
                continue
            endings = {
                i: _ending(line, quantities.get(i), result.verdicts.get(i)) for i, line in asked.items()
            }
            self.endings += endings.values()
            for target in result.documents:
                lines = [(asked[line.id], endings[line.id]) for line, _ in target.lines]
                self.drafts.append(
                    Draft(lines, checks.json_object(dict(target.attributes or {}), "attributes"))
                )
            if on_hand is not None:
                _use_up(on_hand, asked, quantities)

    def _checked_quantities(self, result: Result, asked: Mapping[int, WorkLine]) -> dict[int, Decimal]:
        quantities: dict[int, Decimal] = {}
        for target in result.documents:
            for line, quantity in target.lines:
                own = asked.get(line.id)
                if own is None or line.id in quantities:
                    raise InvalidResult(f"line {line.id} was not offered, or is converted twice")
                if quantity != _most(own) and not 0 < checks.amount(quantity, "quantity") < _most(own):
                    raise InvalidResult(f"line {line.id} is converted for {quantity} of {_most(own)}")
                quantities[line.id] = Decimal(quantity)
            sources = (self.sources[i] for i in {asked[line.id].document_id for line, _ in target.lines})
            if len({(source.account, source.currency) for source in sources}) != 1:
                raise InvalidResult("a document needs lines of exactly one account and currency")
        return quantities


def _most(line: WorkLine) -> Decimal:
    return min(line.requested_quantity, line.pending)


def _record(source: Source, lines: list[Line]) -> Record:
    attributes: Mapping[str, Any] = MappingProxyType(source.attributes)
    return Record(
        source.number,
        source.company,
        source.branch,
        source.date,
        source.currency,
        source.account,
        attributes,
        lines,
    )


def _said_of(line: WorkLine, message: str) -> str:
    return f"{line_name(line.document_number, line.line_number, line.item)}: {message[: checks.TEXT_LENGTH]}"


def _failed(line: WorkLine, reason: Reason, message: str) -> Ending:
    return Ending(line, LineStatus.FAILED, Reason(reason), _said_of(line, message))


def _skipped(line: WorkLine, message: str) -> Ending:
    return Ending(line, LineStatus.SKIPPED, Reason.NOTHING_PRODUCED, _said_of(line, message))


def _ending(line: WorkLine, quantity: Decimal | None, verdict: Verdict | None) -> Ending:
    if quantity is None:
        return _failed(line, *verdict) if verdict else _skipped(line, "the action made no document for it.")
    if quantity == line.requested_quantity:
        return Ending(line, LineStatus.SUCCEEDED, processed=quantity)
    why = verdict.message if verdict else "No more was pending, or the action took no more."
    message = _said_of(line, f"{plain(quantity)} of {plain(line.requested_quantity)} was converted. {why}")
    return Ending(line, LineStatus.SUCCEEDED, Reason.PARTLY_CONVERTED, message, quantity)


def _spoiler(
    result: Result, asked: Mapping[int, WorkLine], quantities: Mapping[int, Decimal]
) -> Verdict | None:
    """Why a record that must succeed or fail whole has failed."""
    for line_id, line in asked.items():
        if verdict := result.verdicts.get(line_id):
            return Verdict(
                Reason(verdict.reason), _said_of(line, f"{verdict.message} The whole record failed.")
            )
    for line_id, line in asked.items():
        if quantities and quantities.get(line_id) != _most(line):
            return Verdict(
                Reason.ACTION_REFUSED, _said_of(line, "it was not converted in full, so the record failed.")
            )
    return None


def _use_up(
    on_hand: dict[str, Decimal], asked: Mapping[int, WorkLine], quantities: Mapping[int, Decimal]
) -> None:
    for line_id, quantity in quantities.items():
        line = asked[line_id]
        if line.stocked:
            on_hand[line.item] = on_hand.get(line.item, 0) - quantity
            if on_hand[line.item] < 0:
                raise InvalidResult(f"more of {line.item} is converted than is in stock")
