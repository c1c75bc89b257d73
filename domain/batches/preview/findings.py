"""What a preview keeps of the chunks that it has decided: sums, and lists that stop at a limit."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from decimal import Decimal
from typing import NamedTuple

from db.model.batches import LineResult
from db.model.codes import LineStatus, Reason
from db.model.documents import EXACT, ZERO, Document
from db.model.sources import Source, SourceLine
from domain.basics import limits
from domain.basics.errors import Fault
from domain.basics.wording import plain
from domain.batches.submit.moved_lines import MovedLine
from domain.batches.submit.selection import ChangedLine, line_name
from domain.conversions.actions.api import Verdict
from domain.documents.credits import refunded


class Outcome(NamedTuple):
    """What a chunk would write."""

    documents: Sequence[Document]
    results: Mapping[int, LineResult]  # by line id
    verdicts: Mapping[int, Verdict]


class ConfirmationCounts(NamedTuple):
    accepted: int = 0
    ignored: int = 0
    rejected: int = 0


@dataclass(slots=True)
class Totals:
    records: int = 0
    lines: int = 0
    documents: int = 0
    quantity: Decimal = ZERO
    value: dict[str, Decimal] = field(default_factory=dict)  # net, by currency
    total: dict[str, Decimal] = field(default_factory=dict)

    def add(self, outcome: Outcome) -> None:
        converted = [result for result in outcome.results.values() if result.processed]
        self.records += len({result.line.document_id for result in converted})
        self.lines += len(converted)
        self.quantity += sum([result.processed for result in converted])
        self.documents += len(outcome.documents)
        for document in outcome.documents:
            for sums, amount in ((self.value, document.net), (self.total, document.total)):
                sums[document.currency] = EXACT.add(sums.get(document.currency, 0), amount)


@dataclass(slots=True)
class Preview(Totals):
    """Its own totals are those if stock suffices."""

    in_stock: Totals = field(default_factory=Totals)
    token: str = ""
    left_for_later: int = 0
    document_dates: dict[str, dt.date] = field(default_factory=dict)  # by company
    changed_lines: list[ChangedLine] = field(default_factory=list)
    moved_lines: list[MovedLine] = field(default_factory=list)
    unavailable_lines: list[Fault] = field(default_factory=list)
    short_of_stock: list[Fault] = field(default_factory=list)
    beyond_stock: list[Fault] = field(default_factory=list)
    rejected_records: list[Fault] = field(default_factory=list)
    notes: list[Fault] = field(default_factory=list)
    confirmations: ConfirmationCounts | None = None
    ignored_confirmations: list[Fault] = field(default_factory=list)

    def cut_lists(self) -> None:
        for each in fields(self):
            if isinstance(listed := getattr(self, each.name), list):
                del listed[limits.LISTED_FAULTS :]


def failures(outcome: Outcome) -> Iterator[Fault]:
    """One for a record of which nothing converts, and else one for each line that fails."""
    failed = [result for result in outcome.results.values() if result.status is LineStatus.FAILED]
    converted = {each.line.document_id for each in outcome.results.values() if failed and each.processed}
    told = set()
    for result in failed:
        record_id = result.line.document_id
        line_id = result.line.line_id if record_id in converted else None
        if (record_id, line_id) not in told:
            told.add((record_id, line_id))
            yield Fault(result.reason or Reason.ACTION_REFUSED, result.message or "", (), record_id, line_id)


def missing_names(sources: Sequence[Source], outcome: Outcome) -> Iterator[Fault]:
    converted = {result.line.document_id for result in outcome.results.values() if result.processed}
    for source in sources:
        parties = {"seller": source.seller, "buyer": source.buyer}
        missing = [f"the {role}'s name" for role, party in parties.items() if not (party and party.name)]
        if missing and source.id in converted:
            message = f"The document for {source.number} will lack {' and '.join(missing)}."
            yield Fault(Reason.INCOMPLETE, message, document_id=source.id)


def doubtful_rates(sources: Sequence[Source], outcome: Outcome) -> Iterator[Fault]:
    converted = {result.line.document_id for result in outcome.results.values() if result.processed}
    for source in sources:
        if source.remark and source.id in converted:
            yield Fault(Reason.HOME_VAT_ABROAD, f"{source.number} {source.remark}", document_id=source.id)


def refunded_before(sources: Sequence[Source], outcome: Outcome) -> Iterator[Fault]:
    for invoice in filter(refunded.refunded_lines, sources):
        for credit in outcome.documents:
            if credit.source_number == invoice.number:
                yield from refunded.given_again(invoice, credit)


def shortages(sources: Sequence[Source], stocked_up: Outcome, today: Outcome) -> Iterator[Fault]:
    """The stocked lines of which less converts today than if stock sufficed."""
    for source in sources:
        for line, quantity in _goods(source, stocked_up):
            if (result := today.results[line.id]).processed < quantity:
                verdict, name = today.verdicts.get(line.id), line_name(source.number, line.number, line.item)
                message = f"{name}: {verdict.message}" if verdict else result.message or name
                yield Fault(Reason.NO_STOCK, message, (), source.id, line.id)


def to_leave_out(
    sources: Sequence[Source], stocked_up: Outcome, spare: dict[str, Decimal], *, whole_records: bool
) -> Iterator[Fault]:
    """What must go so that all the rest converts in full. Takes the rest from `spare`.

    What does not fit takes nothing, so a later, smaller line may.
    """
    for source in sources:
        goods = _goods(source, stocked_up)
        for together in [goods] if whole_records else [[each] for each in goods]:
            left: dict[str, Decimal] = {}
            fits = True
            for line, quantity in together:
                left[line.item] = rest = left.get(line.item, spare.get(line.item, ZERO)) - quantity
                if rest < 0:
                    fits, name = False, line_name(source.number, line.number, line.item)
                    yield Fault(
                        Reason.NO_STOCK, f"{name} lacks {plain(-rest)} in stock.", (), source.id, line.id
                    )
            if fits:
                spare.update(left)


def _goods(source: Source, outcome: Outcome) -> list[tuple[SourceLine, Decimal]]:
    reserved = ((line, outcome.results[line.id].processed) for line in source.lines if line.reserved)
    return [(line, quantity) for line, quantity in reserved if line.stocked and quantity]
