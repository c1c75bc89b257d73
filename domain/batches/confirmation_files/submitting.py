"""Submitting or checking a file's confirmations, as one selection."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from db.batches.confirmations import Named
from db.core.database import Database
from db.model.codes import Role
from domain.basics.errors import Refusal
from domain.batches.confirmation_files.reading import entries_of, read_confirmations
from domain.batches.confirmation_files.report import FileReport, Finding, findings
from domain.batches.confirming.inputs import Confirmation, position_of
from domain.batches.preview.findings import ConfirmationCounts
from domain.batches.preview.preview import preview
from domain.batches.submit import rights
from domain.batches.submit.rejections import protect_unread
from domain.batches.submit.submit import Request, submit
from domain.conversions import options
from domain.conversions.usable import converting
from domain.exchange.imports.entries import Entry
from domain.exchange.imports.importer import Importer, Upload
from domain.exchange.imports.layouts.saved import LayoutRehearsed, save_layout
from domain.exchange.imports.options import Mode
from domain.foundation.access.caller import Caller

_Sent = Sequence[Entry[Confirmation]]


class ConfirmationFiles(NamedTuple):
    db: Database
    importer: Importer
    can_send: bool

    async def run(self, caller: Caller, upload: Upload, request: Request, mode: Mode) -> FileReport:
        """The request's selection has all but the confirmations."""
        await self._check_rights(caller, request)
        async with self.importer.read(caller, upload, read_confirmations) as reading:
            layout = None if mode.save_layout is None else reading.as_layout(mode.save_layout)
            if layout:  # so that it is not refused after the submission
                with suppress(LayoutRehearsed):
                    await save_layout(self.db, caller, layout, rehearse=True)
            entries = await asyncio.to_thread(entries_of, reading)
            report = FileReport(len(entries), reading.layout.name, reading.mapping.ignored, reading.notes)
            report.rejections = [Finding.of(entry, entry.problems) for entry in entries if entry.problems]
            faulty = [entry.head for entry in entries if entry.problems]
            if faulty and not mode.dry_run:
                named = [Named(head.get("number") or "", head.get("company")) for head in faulty]
                await protect_unread(self.db, caller, request.selection.conversion, named)
            if sent := [entry for entry in entries if entry.value]:
                selection = replace(request.selection, confirmations=[e.value for e in sent if e.value])
                send = self._check if mode.dry_run else self._submit
                await send(caller, replace(request, selection=selection), sent, report)
        report.rejections.sort(key=lambda finding: finding.rows[0])
        if layout and not mode.dry_run and not report.is_refused:
            await save_layout(self.db, caller, layout)
        return report

    async def _check_rights(self, caller: Caller, request: Request) -> None:
        """Before the file is read, and for a check as for a submission."""
        caller.require(Role.SUBMITTER)
        session, selection = self.db.serving(caller.tenant_id), request.selection
        definition = (await converting(session, caller.reach, selection.conversion, "conversion")).definition
        chosen = options.checked(definition, selection.options, "options")
        rights.check_options(caller, definition, chosen, "options")

    async def _submit(self, caller: Caller, request: Request, sent: _Sent, report: FileReport) -> None:
        try:
            receipt = await submit(self.db, caller, request, can_send=self.can_send)
        except Refusal as refused:
            if not all(map(position_of, refused.faults)):
                raise
            report.rejections += findings(refused.faults, sent)
            return
        report.accepted, report.ignored = receipt.records_submitted, len(receipt.ignored_confirmations)
        report.repeats = findings(receipt.ignored_confirmations, sent)
        report.rejections += findings(receipt.rejected_records, sent)
        report.batch_ids, report.replayed = receipt.batch_ids, receipt.replayed

    async def _check(self, caller: Caller, request: Request, sent: _Sent, report: FileReport) -> None:
        session = self.db.serving(caller.tenant_id)
        report.preview = seen = await preview(session, caller, request.selection, can_send=self.can_send)
        report.accepted, report.ignored, rejected = seen.confirmations or ConfirmationCounts()
        report.repeats = findings(seen.ignored_confirmations, sent)
        # What fails in the dry run is listed after what is rejected at once.
        report.rejections += findings(seen.rejected_records[:rejected], sent)
        report.failures = findings([*seen.rejected_records[rejected:], *seen.short_of_stock], sent)
