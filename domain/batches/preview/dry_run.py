"""One batch, cut into the same chunks and decided by the same action as in a worker. Nothing is written."""

import asyncio
import datetime as dt
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

import structlog

from db.batches.batch_lines import Span
from db.core.session import Session
from db.core.slots import Slots
from db.documents import stock
from db.model.codes import Reason
from db.model.documents import ZERO, Document
from db.model.fields import Json
from db.model.kinds import traits
from db.model.sources import Source
from domain.basics import limits
from domain.basics.errors import Fault, refusal
from domain.batches import planning
from domain.batches.planning import Chunk, spans_of
from domain.batches.preview import findings
from domain.batches.preview.findings import Outcome, Preview
from domain.batches.run.verdicts import Decision
from domain.batches.sources import load_room
from domain.batches.submit.submission import Submission
from domain.conversions import crediting, options
from domain.conversions.actions import registry
from domain.conversions.actions.api import StockUse
from domain.conversions.actions.isolation import ActionOverran, call_in_thread

ACTION_SECONDS = 20.0  # what a worker allows with the default lease
MOST_OVERRUNS = 3  # enough to find one record that hangs; each leaves a thread behind
_LINES_ON_THE_LOOP = 500  # a larger chunk would hold up other requests, so a thread decides it

_deciding = Slots(each=1)
log = structlog.get_logger()


class _Terms(NamedTuple):
    options: Json
    target_kind: str
    document_date: dt.date


class _Decided(NamedTuple):
    stocked_up: Outcome  # as if stock sufficed
    today: Outcome
    stock_left: dict[str, Decimal]
    invoices: dict[int, Source]


class DryRun:
    """It carries from chunk to chunk what a worker would find stored: the stock, the room and credits."""

    def __init__(
        self,
        session: Session,
        submission: Submission,
        company: str,
        branch: str,
        result: Preview,
        invoices: dict[int, Source],
        *,
        whole_records: bool,
        made: Mapping[int, list[Document]] = {},
    ) -> None:
        """It adds to `made` the targets of the sources that are named there."""
        self._made = made
        self._session, self._submission, self._result = session, submission, result
        self._place, self._whole_records = (company, branch), whole_records
        self._definition = definition = submission.conversion.definition
        date = result.document_dates[company] = submission.document_date(company)
        self._terms = _Terms(submission.options, submission.conversion.target_kind, date)
        self._checks_stock = options.stock_use(definition, submission.options) is StockUse.TAKES
        self._sources: dict[int, Source] = {}
        self._waiting: Chunk = []
        self._on_hand: dict[str, Decimal] = {}
        self._spare: dict[str, Decimal] = {}  # the same, if all that is beyond stock were left out
        self._room_taken: defaultdict[int, Decimal] = defaultdict(Decimal)  # by origin
        self._invoices = invoices  # as returns have left them, also those of another branch
        self._overruns = 0

    async def add(self, sources: Sequence[Source]) -> None:
        """In running order, with their lines reserved. The last chunk waits, since more may belong to it."""
        spans, definition = spans_of(self._waiting), self._definition
        for source in sources:
            self._sources[source.id] = source
            reserved = len([line for line in source.lines if line.reserved])
            spans.append(Span(source.id, 0, 0, reserved, source.account, is_deleted=False))
        items = {line.item for source in sources for line in source.lines if line.stocked}
        if self._checks_stock and (unread := list(items - self._on_hand.keys())):
            for level in await self._session.all(
                stock.levels(self._submission.caller.reach, *self._place, unread)
            ):
                self._on_hand[level.item] = self._spare[level.item] = level.on_hand
        units = planning.units(spans, consolidate=options.consolidates(self._terms.options))
        chunks = planning.chunks(units, 1 if definition.transaction_per_record else definition.chunk_size)
        self._waiting = chunks.pop() if chunks else []
        for chunk in chunks:
            await self._convert(chunk)

    async def finish(self) -> None:
        await self._convert(self._waiting)
        self._waiting = []

    async def _convert(self, chunk: Chunk) -> None:
        units = [[self._sources.pop(span.document_id) for span in unit] for unit in chunk]
        sources = [source for unit in units for source in unit]
        conversion, origins = self._submission.conversion, {}
        if conversion.rival_fields:
            origins = await load_room(self._session, conversion, sources, self._room_taken)
        if decided := await self._decide(sources):
            self._note(sources, decided, origins)
            return
        for unit in units:  # as a worker does, so that a faulty record fails alone
            sound = [source for source in unit if len(unit) == 1 or await self._decide([source])]
            if decided := await self._decide(sound):
                self._note(sound, decided, origins)
            for source in unit:
                if not decided or not any(source is each for each in sound):
                    message = f"The action fails on {source.number}. The server's log has the details."
                    self._result.rejected_records.append(
                        Fault(Reason.UNEXPECTED_ERROR, message, (), source.id)
                    )

    async def _decide(self, sources: Sequence[Source]) -> _Decided | None:
        """None if the action raises or overruns."""
        name, lines = self._definition.action_name, sum(source.line_count for source in sources)
        try:
            async with _deciding.one_for(self._submission.caller.tenant_id):
                if name not in registry.BUILT_IN or lines > _LINES_ON_THE_LOOP:
                    return await call_in_thread(lambda: self._ask_action(sources), ACTION_SECONDS)
                await asyncio.sleep(0)  # other requests go first
                return self._ask_action(sources)
        except Exception as error:
            log.exception("preview_chunk_failed", action=name)
            self._overruns += isinstance(error, ActionOverran)
            if self._overruns > MOST_OVERRUNS:
                message = f"The action {name} keeps overrunning its deadline. Have an admin look into that."
                raise refusal(Reason.UNEXPECTED_ERROR, message, "selection", "conversion") from None
            return None

    def _ask_action(self, sources: Sequence[Source]) -> _Decided:
        by_id = {source.id: source for source in sources}
        decision = Decision(self._terms, self._definition, by_id, (), self._invoices)

        def outcome(on_hand: dict[str, Decimal] | None) -> Outcome:
            decision.ask_action(on_hand)
            return Outcome(decision.documents, dict(decision.results), decision.verdicts)

        levels = {item: self._on_hand[item] for item in decision.needed if item in self._on_hand}
        if not self._checks_stock or decision.is_covered_by(levels):
            today = outcome(levels if self._checks_stock else None)
            return _Decided(today, today, levels, decision.invoices)
        ample = {item: max(needed, levels.get(item, ZERO)) for item, needed in decision.needed.items()}
        return _Decided(outcome(ample), outcome(levels), levels, decision.invoices)

    def _note(self, sources: Sequence[Source], decided: _Decided, origins: dict[int, int]) -> None:
        result, (stocked_up, today, stock_left, invoices) = self._result, decided
        self._invoices |= invoices
        self._on_hand |= stock_left
        for line_id in origins.keys() & today.results.keys():
            if origins[line_id] != line_id:
                self._room_taken[origins[line_id]] += today.results[line_id].processed
        for target in stocked_up.documents if self._made else ():
            own = next(filter(None, (stocked_up.results.get(x.source_line_id or 0) for x in target.lines)))
            self._made.get(own.line.document_id, []).append(target)
        result.add(stocked_up)
        result.in_stock.add(today)
        result.rejected_records += findings.failures(stocked_up)
        if traits(self._terms.target_kind).is_booked and len(result.notes) < limits.LISTED_FAULTS:
            result.notes += findings.missing_names(sources, stocked_up)
        result.notes += findings.doubtful_rates(sources, stocked_up)
        if crediting.credits_invoices(self._definition):
            result.notes += findings.refunded_before(sources, stocked_up)
        if today is not stocked_up:
            result.short_of_stock += findings.shortages(sources, stocked_up, today)
        if self._checks_stock and len(result.beyond_stock) < limits.LISTED_FAULTS:
            result.beyond_stock += findings.to_leave_out(
                sources, stocked_up, self._spare, whole_records=self._whole_records
            )
        result.cut_lists()
