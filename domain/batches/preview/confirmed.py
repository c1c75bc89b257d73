"""Dry runs of the batches that confirmations would open."""

from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from itertools import groupby

from db.core.session import Session
from db.documents.sources import BranchRecords
from db.model.confirmations import ConfirmationRow
from db.model.documents import Document
from db.model.kinds import CREDIT_NOTE, INVOICE
from db.model.sources import Source
from domain.basics.errors import Fault
from domain.batches.preview.dry_run import DryRun
from domain.batches.preview.findings import ConfirmationCounts, Preview
from domain.batches.submit.assessing import Accepted, Assessment
from domain.batches.submit.submission import Submission
from domain.documents.composing import compose
from domain.documents.credits import balance

Loader = Callable[[BranchRecords, Mapping[int, ConfirmationRow]], AsyncGenerator[Mapping[int, Source], None]]


async def run_confirmed(
    session: Session, submission: Submission, assessed: Assessment, load: Loader, result: Preview
) -> None:
    """A branch's rounds share one dry run, so that each finds the stock that the one before has left."""
    result.confirmations = ConfirmationCounts(
        len(assessed.accepted), len(assessed.ignored), len(assessed.rejected)
    )
    result.ignored_confirmations, result.rejected_records = assessed.ignored, assessed.rejected
    invoices: dict[int, Source] = {}
    for place, own_rounds in groupby(assessed.rounds, lambda each: (each.company, each.branch)):
        rounds = [{each.head.id: each for each in assessed.rounds[key]} for key in own_rounds]
        made: dict[int, list[Document]] = {source_id: [] for own in rounds[1:2] for source_id in own}
        run = DryRun(session, submission, *place, result, invoices, whole_records=True, made=made)
        for own in rounds:
            records = BranchRecords(*place, list(own), [each.head.line_count for each in own.values()])
            async with aclosing(load(records, {i: each.row for i, each in own.items()})) as slices:
                async for sources in slices:
                    await run.add([_reserved(x, own[i], made.get(i, ())) for i, x in sources.items()])
            await run.finish()
            for faults in (result.rejected_records, result.short_of_stock, result.beyond_stock):
                faults[:] = [_traced(fault, own) for fault in faults]


def _reserved(source: Source, accepted: Accepted, earlier: Sequence[Document]) -> Source:
    """As its batch would load it, after the targets of the rounds before."""
    for target in earlier if not source.invoices else ():  # the dry run carries a named return's invoices
        is_credit = (source.kind, target.kind) == (INVOICE, CREDIT_NOTE)
        source = (balance.after if is_credit else compose.left_after)(source, target)
    quantities = {line.id: quantity for line, quantity in accepted.lines}
    for line in source.lines:
        line.reserved = quantities.get(line.id)
    return source


def _traced(fault: Fault, own: Mapping[int, Accepted]) -> Fault:
    return fault if fault.path else replace(fault, path=own[fault.document_id or 0].path)
