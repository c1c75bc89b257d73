"""Ending pending lines. Every way in which a reservation is given up passes through here."""

from collections.abc import Sequence

from prometheus_client import Counter

from db.batches import batch_lines, batches
from db.batches.batch_lines import Outcome, Span
from db.batches.batches import Position, Tally
from db.batches.problems import ProblemCount
from db.core import locks
from db.core.database import Transaction
from db.core.statement import Proviso, together
from db.documents import documents, open_documents, pools
from db.model.batches import BatchRow, LineResult
from db.model.codes import BatchStatus, LineStatus
from domain.batches.finishing import finish_if_done
from domain.batches.lease import lock_leased

LINES_ENDED = Counter("batchwright_lines", "Batch lines ended by this process", ["status"])


class ProvisoFailed(Exception):
    """The lease holds, but something that the writes supposed does not."""


async def lock_sources(tx: Transaction, batch: BatchRow, spans: Sequence[Span]) -> None:
    await lock_documents(tx, batch, [span.document_id for span in spans])


async def lock_documents(tx: Transaction, batch: BatchRow, ids: Sequence[int]) -> None:
    if len(await tx.all(documents.lock(batch.tenant_id, ids))) < len(ids):
        await tx.run(locks.deleted_sources(batch.id))


class Settlement:
    """The writes that end lines. They stand only if the lease is still as `batch` has it."""

    def __init__(
        self, batch: BatchRow, results: Sequence[LineResult], *, position: Position, is_attempt: bool
    ) -> None:
        self._batch, field = batch, batch.pending_quantity_field
        self._freed: set[int] = set()
        self._ended = ended = dict.fromkeys(LineStatus, 0)
        outcomes, shifts = [], []
        tally, problems = Tally(), ProblemCount()
        for result in results:
            line, status, processed = result.line, result.status, result.processed
            attempts, made = line.attempt_count + is_attempt, result.result_document_id
            outcomes.append(
                Outcome(line.line_id, status, attempts, result.reason, result.message, processed, made)
            )
            if status is LineStatus.PENDING:
                continue
            ended[status] += 1
            tally.processed_quantity += processed
            released = line.requested_quantity
            shifts.append(pools.Shift(line.line_id, released, processed, result.exact_amount, result.amount))
            if processed != released:
                self._freed.add(line.document_id)
            if result.reason:
                problems.add(result.reason, result.message or "")
                tally.short_lines += status is LineStatus.SUCCEEDED

        tally.pending_lines = -len(shifts)
        tally.succeeded_lines, tally.failed_lines = ended[LineStatus.SUCCEEDED], ended[LineStatus.FAILED]
        tally.skipped_lines, tally.cancelled_lines = ended[LineStatus.SKIPPED], ended[LineStatus.CANCELLED]
        self._counting = batches.count(batch.id, tally, batch.lease_token, position)
        self.provisos: list[Proviso] = []
        self.shared_writes = [*problems.writes(batch.id)]  # of rows that other chunks write too
        self.own_writes = [batch_lines.record(batch.id, outcomes), pools.shift(field, shifts)]

    async def write_own(self, tx: Transaction) -> None:
        """Costs a round trip, and takes most of the work out of `write`, for which other chunks wait."""
        await tx.run(*self.own_writes)
        self.own_writes = []
        await self._reopen_sources(tx)

    async def write(self, tx: Transaction) -> BatchStatus:
        writes = together(self._counting, *self.own_writes, *self.shared_writes, provided=self.provisos)
        progress = await tx.first(writes)
        if progress is None:
            await lock_leased(tx, self._batch)  # which raises if the lease is the cause
            raise ProvisoFailed
        await self._reopen_sources(tx)
        for status, count in self._ended.items():
            if count:
                LINES_ENDED.labels(status).inc(count)
        if not progress.pending_lines:
            await finish_if_done(tx, self._batch.id)
        return progress.status

    async def _reopen_sources(self, tx: Transaction) -> None:
        if self._freed:
            await tx.run(open_documents.open_available(list(self._freed)))
            self._freed.clear()
